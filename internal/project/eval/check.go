package eval

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Status is where a check stands.
type Status string

// The statuses.
const (
	Running   Status = "running"
	Passed    Status = "passed"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// A Check is one running of a suite. Its JSON form is stored.
type Check struct {
	ID            string       `json:"id"`
	Status        Status       `json:"status"         enum:"running,passed,failed,cancelled"`
	Suite         string       `json:"suite"          doc:"Its name."`
	SuiteVersion  int          `json:"suite_version"  doc:"0 for a document that was not saved."`
	Prompt        string       `json:"prompt"         doc:"The prompt's name, if it has one."`
	PromptVersion int          `json:"prompt_version" doc:"0 for a document that was not saved."`
	PromptDeleted bool         `json:"prompt_deleted,omitzero" doc:"The check says nothing of any prompt that has that name now."`
	Model         string       `json:"model"`
	Tools         run.ToolMode `json:"tools"          enum:"recorded,live"`
	Cases         int          `json:"cases"`
	Repeat        int          `json:"repeat"`
	PassRate      float64      `json:"pass_rate"`
	JudgedTries   int          `json:"judged_tries"   doc:"Of cases × repeat."`
	PassedCases   int          `json:"passed_cases"`
	FailedCases   int          `json:"failed_cases"`
	Warnings      []string     `json:"warnings,omitzero" doc:"What the check passes over, such as a variable that the prompt does not read."`
	StartedBy     string       `json:"started_by"`
	CreatedAt     time.Time    `json:"created_at"`
	FinishedAt    time.Time    `json:"finished_at,omitzero"`
}

// needed is how many of a case's tries must pass.
func (c Check) needed() (n int) {
	for float64(n)/float64(c.Repeat) < c.PassRate {
		n++
	}
	return n
}

const (
	promptIsDeleted = `(prompt_version > 0 AND NOT EXISTS (SELECT 1 FROM documents WHERE documents.id = suite_checks.prompt_id))`
	selectChecks    = `SELECT summary, status, ` + promptIsDeleted + ` FROM suite_checks WHERE project_id = $1`
)

func scanCheck(row db.Row) (c Check, err error) {
	err = row.Scan(db.JSON(&c), &c.Status, &c.PromptDeleted)
	return c, err
}

func findCheck(r db.Reader, scope auth.Scope, id string) (Check, error) {
	c, err := scanCheck(r.Row(selectChecks+` AND id = $2`, scope.ProjectID, id))
	return c, db.OrNotFound(err, "check", id)
}

// count brings the counts of an unfinished check up to date.
func (c *Check) count(r db.Reader) error {
	if !c.FinishedAt.IsZero() {
		return nil
	}
	return r.Row(`
		SELECT coalesce(sum(judged), 0), count(*) FILTER (WHERE judged = $2 AND passes >= $3), count(*) FILTER (WHERE judged = $2 AND passes < $3)
		FROM (
			SELECT count(passed) AS judged, count(*) FILTER (WHERE passed) AS passes
			FROM suite_check_tries WHERE check_id = $1 GROUP BY position
		) AS cases`, c.ID, c.Repeat, c.needed()).Scan(&c.JudgedTries, &c.PassedCases, &c.FailedCases)
}

func finish(tx *db.Tx, scope auth.Scope, id string) error {
	c, err := findCheck(tx.Reader, scope, id)
	if err != nil || c.Status != Running {
		return err
	}
	if err := c.count(tx.Reader); err != nil {
		return err
	}
	if c.Status, c.FinishedAt = Failed, db.Now(); c.PassedCases == c.Cases {
		c.Status = Passed
	}
	_, err = tx.Exec(`UPDATE suite_checks SET status = $2, summary = $3 WHERE id = $1`, id, c.Status, db.JSON(&c))
	return err
}

// Check returns a check once it has ended, or as it is when patience runs out.
func (s *Service) Check(ctx context.Context, scope auth.Scope, id string, patience time.Duration) (c Check, err error) {
	err = s.Runs.Poll(ctx, patience, func() (busy bool, err error) {
		c, err = findCheck(s.DB.Read(ctx), scope, id)
		return c.Status == Running, err
	})
	if err == nil {
		err = c.count(s.DB.Read(ctx))
	}
	return c, err
}

// A CheckFilter narrows a list of checks by the fields that it has.
type CheckFilter struct {
	Suite   string `query:"suite"   doc:"A suite's name."`
	Prompt  string `query:"prompt"  doc:"A prompt's name. The checks of a deleted one are left out."`
	Version int    `query:"version" minimum:"0" maximum:"1000000000" doc:"Of the prompt."`
}

// Checks lists a project's checks, newest first.
func (s *Service) Checks(ctx context.Context, scope auth.Scope, filter CheckFilter, page db.Page) (db.List[Check], error) {
	query := db.Select(selectChecks, scope.ProjectID).
		If(filter.Suite != "", "suite_name = ?", filter.Suite).
		If(filter.Prompt != "", "prompt_name = ? AND NOT "+promptIsDeleted, filter.Prompt).
		If(filter.Version != 0, "prompt_version = ?", filter.Version)
	checks, err := db.Fetch(s.DB.Read(ctx), scanCheck, query.Descending("id", page))
	for i := 0; i < len(checks) && err == nil; i++ {
		err = checks[i].count(s.DB.Read(ctx))
	}
	return db.Paged(page, checks, func(c Check) string { return c.ID }), err
}
