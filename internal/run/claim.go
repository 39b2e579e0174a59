package run

import (
	"context"
	"errors"

	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/llm"
	"github.com/toolroom-dev/toolroom/internal/loop"
	"github.com/toolroom-dev/toolroom/internal/provider"
	"github.com/toolroom-dev/toolroom/internal/tool"
)

var errFenced = errors.New("the run was cancelled, or is another worker's")

// A claim is a worker's right to write to a run, and the loop's Journal. It ends
// when the run stops running or another worker claims it.
type claim struct {
	service    *Service
	scope      auth.Scope
	id         string
	epoch      int64
	recoveries int
	feed       *feed

	run   *state // the loop keeps its conversation up to date, and the claim its totals
	model *provider.Model
}

// claim marks a run as running. It calls stop if the run is then cancelled.
func (s *Service) claim(ctx context.Context, scope auth.Scope, j job, feed *feed, stop func()) (*claim, error) {
	c := &claim{service: s, scope: scope, id: j.RunID, feed: feed}
	return c, s.DB.Write(ctx, func(tx *db.Tx) error {
		e := entry{Status: Running, at: db.Now()}
		err := tx.Row(`
			UPDATE runs SET status = 'running', epoch = epoch + 1, last_seq = last_seq + 1,
				recoveries = recoveries + CASE status WHEN 'running' THEN 1 ELSE 0 END
			WHERE id = $1 AND ticket = $2 AND status IN ('queued', 'running')
			RETURNING epoch, recoveries, last_seq`, j.RunID, j.Ticket).Scan(&c.epoch, &c.recoveries, &e.seq)
		if err != nil {
			return orFenced(err)
		}
		tx.AfterCommit(func() { feed.onCancel(stop) })
		return s.insert(tx, scope, c.id, e)
	})
}

func orFenced(err error) error {
	if db.NoRows(err) {
		return errFenced
	}
	return err
}

// write is DB.Write for what has already happened, which must be recorded even
// as the process stops.
func (c *claim) write(ctx context.Context, apply func(*db.Tx) error) error {
	return c.service.DB.Write(context.WithoutCancel(ctx), apply)
}

// RecordTurn implements loop.Journal. A last turn completes the run.
func (c *claim) RecordTurn(ctx context.Context, turn loop.Turn) error {
	e := entry{Turn: &turn, Cost: c.model.Cost(turn.Usage), Calls: turn.Calls, at: db.Now()}
	if turn.Stop != "" {
		e.Status = Completed
		c.service.Platform.Release(c.id) // first, as a completed run can be continued at once
	}
	c.run.UpdatedAt = e.at
	c.run.tally(e)
	return c.write(ctx, func(tx *db.Tx) error {
		err := c.record(tx, e, tx.Row(`
			UPDATE runs SET last_seq = last_seq + 1, recoveries = 0, status = $3, outcome = $4
			WHERE id = $1 AND epoch = $2 AND status = 'running' RETURNING last_seq`,
			c.id, c.epoch, c.run.Status, db.JSON(&c.run.Outcome)))
		if err != nil || e.Status != Completed {
			return err
		}
		return c.service.rest(tx, c.run, turn.Calls...)
	})
}

// RecordCall implements loop.Journal.
func (c *claim) RecordCall(ctx context.Context, call loop.Call) error {
	return c.write(ctx, func(tx *db.Tx) error {
		if call.Status == loop.NeedsLogin {
			if err := c.service.awaitLogin(tx, c.run, call); err != nil {
				return err
			}
		}
		return c.record(tx, entry{Calls: []loop.Call{call}, at: db.Now()}, tx.Row(`
			UPDATE runs SET last_seq = last_seq + 1, recoveries = 0
			WHERE id = $1 AND epoch = $2 AND status = 'running' RETURNING last_seq`, c.id, c.epoch))
	})
}

// record inserts e with the seq that a fenced update of the run has returned.
func (c *claim) record(tx *db.Tx, e entry, seq db.Row) error {
	if err := seq.Scan(&e.seq); err != nil {
		return orFenced(err)
	}
	return c.service.insert(tx, c.scope, c.id, e)
}

// Draft implements loop.Journal.
func (c *claim) Draft() func(llm.Delta) { return c.feed.beginDraft(len(c.run.turns)) }

// Progress implements loop.Journal.
func (c *claim) Progress(callID string, progress tool.Progress) { c.feed.report(callID, progress) }

// park leaves the run waiting, unless a person has answered a call that the loop
// still takes for open.
func (c *claim) park(ctx context.Context) (parked bool, err error) {
	err = c.withState(ctx, func(tx *db.Tx, run *state) error {
		if parked = !loop.CanGoOn(run.openRound()); !parked {
			return nil
		}
		return c.service.append(tx, run, entry{Status: Waiting})
	})
	return parked, err
}

// release ends the claim with an entry that gives the run another status.
func (c *claim) release(ctx context.Context, e entry) error {
	if e.Status == Failed {
		c.service.Platform.Release(c.id)
	}
	return c.withState(ctx, func(tx *db.Tx, run *state) error { return c.service.append(tx, run, e) })
}

// withState is Service.withState for as long as the claim holds.
func (c *claim) withState(ctx context.Context, apply func(*db.Tx, *state) error) error {
	return c.service.withState(context.WithoutCancel(ctx), c.scope, c.id, func(tx *db.Tx, run *state) error {
		epoch, err := db.Column[int64](tx.Row(`SELECT epoch FROM runs WHERE id = $1 AND status = 'running'`, c.id))
		switch {
		case err != nil:
			return orFenced(err)
		case epoch != c.epoch:
			return errFenced
		default:
			return apply(tx, run)
		}
	})
}
