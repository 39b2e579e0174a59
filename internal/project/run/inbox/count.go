package inbox

import (
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Summary counts the open calls that match a filter.
type Summary struct {
	Total  int     `json:"total"`
	AsOf   int64   `json:"as_of" doc:"Marks this moment. An answer in bulk that gives it leaves alone the calls that have arrived since."`
	Groups []Group `json:"groups"`
}

// A Group counts the open calls that are alike in these fields.
type Group struct {
	Status     loop.Status `json:"status" enum:"needs_approval,needs_response,outcome_unknown,needs_login"`
	Tool       string      `json:"tool"`
	Endpoint   string      `json:"endpoint"`
	PipelineID string      `json:"pipeline_id"`
	BatchID    string      `json:"batch_id"`
	Calls      int         `json:"calls"`
}

// Count sums up a project's open calls. Its cost does not grow with their number, unless
// the filter names a run, a task or a prompt.
func Count(r db.Reader, scope auth.Scope, filter Filter) (summary Summary, err error) {
	// The clock is read in the same statement, so that it is of the moment of the counts.
	const columns = groupColumns + `, (SELECT openings FROM inbox_clocks WHERE project_id = $1)`
	var query *db.Query
	if filter.splitsGroups() {
		query = filter.narrow(db.Select(`SELECT `+columns+`, count(*) FROM open_calls WHERE project_id = $1`, scope.ProjectID)).GroupBy(groupColumns)
	} else {
		query = filter.narrow(db.Select(`SELECT `+columns+`, calls FROM open_call_groups WHERE project_id = $1`, scope.ProjectID))
	}
	scan := func(row db.Row) (g Group, err error) {
		err = row.Scan(append(g.fields(), &summary.AsOf, &g.Calls)...)
		summary.Total += g.Calls
		return g, err
	}
	summary.Groups, err = db.Fetch(r, scan, query)
	return summary, err
}

// A ProjectInbox counts one project's open calls.
type ProjectInbox struct {
	Project string `json:"project" doc:"Its name."`
	Calls   int    `json:"calls"`
}

// CountByProject counts the open calls in each of the given projects of an org, in their
// order. It leaves out those that have none.
func CountByProject(r db.Reader, orgID string, projects []auth.Project) ([]ProjectInbox, error) {
	calls := map[string]int{}
	scan := func(row db.Row) (projectID string, err error) {
		var n int
		err = row.Scan(&projectID, &n)
		calls[projectID] = n
		return projectID, err
	}
	_, err := db.All(r, scan, `
		SELECT project_id, CAST(SUM(calls) AS BIGINT) FROM open_call_groups
		WHERE project_id IN (SELECT id FROM projects WHERE org_id = $1)
		GROUP BY project_id`, orgID)
	if err != nil {
		return nil, err
	}
	var inboxes []ProjectInbox
	for _, project := range projects {
		if n := calls[project.ID]; n > 0 {
			inboxes = append(inboxes, ProjectInbox{Project: project.Name, Calls: n})
		}
	}
	return inboxes, nil
}
