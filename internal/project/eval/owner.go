package eval

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A checkOwner is the batch.Owner of one check. It has a driver take each try further, when
// that is to begin and when one of its runs has stopped.
type checkOwner struct {
	service *Service
	b       *batch.Batch
}

func (s *Service) owner(scope auth.Scope, checkID string) batch.Owner {
	return checkOwner{s, new(checkKind.Batch(scope, checkID))}
}

// Batch implements batch.Owner.
func (o checkOwner) Batch() *batch.Batch { return o.b }

// Maintain implements batch.Owner. It also gives a check its verdict, once no try is open.
func (o checkOwner) Maintain(ctx context.Context) (changed bool, err error) {
	switch {
	case o.b.Hidden:
		return false, o.service.purge(ctx, o.b.ID)
	case o.b.Counts.Open() == 0:
		return false, o.service.settle(ctx, o.b)
	case o.b.Cancelled:
		return true, o.service.Engine.Update(ctx, o.b, func(tx *db.Tx) error { return o.service.cancelTries(tx, o.b) })
	default:
		return false, nil
	}
}

// Next implements batch.Owner.
func (o checkOwner) Next(ctx context.Context, room int) (steps []batch.Step, err error) {
	if o.b.Counts.Pending == 0 {
		return nil, nil
	}
	tries, err := pendingTries(o.service.DB.Read(ctx), o.b.ID, min(room, batch.ItemsPerWrite))
	if err != nil {
		return nil, err
	}
	for _, t := range tries {
		if !o.b.Admits(t.position) {
			break
		}
		d, err := o.newDriver(ctx, t)
		if err != nil {
			return nil, err
		}
		step, err := d.begin(ctx)
		if err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// A recorder stores what has become of a try, in the write that records a stop of one of its runs.
type recorder = func(*db.Tx, batch.Report) error

// Stopped implements batch.Owner. It reads and scores the run outside the write, and
// has the engine start over if the run or its try has changed by then.
func (o checkOwner) Stopped(ctx context.Context, stopped batch.Run) (recorder, error) {
	t, err := findTry(o.service.DB.Read(ctx), o.b.ID, stopped)
	if err != nil {
		return nil, err
	}
	if !t.awaits(stopped.ID) {
		return o.ignore(stopped), nil
	}
	d, err := o.newDriver(ctx, t)
	if err != nil {
		return nil, err
	}
	r, seq, err := stopped.Snapshot(o.service.DB.Read(ctx), o.b.Scope)
	if err != nil {
		return nil, err
	}
	isSide := stopped.ID == t.sideRunID
	if isSide {
		err = d.afterSideRun(ctx, r)
	} else {
		d.look(r, seq)
		err = d.advance(ctx)
	}
	if err != nil {
		return nil, err
	}
	return func(tx *db.Tx, report batch.Report) error {
		switch {
		case o.b.Cancelled: // Maintain ends the try, if it has not yet
			return nil
		case report.Result.Seq > seq:
			return batch.ErrStale
		case isSide:
			d.progress.SideSpent.Add(report.Total)
			return d.saveIfRunIsUnchanged(tx)
		default:
			d.progress.Spent = report.Total
			return d.save(tx)
		}
	}, nil
}

// ignore is for a run that its try does not wait for. If the try is done with the run, a person
// has continued or retried that, and no simulator is going to answer its calls.
func (o checkOwner) ignore(stopped batch.Run) recorder {
	return func(tx *db.Tx, report batch.Report) error {
		t, err := findTry(tx.Reader, o.b.ID, stopped)
		switch {
		case err != nil:
			return err
		case t.awaits(stopped.ID): // it has begun to since it was read
			return batch.ErrStale
		case report.Result.Status == run.Waiting && !t.uses(stopped.ID):
			return o.service.Runs.StopSimulating(tx, o.b.Scope, stopped.ID)
		default:
			return nil
		}
	}
}

// Charged implements batch.Owner. A late price goes into the costs of the run's try, and into the
// estimate. Whether the try has passed stays as it was decided.
func (o checkOwner) Charged(tx *db.Tx, report batch.Report) error {
	if !report.Late {
		return nil
	}
	read, err := findTry(tx.Reader, o.b.ID, report.Run)
	if err != nil {
		return err
	}
	t := read
	hasRun := t.verdict.addPrice(report.ID, report.Result.CostUSD)
	if hasRun && t.status == batch.ItemFinished {
		o.b.Stages.Of(tryStage).Answered.USD += report.Added.USD
	}
	// The entry with the price must not pass for a person's change to the run.
	if report.ID == t.runID && report.Result.Seq == t.progress.Seq+1 {
		t.progress.Seq++
	}
	if err := t.save(tx, o.b, read); err != nil {
		return err
	}
	return o.service.unsettle(tx, o.b)
}

// Awaits implements batch.Owner.
func (o checkOwner) Awaits(reader db.Reader, r batch.Run, _ run.Status) (bool, error) {
	t, err := findTry(reader, o.b.ID, r)
	return t.uses(r.ID), err
}
