package pipeline

import (
	"cmp"
	"math"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Settings are an owner's bounds on a batch. Their JSON form is stored.
type Settings struct {
	Name         string  `json:"name"          query:"name"          doc:"For people, such as the file's."`
	Try          int     `json:"try"           query:"try"           doc:"Begin only this many rows, until the batch is resumed. 0 is all."`
	BudgetUSD    float64 `json:"budget_usd"    query:"budget_usd"    doc:"The batch pauses once it has spent this. 0 is no limit."`
	BudgetTokens int64   `json:"budget_tokens" query:"budget_tokens" doc:"The same, in input and output tokens."`
	Concurrency  int     `json:"concurrency"   query:"concurrency"   doc:"Runs at once; 64 by default."`
	MaxFailures  int     `json:"max_failures"  query:"max_failures"  doc:"The batch pauses after this many failed tasks in a row; 10 by default."`
}

func (s *Settings) normalize() error {
	s.Concurrency, s.MaxFailures = cmp.Or(s.Concurrency, 64), cmp.Or(s.MaxFailures, 10)
	if len(s.Name) > 256 {
		return fault.Invalid("name", "is longer than 256 bytes")
	}
	return cmp.Or(
		fault.Between("try", s.Try, 0, math.MaxInt32),
		fault.Between("budget_usd", s.BudgetUSD, 0, 1e9),
		fault.Between("budget_tokens", float64(s.BudgetTokens), 0, 1e15),
		fault.Between("concurrency", s.Concurrency, 1, 2000),
		fault.Between("max_failures", s.MaxFailures, 1, math.MaxInt32),
	)
}

// Counts are of tasks, by status. Their JSON form is stored.
type Counts struct {
	Pending     int `json:"pending"`
	InProgress  int `json:"in_progress"`
	Finished    int `json:"finished"`
	Failed      int `json:"failed"`
	Cancelled   int `json:"cancelled"`
	Quarantined int `json:"quarantined"`
}

func (c *Counts) byStatus() map[Status]*int {
	return map[Status]*int{
		Pending: &c.Pending, InProgress: &c.InProgress, Finished: &c.Finished,
		Failed: &c.Failed, Cancelled: &c.Cancelled, Quarantined: &c.Quarantined,
	}
}

func (c *Counts) open() int { return c.Pending + c.InProgress }

func (c *Counts) ended() int { return c.Finished + c.Failed + c.Cancelled + c.Quarantined }

// A Pause is why a batch starts no runs.
type Pause string

// The reasons to pause.
const (
	ByOwner    Pause = "owner"
	AfterTrial Pause = "trial"
	OverBudget Pause = "budget"
	ByFailures Pause = "failures"
)

// A batch is one upload.
type batch struct {
	id, pipelineID string
	scope          auth.Scope
	hidden         bool
	createdAt      time.Time
	batchState
}

// batchState is stored as JSON.
type batchState struct {
	Settings  Settings `json:"settings"`
	Cancelled bool     `json:"cancelled,omitzero"`
	Held      Pause    `json:"held,omitzero"` // by an owner or by failures; the other pauses follow from the rest
	Lineage   lineage  `json:"lineage,omitzero"`
	Restore   restore  `json:"restore,omitzero"`
	Notes     []string `json:"notes,omitzero"`

	Counts      Counts       `json:"counts"`
	Spent       Spend        `json:"spent"`
	Pace        pace         `json:"pace,omitzero"`
	Fields      fieldTallies `json:"fields,omitempty"`
	Streak      int          `json:"streak"`
	LastFailure string       `json:"last_failure,omitzero"`

	// The rate is measured from the last resume.
	Since       time.Time `json:"since"`
	EndedBefore int       `json:"ended_before"`
	UpdatedAt   time.Time `json:"updated_at"`
}

const selectBatches = `SELECT id, org_id, project_id, pipeline_id, hidden, state, created_at FROM batches `

func scanBatch(row db.Row) (*batch, error) {
	b := &batch{}
	return b, row.Scan(&b.id, &b.scope.OrgID, &b.scope.ProjectID, &b.pipelineID, &b.hidden, db.JSON(&b.batchState), db.Time(&b.createdAt))
}

func findBatch(r db.Reader, projectID, id string) (*batch, error) {
	b, err := scanBatch(r.Row(selectBatches+`WHERE project_id = $1 AND id = $2 AND NOT hidden`, projectID, id))
	return b, db.OrNotFound(err, "batch", id)
}

func changeBatch(tx *db.Tx, projectID, id string, change func(*batch) error) error {
	b, err := findBatch(tx.Reader, projectID, id)
	if err != nil {
		return err
	}
	if err := change(b); err != nil {
		return err
	}
	return b.save(tx)
}

func (b *batch) save(tx *db.Tx) error {
	b.UpdatedAt = db.Now()
	_, err := tx.Exec(`UPDATE batches SET hidden = $2, state = $3 WHERE id = $1`, b.id, b.hidden, db.JSON(&b.batchState))
	return err
}

// count follows a task's change of status.
func (b *batch) count(t *task) {
	counts := b.Counts.byStatus()
	*counts[t.counted]--
	*counts[t.status]++
	b.Fields.follow(t)
	if hasJustFailed := t.status == Failed && t.counted != Failed; !hasJustFailed && t.setback == "" {
		return
	}
	if b.Streak, b.LastFailure = b.Streak+1, cmp.Or(t.setback, t.err); b.Streak >= b.Settings.MaxFailures {
		b.Held = cmp.Or(b.Held, ByFailures)
	}
}

// restart forgets the streak of failures, and measures the rate from now on.
func (b *batch) restart() {
	b.Streak, b.Since, b.EndedBefore = 0, db.Now(), b.Counts.ended()
	if b.Held == ByFailures {
		b.Held = ""
	}
}

// admits reports whether a trial includes the task at a position.
func (b *batch) admits(position int) bool { return b.Settings.Try == 0 || position <= b.Settings.Try }
