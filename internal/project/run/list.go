package run

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Filter narrows a list of runs by the fields that it has.
type Filter struct {
	Status     Status    `query:"status" enum:"queued,running,waiting,completed,failed,cancelled"`
	Prompt     string    `query:"prompt" doc:"A prompt's name."`
	Pipeline   string    `query:"pipeline" doc:"An id or a name."`
	Batch      string    `query:"batch"`
	Task       string    `query:"task"`
	StartedBy  string    `query:"started_by" doc:"The id of a person or a token."`
	Model      string    `query:"model"`
	Tools      ToolMode  `query:"tools"  enum:"live,recorded"`
	ForkedFrom string    `query:"forked_from" doc:"A run's id."`
	Since      time.Time `query:"since"  doc:"Runs created at or after this time."`
	Until      time.Time `query:"until"  doc:"Runs created before this time."`
}

// idDrift is more than the time in a run's id can differ from that of its creation.
// The ids of a period let the index pass over the runs of all others.
const idDrift = time.Minute

// List lists a project's runs, newest first. The filter's pipeline is an id.
func (s *Service) List(ctx context.Context, scope auth.Scope, filter Filter, page db.Page) (db.List[Summary], error) {
	query := db.Select(`SELECT `+fixedColumns+`, status, model, outcome FROM runs WHERE project_id = $1`, scope.ProjectID).
		If(scope.RunnerID != "", "started_by = ?", scope.RunnerID).
		If(filter.Status != "", "status = ?", filter.Status).
		If(filter.Prompt != "", "prompt_name = ?", filter.Prompt).
		If(filter.StartedBy != "", "started_by = ?", filter.StartedBy).
		If(filter.Model != "", "model = ?", filter.Model).
		If(filter.Tools == Recorded, "tools <> 'live'"). // the predicates of partial indexes, here and below
		If(filter.Tools != "", "tools = ?", filter.Tools).
		If(filter.ForkedFrom != "", "forked_from <> ''").
		If(filter.ForkedFrom != "", "forked_from = ?", filter.ForkedFrom).
		If(filter.Pipeline != "", "pipeline_id <> '' AND pipeline_id = ?", filter.Pipeline).
		If(filter.Batch != "", "batch_id <> '' AND batch_id = ?", filter.Batch).
		If(filter.Task != "", "task_id <> '' AND task_id = ?", filter.Task).
		If(!filter.Since.IsZero(), "created_at >= ?", db.Time(&filter.Since)).
		If(!filter.Since.IsZero(), "id >= ?", db.FirstID("run", filter.Since.Add(-idDrift))).
		If(!filter.Until.IsZero() && page.Cursor == "", "id < ?", db.FirstID("run", filter.Until.Add(idDrift))).
		If(!filter.Until.IsZero(), "created_at < ?", db.Time(&filter.Until))
	runs, err := db.Fetch(s.DB.Read(ctx), scanSummary, query.Descending("id", page))
	return db.Paged(page, runs, func(run Summary) string { return run.ID }), err
}

func scanSummary(row db.Row) (s Summary, err error) {
	err = row.Scan(append(s.fixed(), &s.Status, &s.Model, db.JSON(&s.Outcome))...)
	s.Note = provider.Note(s.Model)
	return s, err
}
