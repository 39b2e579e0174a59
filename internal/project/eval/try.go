package eval

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A tryKey names a try within its check.
type tryKey struct {
	position int // of its case, from 1
	variant  int // from 0
	number   int // among its case's tries by that variant, from 1
}

// item returns the try's name in its batch. It is stored.
func (k tryKey) item() string {
	if k.variant == 0 {
		return fmt.Sprintf("%d/%d", k.position, k.number)
	}
	return fmt.Sprintf("%d/%d/%d", k.position, k.number, k.variant)
}

func keyOf(r batch.Run) (k tryKey, err error) {
	fields := []any{&k.position, &k.number, &k.variant}[:strings.Count(r.Item, "/")+1]
	_, err = fmt.Sscan(strings.ReplaceAll(r.Item, "/", " "), fields...)
	return k, err
}

// A try is one run of one case by one variant: an item of a check's batch, and a row of suite_tries.
//
// Its status is the engine's, and says nothing of whether it passed. A try is finished once it
// has passed or failed. It is failed, to the engine, if it has had an error, which a retry can undo.
type try struct {
	tryKey
	status    batch.ItemStatus
	runID     string // its latest run, or empty if none has started
	sideRunID string // the side run that it waits for, if it does
	progress  progress
	verdict   Try // with only its scores and side runs, until it has ended
}

// progress is what a try must remember between the stops of its runs. Its JSON form is stored.
type progress struct {
	Seq       int64 `json:"seq,omitzero"` // of the run's last entry, when the try last looked
	UserTurns int   `json:"user_turns,omitzero"`
	UserDone  bool  `json:"user_done,omitzero"`

	// Side is the role of the side run that it waits for, and SideFor that run's score or call.
	Side    run.SideRun `json:"side,omitzero"`
	SideFor string      `json:"side_for,omitzero"`

	Spent     batch.Spend `json:"spent,omitzero"` // by its run
	SideSpent batch.Spend `json:"side_spent,omitzero"`
}

// tryColumns are those of try.fields, for a query in which suite_tries is t.
const tryColumns = `t.position, t.variant, t.number, t.status, t.run_id, t.side_run_id, t.progress, t.verdict`

func (t *try) fields() []any {
	return []any{&t.position, &t.variant, &t.number, &t.status, &t.runID, &t.sideRunID, db.JSON(&t.progress), db.JSON(&t.verdict)}
}

func scanTry(row db.Row) (t try, err error) {
	err = row.Scan(t.fields()...)
	return t, err
}

const isTry = `check_id = $1 AND t.position = $2 AND variant = $3 AND number = $4`

// findTry returns the try that a run is of, or has been.
func findTry(r db.Reader, checkID string, of batch.Run) (try, error) {
	k, err := keyOf(of)
	if err != nil {
		return try{}, err
	}
	t, err := scanTry(r.Row(`SELECT `+tryColumns+` FROM suite_tries t WHERE `+isTry, checkID, k.position, k.variant, k.number))
	return t, db.OrNotFound(err, "check", checkID)
}

// awaits reports whether the try waits for a run's next stop.
func (t try) awaits(runID string) bool {
	return t.status == batch.ItemInProgress && runID == cmp.Or(t.sideRunID, t.runID)
}

// uses reports whether the try is in progress with a run: its own, or the side run that it waits for.
func (t try) uses(runID string) bool {
	return t.status == batch.ItemInProgress && (runID == t.runID || runID == t.sideRunID)
}

// save stores the try, and counts it under its new status. It returns batch.ErrStale unless its
// row is still as it was read.
func (t try) save(tx *db.Tx, b *batch.Batch, read try) error {
	var passed *bool
	if t.status == batch.ItemFinished || t.status == batch.ItemFailed {
		passed = &t.verdict.Passed
	}
	countTries(b, 1, read.status, t.status)
	return tx.ExecOr(batch.ErrStale, `
		UPDATE suite_tries AS t SET status = $8, run_id = $9, side_run_id = $10, passed = $11, progress = $12, verdict = $13
		WHERE `+isTry+` AND status = $5 AND run_id = $6 AND side_run_id = $7`,
		b.ID, t.position, t.variant, t.number, read.status, read.runID, read.sideRunID,
		t.status, t.runID, t.sideRunID, passed, db.JSON(&t.progress), db.JSON(&t.verdict))
}

// tryStage is the one stage of a check's batch: every try is taken to cost the same.
const tryStage = "try"

// countTries counts n tries under another status, in the batch's counts and its estimate.
func countTries(b *batch.Batch, n int, from, to batch.ItemStatus) {
	open := b.Counts.Open()
	b.Counts.Move(n, from, to)
	b.Stages.Expect(batch.Forecast{tryStage: true}, b.Counts.Open()-open)
}

// triesPerChunk is about how many tries are listed in one write, or read in one query.
const triesPerChunk = 1024

// casesPerChunk returns how many cases have about triesPerChunk tries.
func casesPerChunk(variants, repeat int) int { return max(1, triesPerChunk/(variants*repeat)) }

// listTries gives rows to the tries of one chunk of cases, those after a position, where they have
// none. A check lists its tries as it comes to them, as all at once could hold up other writes.
func (p *plan) listTries(tx *db.Tx, b *batch.Batch, after int) error {
	variants := len(p.Variants)
	cases := min(casesPerChunk(variants, p.Repeat), p.Cases-after)
	if cases <= 0 {
		return nil
	}
	_, err := tx.Exec(`
		WITH RECURSIVE tries (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM tries WHERE n + 1 < $1)
		INSERT INTO suite_tries (position, variant, number, check_id, org_id, project_id, status, run_id, side_run_id, progress, verdict)
		SELECT n / $2 / $3 + 1 + $4, n / $2 % $3, n % $2 + 1, $5, $6, $7, 'pending', '', '', '{}', '{}' FROM tries WHERE TRUE
		ON CONFLICT DO NOTHING`, cases*variants*p.Repeat, p.Repeat, variants, after, b.ID, b.Scope.OrgID, b.Scope.ProjectID)
	return err
}

// endsChunk reports whether a try is the last that listTries gives a row along with it.
func (p *plan) endsChunk(k tryKey) bool {
	return k.position%casesPerChunk(len(p.Variants), p.Repeat) == 0 && k.variant == len(p.Variants)-1 && k.number == p.Repeat
}

// pendingTries returns the first few of a check's tries that wait to begin. They come case by
// case, so that the variants meet the same conditions, and a check that pauses has compared them.
func pendingTries(r db.Reader, checkID string, limit int) ([]try, error) {
	return db.All(r, scanTry, `
		SELECT `+tryColumns+` FROM suite_tries t WHERE check_id = $1 AND status = 'pending'
		ORDER BY position, variant, number LIMIT $2`, checkID, limit)
}
