package eval

import (
	"fmt"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A try is one run of one case: an item of a check's batch, and a row of suite_check_tries.
//
// Its status is the engine's, and says nothing of whether it passed. A try is finished
// once its run has been judged. It is failed if its run failed or could not start, which
// counts against its case, but which a retry can undo.
type try struct {
	position int    // of its case, from 1
	number   int    // among its case's tries, from 1
	runID    string // its latest run, or empty if none has started
}

// item returns the try's name in its batch.
func (t try) item() string { return fmt.Sprintf("%d/%d", t.position, t.number) }

func tryOf(r batch.Run) (try, error) {
	t := try{runID: r.ID}
	_, err := fmt.Sscanf(r.Item, "%d/%d", &t.position, &t.number)
	return t, err
}

// tryStage is the one stage of a check's batch: every try is taken to cost the same.
const tryStage = "try"

// countNewTries adds n pending tries to the batch's counts and its estimate.
func countNewTries(b *batch.Batch, n int) {
	b.Counts.Pending += n
	b.Stages.Expect(batch.Forecast{tryStage: true}, n)
}

// countTries counts n tries under another status, in the batch's counts and its estimate.
func countTries(b *batch.Batch, n int, from, to batch.ItemStatus) {
	open := b.Counts.Open()
	b.Counts.Move(n, from, to)
	b.Stages.Expect(batch.Forecast{tryStage: true}, b.Counts.Open()-open)
}

// addPendingTries gives a check a row for each try that has none, and counts them in its batch.
func addPendingTries(tx *db.Tx, b *batch.Batch, c CheckSummary) error {
	added, err := tx.Exec(`
		WITH RECURSIVE tries (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM tries WHERE n + 1 < $1)
		INSERT INTO suite_check_tries (position, number, check_id, org_id, project_id, case_name, run_id, status, verdict)
		SELECT n / $2 + 1, n % $2 + 1, $3, $4, $5, '', '', 'pending', '{}' FROM tries WHERE TRUE
		ON CONFLICT DO NOTHING`, c.Cases*c.Repeat, c.Repeat, c.ID, b.Scope.OrgID, b.Scope.ProjectID)
	countNewTries(b, int(added))
	return err
}

// pendingTries returns the first few of a check's tries that wait to begin, in the suite's order.
func pendingTries(r db.Reader, checkID string, limit int) ([]try, error) {
	scan := func(row db.Row) (t try, err error) {
		err = row.Scan(&t.position, &t.number, &t.runID)
		return t, err
	}
	return db.All(r, scan, `
		SELECT position, number, run_id FROM suite_check_tries WHERE check_id = $1 AND status = 'pending'
		ORDER BY position, number LIMIT $2`, checkID, limit)
}

// isTry finds a try by its check, position, number and latest run.
const isTry = `check_id = $1 AND position = $2 AND number = $3 AND run_id = $4`

// hasStatus is false once the try has another run.
func (t try) hasStatus(r db.Reader, checkID string, status batch.ItemStatus) (bool, error) {
	return db.Column[bool](r.Row(`SELECT EXISTS (SELECT 1 FROM suite_check_tries WHERE `+isTry+` AND status = $5)`,
		checkID, t.position, t.number, t.runID, status))
}

// awaitsRun reports whether the try waits for the verdict on its run.
func (t try) awaitsRun(r db.Reader, checkID string) (bool, error) {
	return t.hasStatus(r, checkID, batch.ItemInProgress)
}

// begin stores that a pending try is in progress with a run. It returns batch.ErrStale
// if another process has begun it.
func (t try) begin(tx *db.Tx, b *batch.Batch, caseName, runID string) error {
	countTries(b, 1, batch.ItemPending, batch.ItemInProgress)
	return tx.ExecOr(batch.ErrStale,
		`UPDATE suite_check_tries SET status = 'in_progress', case_name = $5, run_id = $6 WHERE `+isTry+` AND status = 'pending'`,
		b.ID, t.position, t.number, t.runID, caseName, runID)
}

// end stores the verdict of a try that is in progress, and that of its check if it is
// the last. It returns batch.ErrStale if the try has ended meanwhile.
func (t try) end(tx *db.Tx, b *batch.Batch, status batch.ItemStatus, verdict Try) error {
	err := tx.ExecOr(batch.ErrStale,
		`UPDATE suite_check_tries SET status = $5, passed = $6, verdict = $7 WHERE `+isTry+` AND status = 'in_progress'`,
		b.ID, t.position, t.number, t.runID, status, verdict.Passed, db.JSON(&verdict))
	if err != nil {
		return err
	}
	countTries(b, 1, batch.ItemInProgress, status)
	if status == batch.ItemFailed {
		b.RecordFailure(verdict.Divergences[0].Message)
	} else {
		b.RecordSuccess()
	}
	if b.Counts.Open() > 0 {
		return nil
	}
	return finish(tx, b.Scope, b.ID)
}

// statusAfter returns the status of a try that has a verdict. One that had broken an
// expectation before its run failed is finished, so that no retry can hide that.
func statusAfter(verdict Try, runFailed bool) batch.ItemStatus {
	brokeExpectation := slices.ContainsFunc(verdict.Divergences, func(d Divergence) bool { return d.Field != "" })
	if runFailed && !verdict.Passed && !brokeExpectation {
		return batch.ItemFailed
	}
	return batch.ItemFinished
}
