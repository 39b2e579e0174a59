package run

import (
	"context"
	"fmt"
	"time"

	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/provider"
)

// A Filter narrows a list of runs by the fields that it has.
type Filter struct {
	Status Status    `query:"status" enum:"queued,running,waiting,completed,failed,cancelled"`
	Prompt string    `query:"prompt" doc:"A prompt's name."`
	Model  string    `query:"model"`
	Since  time.Time `query:"since"  doc:"Runs created at or after this time."`
	Until  time.Time `query:"until"  doc:"Runs created before this time."`
}

// List lists a project's runs, newest first.
func (s *Service) List(ctx context.Context, scope auth.Scope, filter Filter, page db.Page) (db.List[Summary], error) {
	query := `SELECT id, status, prompt_name, prompt_version, model, priority, metadata, started_by, created_at, outcome FROM runs WHERE project_id = $1`
	args := []any{scope.ProjectID, page.Fetch()}
	// A condition that is left out, unlike one that is always true, lets an index serve.
	narrow := func(wanted bool, condition string, value any) {
		if wanted {
			args = append(args, value)
			query += fmt.Sprintf(" AND %s $%d", condition, len(args))
		}
	}
	narrow(page.Cursor != "", "id <", page.Cursor)
	narrow(scope.RunnerID != "", "started_by =", scope.RunnerID)
	narrow(filter.Status != "", "status =", filter.Status)
	narrow(filter.Prompt != "", "prompt_name =", filter.Prompt)
	narrow(filter.Model != "", "model =", filter.Model)
	narrow(!filter.Since.IsZero(), "created_at >=", db.Time(&filter.Since))
	narrow(!filter.Until.IsZero(), "created_at <", db.Time(&filter.Until))

	runs, err := db.All(s.DB.Read(ctx), scanSummary, query+` ORDER BY id DESC LIMIT $2`, args...)
	return db.Paged(page, runs, func(run Summary) string { return run.ID }), err
}

func scanSummary(row db.Row) (s Summary, err error) {
	err = row.Scan(&s.ID, &s.Status, &s.Prompt, &s.PromptVersion, &s.Model, &s.Priority, db.JSON(&s.Metadata), &s.StartedBy, db.Time(&s.CreatedAt), db.JSON(&s.Outcome))
	s.Note = provider.Note(s.Model)
	return s, err
}
