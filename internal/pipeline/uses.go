package pipeline

import (
	"context"
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/endpoint"
	"github.com/toolroom-dev/toolroom/internal/prompt"
)

// A Use is an LLM field that binds an endpoint.
type Use struct {
	Project  string `json:"project"`
	Pipeline string `json:"pipeline"`
	Field    string `json:"field"`
}

// Uses returns the fields that bind an endpoint, in the latest version of each of the org's pipelines.
func (s *Service) Uses(ctx context.Context, orgID string, e endpoint.Endpoint) ([]Use, error) {
	scan := func(row db.Row) (uses []Use, err error) {
		var use Use
		var prompts map[string]prompt.Pinned
		err = row.Scan(&use.Project, &use.Pipeline, db.JSON(&prompts))
		for _, use.Field = range slices.Sorted(maps.Keys(prompts)) {
			if prompts[use.Field].Binds(e) {
				uses = append(uses, use)
			}
		}
		return uses, err
	}
	uses, err := db.All(s.DB.Read(ctx), scan, `
		SELECT projects.name, p.name, v.prompts
		FROM pipelines p JOIN projects ON projects.id = p.project_id
			JOIN pipeline_versions v ON v.pipeline_id = p.id AND v.version = p.latest_version
		WHERE p.org_id = $1 ORDER BY 1, 2`, orgID)
	return slices.Concat(uses...), err
}
