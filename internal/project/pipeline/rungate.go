package pipeline

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// runGate is the engine.Gate, which keeps the runs that have begun to their batch's settings.
type runGate struct{ *Service }

// Hold makes a run that its task is waiting for ready, to go on when the feeder has a
// place for it. One that is only a person's conversation by now goes on at once.
func (s runGate) Hold(tx *db.Tx, scope auth.Scope, runID string, before run.Status) (held bool, err error) {
	g, err := findGeneration(tx.Reader, runID)
	if err != nil {
		return false, err
	}
	t, err := s.task(tx.Reader, scope.ProjectID, g.taskID)
	if err != nil {
		return false, err
	}
	if _, awaited := t.fieldOf(runID); awaited {
		if _, err := tx.Exec(`UPDATE generations SET state = 'ready' WHERE run_id = $1`, runID); err != nil {
			return false, err
		}
		return true, s.wake(tx, &batch{id: g.batchID, scope: scope})
	}
	if before == run.Failed && !t.hasValueFrom(runID) {
		return false, fault.Conflict("the run's task has gone on without it, and a retry could repeat that task's writes; retry the task %s, or fork the run", t.id)
	}
	return false, nil
}

// Meters is true of a batch that has a budget.
func (runGate) Meters(r db.Reader, scope auth.Scope, batchID string) (bool, error) {
	b, err := findBatch(r, scope.ProjectID, batchID)
	if fault.Is(err, fault.KindNotFound) {
		return false, nil
	}
	return err == nil && b.accounts() != nil, err
}

// Meter charges a run's last turn, and takes the next of every active run to cost as much.
func (s runGate) Meter(tx *db.Tx, scope auth.Scope, runID string, soFar run.Outcome) (goesOn bool, err error) {
	g, err := findGeneration(tx.Reader, runID)
	if err == nil {
		err = s.changeTask(tx, scope.ProjectID, g.taskID, func(b *batch, t *task) error {
			if isUnknown := soFar.Unmetered || soFar.CostUSD == nil && b.Settings.BudgetUSD > 0; isUnknown {
				goesOn = true // and pauses the batch at rest, when it can be priced afterwards
				return nil
			}
			total, err := g.charge(tx, b, t, engine.Rest{Outcome: soFar, Seq: g.seq})
			if err != nil {
				return err
			}
			b.Pace.see(total, false)
			active, err := countActiveRuns(tx.Reader, b.id)
			_, awaited := t.fieldOf(runID)
			goesOn = !awaited || b.affords(active, g.unseen(total))
			return err
		})
	}
	if fault.Is(err, fault.KindNotFound) {
		return true, nil // its batch has been deleted
	}
	return goesOn, err
}

// hasValueFrom reports whether one of the task's values is a run's answer.
func (t *task) hasValueFrom(runID string) bool {
	for _, from := range t.Origins {
		if from.RunID == runID {
			return true
		}
	}
	return false
}

// readmit lets as many of a batch's ready runs go on as it has places for, oldest first.
func (s *Service) readmit(ctx context.Context, b *batch) error {
	return s.DB.Write(ctx, func(tx *db.Tx) error {
		b, err := findBatch(tx.Reader, b.scope.ProjectID, b.id)
		if err != nil {
			return err
		}
		active, err := countActiveRuns(tx.Reader, b.id)
		if err != nil {
			return err
		}
		room := min(max(0, b.returnCapacity()-active), tasksPerWrite)
		ids, err := tx.Strings(`SELECT run_id FROM generations `+inState+` ORDER BY run_id LIMIT $3`, b.id, "ready", room)
		for i := 0; i < len(ids) && err == nil; i++ {
			if _, err = tx.Exec(`UPDATE generations SET state = 'active' WHERE run_id = $1`, ids[i]); err == nil {
				err = s.Runs.Admit(tx, b.scope, ids[i])
			}
		}
		return err
	})
}

// inState repeats the predicate of the partial index that serves it.
const inState = `WHERE batch_id = $1 AND state <> 'settled' AND state = $2`

func countActiveRuns(r db.Reader, batchID string) (int, error) {
	return db.Column[int](r.Row(`SELECT COUNT(*) FROM generations `+inState, batchID, "active"))
}

func hasReadyRuns(r db.Reader, batchID string) (bool, error) {
	return db.Column[bool](r.Row(`SELECT EXISTS (SELECT 1 FROM generations `+inState+`)`, batchID, "ready"))
}
