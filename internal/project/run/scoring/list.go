package scoring

import (
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A ListFilter narrows the scores of a name to those that are worth a look.
type ListFilter struct {
	Filter
	Outcome Outcome `query:"outcome" enum:"no,error" doc:"With no, the values below 0.5. With error, the scores that a monitor could not give."`
}

// An Outcome is a way in which a score can be bad news.
type Outcome string

// The outcomes.
const (
	OutcomeNo    Outcome = "no"
	OutcomeError Outcome = "error"
)

// A Listed is a score together with the run that has it.
type Listed struct {
	RunID         string   `json:"run_id"`
	Prompt        string   `json:"prompt"         doc:"The name of the run's prompt, if it has one."`
	PromptVersion int      `json:"prompt_version" doc:"0 for a document that was not saved."`
	Score         RunScore `json:"score"`
}

// List returns a page of the scores of a name, those of the newest run first.
func List(r db.Reader, scope auth.Scope, name string, filter ListFilter, page db.Page) (db.List[Listed], error) {
	query := db.Select(`
		SELECT run_id, prompt_name, prompt_version, `+scoreColumns+`
		FROM scores WHERE project_id = $1 AND name = $2`, scope.ProjectID, name).
		If(filter.Outcome == OutcomeNo, "value < 0.5").
		If(filter.Outcome == OutcomeError, "status = ?", Errored)
	scan := func(row db.Row) (l Listed, err error) {
		err = row.Scan(append([]any{&l.RunID, &l.Prompt, &l.PromptVersion}, l.Score.fields()...)...)
		return l, err
	}
	listed, err := db.Fetch(r, scan, filter.narrow(query, "scores").Descending(`run_id || '/' || given_by`, page))
	return db.Paged(page, listed, func(l Listed) string { return l.RunID + "/" + l.Score.GivenBy }), err
}
