package batch

import (
	"context"
	"errors"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Stopped implements engine.Owner. It charges the batch for a run that has ended or
// waits for a person, gives the run's item the news, and fills the slot that is free.
func (e runOwner) Stopped(ctx context.Context, stop engine.Stop) error {
	r := Run{ID: stop.RunID, stop: stop}
	var batchID string
	err := e.DB.Read(ctx).Row(`SELECT batch_id, item FROM batch_runs WHERE run_id = $1`, r.ID).Scan(&batchID, &r.Item)
	if db.NoRows(err) {
		return nil // its batch has been deleted
	}
	if err != nil {
		return err
	}

	o := e.ownerOf(stop.Scope(), batchID)
	for {
		err := e.recordStop(ctx, o, r)
		switch {
		case errors.Is(err, ErrStale):
			r.stop = stop.WithoutSnapshot()
		case fault.Is(err, fault.KindNotFound):
			// The batch is being deleted, or has recorded the stop and retention has removed
			// the run since. This notice may still be the only call for the next run.
			return e.Feed(ctx, o)
		case err != nil:
			return err
		default:
			return e.Feed(ctx, o)
		}
	}
}

// recordStop does nothing if the run is active again, or if its stop has been recorded:
// a notice may come late, or twice.
func (e *Engine) recordStop(ctx context.Context, o Owner, r Run) error {
	record, err := o.Stopped(ctx, r)
	if err != nil {
		return err
	}
	b := o.Batch()
	return e.Write(ctx, b.ID, func(tx *db.Tx) error {
		t, err := b.loadRun(tx.Reader, r.ID)
		if err != nil {
			return err
		}
		result, err := engine.ResultOf(tx.Reader, b.Scope, r.ID)
		if err != nil {
			return err
		}
		if result.Status.Active() || result.Seq <= t.seq {
			return nil
		}

		report := b.charge(t, result)
		if report.Effects, err = r.stop.Effects(tx.Reader, result.Seq); err != nil {
			return err
		}
		t.seq = result.Seq
		if result.Status == run.Waiting {
			t.state = waiting
		} else {
			t.state = ended
			b.Pace.Ended += report.Total.Runs
		}
		// The run is saved first, as the owner may have it go on, which makes it ready.
		if err := t.save(tx); err != nil {
			return err
		}
		if err := record(tx, report); err != nil {
			return err
		}
		return b.Save(tx)
	})
}

// Abandon cancels a run that waits for a person, for an owner that has no use for the answer.
func (e *Engine) Abandon(tx *db.Tx, b *Batch, runID string) error {
	if err := reoccupy(tx, runID); err != nil {
		return err
	}
	return e.Runs.Abandon(tx, b.Scope, runID)
}

// Fail is Abandon for a run that a retry is to take up where it waits.
func (e *Engine) Fail(tx *db.Tx, b *Batch, runID, why string) error {
	if err := reoccupy(tx, runID); err != nil {
		return err
	}
	return e.Runs.Fail(tx, b.Scope, runID, why)
}

// Respond gives a result to a call that a run waits for. If the run waits on for others, the
// owner hears of that as of another stop.
func (e *Engine) Respond(tx *db.Tx, b *Batch, runID, callID, result string) error {
	if err := reoccupy(tx, runID); err != nil {
		return err
	}
	return e.Runs.Respond(tx, b.Scope, runID, callID, result)
}

// reoccupy has a waiting run take up a slot again until its next stop has been heard of, so that
// its batch is busy for as long as it has a job to come.
func reoccupy(tx *db.Tx, runID string) error {
	_, err := tx.Exec(`UPDATE batch_runs SET state = 'active' WHERE run_id = $1 AND state = 'waiting'`, runID)
	return err
}
