package batch

import (
	"cmp"

	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A runState is what a batch knows of one of its runs. It lags behind the run's own
// status until the engine has heard of a stop. The values are stored.
type runState string

const (
	active  runState = "active"  // it takes up one of the batch's slots
	waiting runState = "waiting" // for a person
	ready   runState = "ready"   // it could go on, and waits for a slot
	ended   runState = "settled" // and its owner has been told
)

// inState returns the condition for a batch's runs in a state other than ended, given
// the SQL for the batch's id. It repeats the predicate of the partial index that serves it.
func inState(batchID string, state runState) string {
	return `batch_id = ` + batchID + ` AND batch_runs.state <> 'settled' AND batch_runs.state = '` + string(state) + `'`
}

// countRuns returns a column of a query of batches, which counts each one's runs in a state.
func countRuns(state runState) string {
	return `(SELECT COUNT(*) FROM batch_runs WHERE ` + inState("batches.id", state) + `)`
}

// OpenRuns returns the ids of the runs whose end a batch has yet to hear of.
func OpenRuns(r db.Reader, batchID string) ([]string, error) {
	return r.Strings(`SELECT run_id FROM batch_runs WHERE batch_id = $1 AND state <> 'settled' ORDER BY state, run_id`, batchID)
}

// A trackedRun is one row of batch_runs: what a batch has seen of one of its runs.
type trackedRun struct {
	Run
	state   runState
	seq     int64 // of the run's last entry that the owner has been told of
	charged Spend // of which only USD and Tokens are loaded
}

// loadRun reads one of a batch's runs, and loads b in the same statement. The run is
// not found once its batch is hidden or deleted.
func (b *Batch) loadRun(r db.Reader, runID string) (*trackedRun, error) {
	t := &trackedRun{Run: Run{ID: runID}}
	err := b.Scan(r.Row(`
		SELECT `+Columns+`, r.item, r.state, r.seq, r.cost_usd, r.tokens
		FROM batch_runs r JOIN batches ON batches.id = r.batch_id
		WHERE r.run_id = $1 AND NOT batches.hidden`, runID),
		&t.Item, &t.state, &t.seq, &t.charged.USD, &t.charged.Tokens)
	return t, db.OrNotFound(err, "run", runID)
}

// track adds a run to the batch.
func (b *Batch) track(tx *db.Tx, r Run, state runState) error {
	_, err := tx.Exec(`
		INSERT INTO batch_runs (run_id, org_id, project_id, batch_id, item, state, seq, cost_usd, tokens, unpriced)
		VALUES ($1, $2, $3, $4, $5, $6, 0, 0, 0, FALSE)`,
		r.ID, b.Scope.OrgID, b.Scope.ProjectID, b.ID, r.Item, state)
	return err
}

// Follow adds a further run of an item that has begun, in a write that records a stop or saves
// a step. The run waits for a slot like one that goes on: it comes before any new item, and
// only the budget can pause it.
func (e *Engine) Follow(tx *db.Tx, b *Batch, item string, prepared engine.Prepared) error {
	if err := e.Runs.BeginHeld(tx, prepared); err != nil {
		return err
	}
	return b.track(tx, Run{ID: prepared.ID(), Item: item}, ready)
}

func (t *trackedRun) save(tx *db.Tx) error {
	_, err := tx.Exec(`UPDATE batch_runs SET state = $2, seq = $3, cost_usd = $4, tokens = $5, unpriced = $6 WHERE run_id = $1`,
		t.ID, t.state, t.seq, t.charged.USD, t.charged.Tokens, t.charged.Unpriced)
	return err
}

// charge adds to the batch what a run has used since it was last charged, and returns
// the report for the owner. The caller saves both the run and the batch.
func (b *Batch) charge(t *trackedRun, result engine.Result) Report {
	total := Spend{
		USD:       *cmp.Or(result.CostUSD, &t.charged.USD), // a cost that has become unknown keeps its known part
		Tokens:    result.Usage.Input + result.Usage.Output,
		Unmetered: result.Unmetered,
	}
	hasUsed := total.Tokens > 0 || total.Unmetered
	total.Unpriced = hasUsed && result.CostUSD == nil
	if total.Tokens > 0 || result.Status == run.Completed {
		total.Runs = 1
	}

	added := total
	added.USD -= t.charged.USD
	added.Tokens -= t.charged.Tokens
	if t.charged.Tokens > 0 {
		added.Runs = 0 // it has been counted
	}

	t.charged = total
	b.Spent.Add(added)
	b.Pace.observe(total)
	return Report{Run: t.Run, Result: result, Added: added, Total: total}
}

// Adopt makes a run part of a batch after the fact, for an upgrade of stored data. If
// the owner has dealt with its end already, the batch is only charged for it. If not,
// the owner hears of it like any other run. The caller saves b.
func (e *Engine) Adopt(tx *db.Tx, b *Batch, r Run, dealtWith bool) (total Spend, err error) {
	result, err := engine.ResultOf(tx.Reader, b.Scope, r.ID)
	if err != nil {
		return total, err
	}
	if err := b.track(tx, r, active); err != nil {
		return total, err
	}
	if err := e.Runs.Adopt(tx, b.Scope, r.ID, b.ID, !dealtWith); err != nil {
		return total, err
	}
	if !dealtWith {
		return total, nil
	}
	t := &trackedRun{Run: r, state: ended, seq: result.Seq}
	return b.charge(t, result).Total, t.save(tx)
}
