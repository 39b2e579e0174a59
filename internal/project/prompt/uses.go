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
	return FindBindings(s.DB.Read(ctx), versions.Prompt, orgID, e, func(row db.Row) (u Use, err error) {
		err = row.Scan(&u.Project, &u.Prompt, &u.Version, &u.ByName)
		return u, err
	})
}

// FindBindings reads what RecordBindings has indexed, for the documents of one kind. scan gets
// a row for each document that binds the endpoint, with the columns of a Use.
func FindBindings[U any](r db.Reader, kind versions.Kind, orgID string, e endpoint.Endpoint, scan func(db.Row) (U, error)) ([]U, error) {
	return db.All(r, scan, `
		SELECT projects.name, documents.name, MAX(b.version), count(*) FILTER (WHERE b.endpoint = $3) > 0
		FROM document_bindings b
			JOIN documents ON documents.id = b.document_id AND documents.kind = $4
			JOIN projects ON projects.id = b.project_id
		WHERE b.org_id = $1 AND b.endpoint IN ($2, $3)
		GROUP BY projects.name, documents.name ORDER BY projects.name, documents.name`, orgID, e.ID, e.Name, kind)
}
