package prompt

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// A Use is a saved prompt that binds an endpoint.
type Use struct {
	Project string `json:"project"`
	Prompt  string `json:"prompt"`
	Version int    `json:"version" doc:"The newest that binds it."`
	ByName  bool   `json:"by_name" doc:"One of its versions binds the name, and not the id."`
}

// RecordBindings indexes the endpoints that a version binds, so that Uses need not read every document.
func RecordBindings(tx *db.Tx, scope auth.Scope, v versions.Info, bindings []Binding) error {
	for _, binding := range bindings {
		for _, bound := range binding.Endpoints {
			_, err := tx.Exec(`
				INSERT INTO document_bindings (org_id, project_id, document_id, version, endpoint) VALUES ($1, $2, $3, $4, $5)
				ON CONFLICT DO NOTHING`, scope.OrgID, scope.ProjectID, v.ID, v.Version, bound.Endpoint)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// Uses returns the prompts, of all the org's projects, that bind an endpoint in any of
// their versions. Each prompt comes once.
func (s *Service) Uses(ctx context.Context, orgID string, e endpoint.Endpoint) ([]Use, error) {
	scan := func(row db.Row) (u Use, err error) {
		err = row.Scan(&u.Project, &u.Prompt, &u.Version, &u.ByName)
		return u, err
	}
	return db.All(s.DB.Read(ctx), scan, `
		SELECT projects.name, prompts.name, MAX(b.version), count(*) FILTER (WHERE b.endpoint = $3) > 0
		FROM document_bindings b
			JOIN documents prompts ON prompts.id = b.document_id AND prompts.kind = 'prompt'
			JOIN projects ON projects.id = b.project_id
		WHERE b.org_id = $1 AND b.endpoint IN ($2, $3)
		GROUP BY projects.name, prompts.name ORDER BY projects.name, prompts.name`, orgID, e.ID, e.Name)
}
