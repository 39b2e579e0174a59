package scoring

import (
	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A QueueFilter narrows the runs that wait for a person's score.
type QueueFilter struct {
	Prompt string `query:"prompt" doc:"A prompt's name."`
	Batch  string `query:"batch"  doc:"The id of a check, or of a pipeline's batch."`
	Judged bool   `query:"judged" doc:"Only the runs to which a judge has given the score, as only those count toward agreement."`
}

// Queue returns a page of the completed runs that no person or application has given the score
// of a name, newest first. It has no side runs or calls of toolsets, and does not say what a judge has made of a run,
// which would sway the person.
func Queue(r db.Reader, scope auth.Scope, name string, filter QueueFilter, page db.Page) (db.List[run.Summary], error) {
	if err := document.ValidateName("name", name); err != nil { // as no run could be given that score
		return db.List[run.Summary]{}, err
	}
	// The status is an expression, so that the index by status is not chosen over a narrower one.
	const awaitsPerson = `runs.status || '' = 'completed' AND runs.side_run = '' AND runs.toolset_name = '' AND NOT runs.removing
		AND NOT EXISTS (SELECT 1 FROM scores given WHERE given.run_id = runs.id AND given.name = $2 AND given.given_by <> '')`

	if !filter.Judged {
		query := db.Select(`SELECT `+journal.SummaryColumns+` FROM runs WHERE project_id = $1 AND `+awaitsPerson, scope.ProjectID, name).
			If(filter.Prompt != "", "prompt_name = ?", filter.Prompt).
			If(filter.Batch != "", "batch_id <> '' AND batch_id = ?", filter.Batch)
		return journal.FetchPage(r, query, "id", page)
	}
	// Few runs may have been judged, so this begins from their scores: SQLite keeps the order of a cross join.
	query := db.Select(`
		SELECT `+journal.SummaryColumns+`
		FROM (
			SELECT run_id, prompt_name AS judged_prompt, batch_id AS judged_batch FROM scores
			WHERE project_id = $1 AND name = $2 AND source = 'judge' AND status = 'scored'
		) judged CROSS JOIN runs
		WHERE runs.id = judged.run_id AND `+awaitsPerson, scope.ProjectID, name).
		If(filter.Prompt != "", "judged_prompt = ?", filter.Prompt).
		If(filter.Batch != "", "judged_batch = ?", filter.Batch)
	return journal.FetchPage(r, query, "judged.run_id", page)
}
