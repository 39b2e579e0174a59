package run

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A ProjectInbox counts one project's open calls.
type ProjectInbox struct {
	Project string `json:"project" doc:"Its name."`
	Calls   int    `json:"calls"`
}

// ProjectInboxes counts the open calls in each of an org's given projects, in their
// order. It leaves out those that have none.
func (s *Service) ProjectInboxes(ctx context.Context, orgID string, projects []auth.Project) ([]ProjectInbox, error) {
	calls := map[string]int{}
	scan := func(row db.Row) (projectID string, err error) {
		var n int
		err = row.Scan(&projectID, &n)
		calls[projectID] = n
		return projectID, err
	}
	_, err := db.All(s.DB.Read(ctx), scan, `
		SELECT project_id, CAST(SUM(calls) AS BIGINT) FROM open_call_groups
		WHERE project_id IN (SELECT id FROM projects WHERE org_id = $1)
		GROUP BY project_id`, orgID)
	var inboxes []ProjectInbox
	for _, project := range projects {
		if n := calls[project.ID]; n > 0 {
			inboxes = append(inboxes, ProjectInbox{Project: project.Name, Calls: n})
		}
	}
	return inboxes, err
}
