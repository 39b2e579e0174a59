package eval

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Summary is a saved suite without its document.
type Summary struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Version   int       `json:"version" doc:"Raised by each save. Only the latest is kept."`
	Prompt    string    `json:"prompt"  doc:"The saved prompt's name. It is empty if the suite holds a prompt of its own."`
	Cases     int       `json:"cases"`
	UpdatedAt time.Time `json:"updated_at"`
}

// Saved is a suite of a project.
type Saved struct {
	Summary
	Document Suite            `json:"document"`
	Captured []prompt.Capture `json:"captured,omitzero" doc:"In the reply to a save: the keys that it has made secrets."`
}

const summaryColumns = `id, name, version, prompt_name, cases, updated_at`

func (s *Summary) columns() []any {
	return []any{&s.ID, &s.Name, &s.Version, &s.Prompt, &s.Cases, db.Time(&s.UpdatedAt)}
}

// Save stores a suite under its name. If base is given, it must be the version that is replaced.
func (s *Service) Save(ctx context.Context, scope auth.Scope, suite Suite, base *int) (Saved, error) {
	if _, err := suite.compile(s.Schemas); err != nil {
		return Saved{}, err
	}
	suite, promptName, err := s.admit(ctx, scope, suite)
	if err != nil {
		return Saved{}, err
	}
	saved := Saved{Summary: Summary{Name: suite.Name, Prompt: promptName, Cases: len(suite.Cases), UpdatedAt: db.Now()}, Document: suite}
	if own := suite.Prompt.Document; own != nil {
		saved.Captured = own.Captured()
	}
	return saved, s.DB.Write(ctx, func(tx *db.Tx) error {
		err := tx.Row(`
			INSERT INTO suites (id, org_id, project_id, name, version, prompt_name, cases, updated_at, document)
			VALUES ($1, $2, $3, $4, 1, $5, $6, $7, $8)
			ON CONFLICT (project_id, name) DO UPDATE SET version = suites.version + 1,
				prompt_name = excluded.prompt_name, cases = excluded.cases, updated_at = excluded.updated_at, document = excluded.document
			RETURNING id, version`,
			db.NewID("suite"), scope.OrgID, scope.ProjectID, saved.Name, saved.Prompt, saved.Cases, db.Time(&saved.UpdatedAt), db.JSON(&saved.Document),
		).Scan(&saved.ID, &saved.Version)
		if err != nil {
			return err
		}
		if err := fault.CheckBase("suite", saved.Name, base, saved.Version-1); err != nil {
			return err
		}
		return scope.Audit(tx, audit.Saved(audit.Suite, saved.ID, saved.Name, saved.Version))
	})
}

// Get returns the suite with that id or name.
func (s *Service) Get(ctx context.Context, scope auth.Scope, ref string) (saved Saved, err error) {
	err = s.DB.Read(ctx).Row(`SELECT `+summaryColumns+`, document FROM suites WHERE project_id = $1 AND (id = $2 OR name = $2)`, scope.ProjectID, ref).
		Scan(append(saved.columns(), db.JSON(&saved.Document))...)
	return saved, db.OrNotFound(err, "suite", ref)
}

// List lists a project's suites by name: all, or those of one saved prompt.
func (s *Service) List(ctx context.Context, scope auth.Scope, promptName string, page db.Page) (db.List[Summary], error) {
	scan := func(row db.Row) (s Summary, err error) {
		err = row.Scan(s.columns()...)
		return s, err
	}
	query := db.Select(`SELECT `+summaryColumns+` FROM suites WHERE project_id = $1`, scope.ProjectID).If(promptName != "", "prompt_name = ?", promptName)
	suites, err := db.Fetch(s.DB.Read(ctx), scan, query.Ascending("name", page))
	return db.Paged(page, suites, func(s Summary) string { return s.Name }), err
}

// Delete removes a suite and its checks, but not their runs.
func (s *Service) Delete(ctx context.Context, scope auth.Scope, ref string) error {
	return s.DB.Write(ctx, func(tx *db.Tx) error {
		var id, name string
		err := tx.Row(`DELETE FROM suites WHERE project_id = $1 AND (id = $2 OR name = $2) RETURNING id, name`, scope.ProjectID, ref).Scan(&id, &name)
		if err != nil {
			return db.OrNotFound(err, "suite", ref)
		}
		if err := s.cancelAll(tx, `project_id = $1 AND suite_name = $2`, scope.ProjectID, name); err != nil {
			return err
		}
		if _, err := tx.Exec(`DELETE FROM suite_checks WHERE project_id = $1 AND suite_name = $2`, scope.ProjectID, name); err != nil {
			return err
		}
		return scope.Audit(tx, audit.New(audit.Delete, audit.Suite, id, name))
	})
}

// admit checks a suite's prompt. It takes the credentials out of one that the suite
// holds, and returns the name of one that is saved.
func (s *Service) admit(ctx context.Context, scope auth.Scope, suite Suite) (_ Suite, promptName string, err error) {
	pinned, err := pin(ctx, s.Prompts.Offline(), scope, suite.Prompt, suite.Model)
	if suite.Prompt.Document == nil {
		return suite, pinned.Document.Name, err
	}
	pinned.Document.Model = suite.Prompt.Document.Model
	suite.Prompt.Document = &pinned.Document
	return suite, "", err
}

// pin is Prompts.Pin with another model, if one is named.
func pin(ctx context.Context, prompts *prompt.Service, scope auth.Scope, source prompt.Source, model string) (prompt.Pinned, error) {
	if model == "" {
		return prompts.Pin(ctx, scope, source)
	}
	if _, _, err := provider.SplitModel(model); err != nil {
		return prompt.Pinned{}, err
	}
	if source.Document != nil {
		source.Document = new(*source.Document)
		source.Document.Model = model
	}
	pinned, err := prompts.Pin(ctx, scope, source)
	pinned.Document.Model = model
	return pinned, err
}
