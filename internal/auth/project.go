package auth

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/document"
	"github.com/toolroom-dev/toolroom/internal/fault"
)

// DefaultProject names the project that every org has.
const DefaultProject = "default"

// A Project owns prompts, project tools, secrets and runs.
type Project struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	CreatedAt time.Time `json:"created_at"`
}

const selectProjects = `SELECT id, name, created_at FROM projects `

func scanProject(row db.Row) (p Project, err error) {
	err = row.Scan(&p.ID, &p.Name, db.Time(&p.CreatedAt))
	return p, err
}

// CreateProject adds a project to an org.
func (s *Service) CreateProject(ctx context.Context, orgID, name string) (project Project, err error) {
	if err := document.CheckName("name", name); err != nil {
		return Project{}, err
	}
	err = s.db.Write(ctx, func(tx *db.Tx) error {
		project, err = insertProject(tx, orgID, name)
		return err
	})
	return project, err
}

func insertProject(tx *db.Tx, orgID, name string) (Project, error) {
	p := Project{ID: db.NewID("prj"), Name: name, CreatedAt: db.Now()}
	return p, tx.ExecOr(fault.Taken("project", name), `
		INSERT INTO projects (id, org_id, name, created_at)
		VALUES ($1, $2, $3, $4)
		ON CONFLICT DO NOTHING`,
		p.ID, orgID, p.Name, db.Time(&p.CreatedAt))
}

// Project returns the org's project with that id or name.
func (s *Service) Project(ctx context.Context, orgID, ref string) (Project, error) {
	return findProject(s.db.Read(ctx), orgID, ref)
}

func findProject(r db.Reader, orgID, ref string) (Project, error) {
	project, err := scanProject(r.Row(selectProjects+`WHERE org_id = $1 AND (id = $2 OR name = $2)`, orgID, ref))
	return project, db.OrNotFound(err, "project", ref)
}

// Projects lists an org's projects by name.
func (s *Service) Projects(ctx context.Context, orgID string, page db.Page) (db.List[Project], error) {
	projects, err := db.All(s.db.Read(ctx), scanProject,
		selectProjects+`WHERE org_id = $1 AND name > $2 ORDER BY name LIMIT $3`, orgID, page.Cursor, page.Fetch())
	return db.Paged(page, projects, func(p Project) string { return p.Name }), err
}
