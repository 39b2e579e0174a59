package pipeline

import (
	"context"
	"fmt"
	"time"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A BatchStatus is where a batch stands.
type BatchStatus string

// The statuses of a batch.
const (
	BatchRunning   BatchStatus = "running"
	BatchPaused    BatchStatus = "paused"
	BatchFinished  BatchStatus = "finished" // none of its tasks is pending or in progress
	BatchCancelled BatchStatus = "cancelled"
)

// A Batch is one upload of rows, and how far it has come.
type Batch struct {
	ID         string `json:"id"`
	PipelineID string `json:"pipeline_id"`
	Settings
	Status  BatchStatus `json:"status"    enum:"running,paused,finished,cancelled"`
	Pause   Pause       `json:"paused_by" enum:",owner,trial,budget,failures"`
	Message string      `json:"message"   doc:"Why it is paused."`
	Busy    bool        `json:"busy"      doc:"It has runs at work or about to start. If not, it moves only when a person acts."`

	BudgetConcurrency int `json:"budget_concurrency,omitzero" doc:"How many runs its budget now allows at once, if that keeps rows waiting and is less than concurrency."`

	Notes       []string `json:"notes,omitzero" doc:"What the upload left out of its file, such as a row of totals."`
	HoldsWrites bool     `json:"holds_writes,omitzero" doc:"It is from a backup, so each write waits for approval, until it is resumed with send_again."`

	Continues string `json:"continues,omitzero" doc:"The earlier batch of the same source, whose unchanged rows it has carried over."`
	KeptRows  int    `json:"kept_rows,omitzero" doc:"Those of them that were finished, and have not been run again."`
	run.Effects

	Total       int    `json:"total"`
	Counts      Counts `json:"counts"`
	WaitingRuns int    `json:"waiting_runs" doc:"Runs that wait for an owner's answer."`

	CostUSD        *float64 `json:"cost_usd"              doc:"Null if a model had no price, or did not report its usage."`
	Tokens         int64    `json:"tokens"`
	RestUSD        *float64 `json:"estimated_rest_usd"    doc:"For the runs that open tasks have to come, at the average of each field so far. Null if that is unknown."`
	RestTokens     *int64   `json:"estimated_rest_tokens"`
	UnpricedFields []string `json:"unpriced_fields" doc:"LLM fields that the estimate leaves out, as no task of the batch has had them generated yet."`

	TasksPerMinute float64   `json:"tasks_per_minute" doc:"Since it was last resumed."`
	SecondsLeft    *int      `json:"seconds_left"`
	CreatedAt      time.Time `json:"created_at"`
	UpdatedAt      time.Time `json:"updated_at"`
}

// activity is what a batch's tallies do not say.
type activity struct {
	active, waiting, ready int // runs
	firstDue               int // the position of a task, or 0
}

// selectProgress reads a batch and its activity at once, so that they agree.
const selectProgress = `
	SELECT id, pipeline_id, state, created_at,
		(SELECT COUNT(*) FROM generations WHERE batch_id = batches.id AND state <> 'settled' AND state = 'active'),
		(SELECT COUNT(*) FROM generations WHERE batch_id = batches.id AND state <> 'settled' AND state = 'waiting'),
		(SELECT COUNT(*) FROM generations WHERE batch_id = batches.id AND state <> 'settled' AND state = 'ready'),
		COALESCE((SELECT position FROM tasks WHERE batch_id = batches.id AND due ORDER BY id LIMIT 1), 0)
	FROM batches WHERE NOT hidden AND `

func scanProgress(row db.Row) (Batch, error) {
	var b batch
	var a activity
	err := row.Scan(&b.id, &b.pipelineID, db.JSON(&b.batchState), db.Time(&b.createdAt), &a.active, &a.waiting, &a.ready, &a.firstDue)
	return b.view(a), err
}

func (b *batch) view(a activity) Batch {
	v := Batch{
		ID: b.id, PipelineID: b.pipelineID, Settings: b.Settings, Status: BatchRunning,
		Busy: b.busy(a), Notes: b.Notes, HoldsWrites: b.Restore == doubted,
		Continues: b.Lineage.Continues, KeptRows: b.Lineage.Kept, Effects: b.Lineage.Effects,
		Total: b.Counts.open() + b.Counts.ended(), Counts: b.Counts, WaitingRuns: a.waiting,
		CostUSD: b.Spent.cost(), Tokens: b.Spent.Tokens, CreatedAt: b.createdAt, UpdatedAt: b.UpdatedAt,
	}
	switch pause, message := b.pause(a); {
	case b.Cancelled:
		v.Status = BatchCancelled
	case b.Counts.open() == 0 && a.ready == 0:
		v.Status = BatchFinished
	case pause != "":
		v.Status, v.Pause, v.Message = BatchPaused, pause, message
	}
	if allowed := b.capacity(); a.firstDue > 0 && b.admits(a.firstDue) && allowed < b.Settings.Concurrency {
		v.BudgetConcurrency = allowed
	}
	b.estimate(&v)
	return v
}

func (b *batch) busy(a activity) bool {
	readmits := a.ready > 0 && b.returnCapacity() > 0
	starts := a.firstDue > 0 && b.capacity() > 0 && b.admits(a.firstDue)
	return a.active > 0 || readmits || starts
}

func (b *batch) pause(a activity) (_ Pause, message string) {
	switch {
	case b.Held == ByOwner:
		return ByOwner, "an owner has paused it"
	case b.Held == byRestore:
		return ByOwner, "it is from a backup or an older copy, and its rows may have run since"
	case b.Held == bySequel:
		return ByOwner, "a later upload of its file has taken its place"
	case b.Held == ByFailures:
		return ByFailures, fmt.Sprintf("%d tasks in a row have failed, the last with: %s", b.Settings.MaxFailures, b.LastFailure)
	case (a.firstDue > 0 || a.ready > 0) && b.overBudget():
		return OverBudget, b.budgetMessage()
	case a.firstDue > 0 && a.active+a.ready == 0 && !b.admits(a.firstDue):
		return AfterTrial, fmt.Sprintf("its trial ends with row %d", b.Settings.Try)
	default:
		return "", ""
	}
}

func (b *batch) estimate(v *Batch) {
	rest, unpriced := b.Fields.rest()
	if v.UnpricedFields = unpriced; rest.Runs > 0 {
		v.RestUSD = rest.cost()
	}
	if rest.Runs > 0 && !rest.Unmetered {
		v.RestTokens = &rest.Tokens
	}
	until := b.UpdatedAt
	if v.Status == BatchRunning {
		until = db.Now()
	}
	if ended, elapsed := b.Counts.ended()-b.EndedBefore, until.Sub(b.Since); ended > 0 && elapsed > 0 {
		v.TasksPerMinute = float64(ended) / elapsed.Minutes()
	}
	if v.Status == BatchRunning && v.TasksPerMinute > 0 {
		v.SecondsLeft = new(int(60 * float64(b.Counts.open()) / v.TasksPerMinute))
	}
}

// Batch returns a batch once it is not busy, or as it is when patience runs out.
func (s *Service) Batch(ctx context.Context, scope auth.Scope, id string, patience time.Duration) (b Batch, err error) {
	err = s.Runs.Poll(ctx, patience, func() (busy bool, err error) {
		b, err = scanProgress(s.DB.Read(ctx).Row(selectProgress+`project_id = $1 AND id = $2`, scope.ProjectID, id))
		return b.Busy, err
	})
	return b, db.OrNotFound(err, "batch", id)
}

// Batches lists a pipeline's batches, newest first.
func (s *Service) Batches(ctx context.Context, scope auth.Scope, ref string, page db.Page) (list db.List[Batch], err error) {
	r := s.DB.Read(ctx)
	key, err := find(r, scope, ref)
	if err != nil {
		return list, err
	}
	batches, err := db.Fetch(r, scanProgress, db.Select(selectProgress+`pipeline_id = $1`, key.pipelineID).Descending("id", page))
	return db.Paged(page, batches, func(b Batch) string { return b.ID }), err
}
