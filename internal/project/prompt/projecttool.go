package prompt

import (
	"cmp"
	"context"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A ProjectTool is a tool that any prompt of its project can link.
type ProjectTool struct {
	ID         string     `json:"id"`
	Name       string     `json:"name"`
	Type       string     `json:"type" enum:"function"`
	Definition Definition `json:"definition"`
	Execution
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
	Captured  []Capture `json:"captured,omitzero" doc:"In the reply to a save: the keys that it has made secrets."`
}

func (p ProjectTool) tool() Tool {
	return Tool{Type: p.Type, Definition: p.Definition, Execution: p.Execution}
}

func (p ProjectTool) change(action audit.Action) audit.Change {
	return audit.New(action, audit.Tool, p.ID, p.Name)
}

const selectTools = `SELECT id, name, tool, created_at, updated_at FROM project_tools `

func scanTool(row db.Row) (p ProjectTool, err error) {
	var t Tool
	err = row.Scan(&p.ID, &p.Name, db.JSON(&t), db.Time(&p.CreatedAt), db.Time(&p.UpdatedAt))
	p.Type, p.Definition, p.Execution = t.Type, t.Definition, t.Execution
	return p, err
}

// Tool returns the project tool with that id or name.
func (s *Service) Tool(ctx context.Context, scope auth.Scope, ref string) (ProjectTool, error) {
	p, err := scanTool(s.DB.Read(ctx).Row(selectTools+`WHERE project_id = $1 AND (id = $2 OR name = $2)`, scope.ProjectID, ref))
	return p, db.OrNotFound(err, "tool", ref)
}

// Tools lists a project's tools by name.
func (s *Service) Tools(ctx context.Context, scope auth.Scope, page db.Page) (db.List[ProjectTool], error) {
	tools, err := db.All(s.DB.Read(ctx), scanTool,
		selectTools+`WHERE project_id = $1 AND name > $2 ORDER BY name LIMIT $3`, scope.ProjectID, page.Cursor, page.Fetch())
	return db.Paged(page, tools, func(p ProjectTool) string { return p.Name }), err
}

// AdmitTool checks a tool's definition, and returns it without its credentials.
func (s *Service) AdmitTool(ctx context.Context, scope auth.Scope, t Tool) (Tool, error) {
	if t.Link != "" {
		return t, fault.Invalid("link", "a definition is needed here, not a link")
	}
	if err := s.checkTool(t); err != nil {
		return t, err
	}
	t, err := s.captureCredentials(ctx, scope, t)
	if err != nil {
		return t, err
	}
	return t, s.hideEarlierCopies(ctx, scope, t.captured)
}

// SaveTool creates a project tool, or replaces the one of its name. Saved
// versions of prompts keep the tool as it was.
func (s *Service) SaveTool(ctx context.Context, scope auth.Scope, t Tool) (ProjectTool, error) {
	captured, err := s.AdmitTool(ctx, scope, t)
	if err = cmp.Or(err, document.CheckName(t.nameField(), t.Name())); err != nil {
		return ProjectTool{}, err
	}
	var saved ProjectTool
	err = s.DB.Write(ctx, func(tx *db.Tx) error {
		old, err := scanTool(tx.Row(selectTools+`WHERE project_id = $1 AND name = $2`, scope.ProjectID, t.Name()))
		if err != nil && !db.NoRows(err) {
			return err
		}
		saved, err = scanTool(tx.Row(`
			INSERT INTO project_tools (id, org_id, project_id, name, tool, created_at, updated_at)
			VALUES ($1, $2, $3, $4, $5, $6, $6)
			ON CONFLICT (project_id, name) DO UPDATE SET tool = excluded.tool, updated_at = excluded.updated_at
			RETURNING id, name, tool, created_at, updated_at`,
			db.NewID("tool"), scope.OrgID, scope.ProjectID, t.Name(), db.JSON(captured), db.Time(new(db.Now()))))
		if err != nil {
			return err
		}
		if old.ID == "" {
			return scope.Audit(tx, saved.change(audit.Create))
		}
		if err := recordEdit(tx, scope.OrgID, old, saved); err != nil {
			return err
		}
		return scope.Audit(tx, saved.change(audit.Update))
	})
	saved.Captured = captured.captured
	return saved, err
}

// TryTool sends one call of a tool, which need not be saved, as a run would.
func (s *Service) TryTool(ctx context.Context, scope auth.Scope, t Tool, arguments jsontext.Value) (trial tool.Trial, err error) {
	if t.Link != "" {
		t, err = s.follow(ctx, scope, t.Link)
	} else {
		t, err = s.AdmitTool(ctx, scope, t)
	}
	if err == nil && t.Request == nil {
		err = fault.Invalid("request", "is required to try a tool")
	}
	if err != nil {
		return trial, fault.Under("tool", err)
	}
	return s.bind(endpoint.Caller{Scope: scope}, plannedBinding{Tools: []plannedTool{s.planTool(t)}}).Tools[0].Try(ctx, arguments), nil
}

// DeleteTool removes a project tool. Saved versions of prompts keep their copy.
func (s *Service) DeleteTool(ctx context.Context, scope auth.Scope, ref string) error {
	return s.DB.Write(ctx, func(tx *db.Tx) error {
		var deleted ProjectTool
		err := tx.Row(`DELETE FROM project_tools WHERE project_id = $1 AND (id = $2 OR name = $2) RETURNING id, name`, scope.ProjectID, ref).
			Scan(&deleted.ID, &deleted.Name)
		if err != nil {
			return db.OrNotFound(err, "tool", ref)
		}
		if err := deleted.Changes(scope.OrgID).Forget(tx); err != nil {
			return err
		}
		return scope.Audit(tx, deleted.change(audit.Delete))
	})
}
