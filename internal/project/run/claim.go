package run

import (
	"context"
	"errors"
	"sync"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

var errFenced = errors.New("the run was cancelled, or is another worker's")

// A claim is a worker's right to write to a run, and the loop's Journal. It ends
// when anyone else gives the run a status, as a cancellation or another claim does.
//
// The journal's key is the fence. A worker can add an entry only at the seq after
// the last that it has seen, so it cannot write past one that ends its claim.
type claim struct {
	service *Service
	feed    *feed
	epoch   int64

	run   *state // the loop keeps its conversation up to date, and the claim its totals
	model *provider.Model

	writing sync.Mutex // held for one entry
	seq     int64      // of the last entry that the claim has seen

	mu   sync.Mutex
	open *callGroup // which calls can still join
}

// claim marks a run as running, unless the job is void.
func (s *Service) claim(ctx context.Context, j job, feed *feed) (*claim, error) {
	run, err := s.recall(ctx, j)
	for err == nil {
		if err := s.mayClaim(ctx, run, j); err != nil {
			return nil, err
		}
		e, inserted := entry{Status: Running, seq: run.seq + 1, at: db.Now()}, false
		err = s.DB.WriteShared(ctx, func(tx *db.Tx) (err error) {
			if inserted, err = s.insert(tx, run, e); inserted {
				_, err = tx.Exec(`UPDATE runs SET status = 'running' WHERE id = $1`, run.ID)
			}
			return err
		})
		if err == nil && inserted {
			run.apply(e)
			return &claim{service: s, feed: feed, epoch: run.epoch, run: run, seq: run.seq}, nil
		}
		if err == nil {
			err = run.catchUp(s.DB.Read(ctx))
		}
	}
	return nil, err
}

func (s *Service) mayClaim(ctx context.Context, run *state, j job) error {
	if run.ticket != j.Ticket || !run.Status.Active() {
		return errFenced
	}
	if run.Status == Queued {
		return nil
	}
	// Its worker has died, unless we are the one who was taken for dead.
	held, err := s.Jobs.Holds(ctx)
	if err == nil && !held {
		return errFenced
	}
	return err
}

// RecordTurn implements loop.Journal. A last turn completes the run.
func (c *claim) RecordTurn(ctx context.Context, turn loop.Turn) error {
	e := entry{Turn: &turn, Cost: c.model.Cost(turn.Reply), Calls: turn.Calls, at: db.Now()}
	if turn.Stop == "" {
		c.run.tally(e)
		return c.commit(ctx, func(tx *db.Tx) (bool, error) { return c.insert(tx, e) })
	}
	c.service.Platform.Release(c.run.ID) // first, as a completed run can be continued at once
	e.Status = Completed
	e.result = c.run.after(e)
	return c.commit(ctx, func(tx *db.Tx) (bool, error) {
		inserted, err := c.insert(tx, e)
		if !inserted {
			return false, err
		}
		e.result.seq = c.seq + 1
		return true, c.service.index(tx, e.result)
	})
}

// A callGroup is the states of calls that share an entry, as they came together.
type callGroup struct {
	calls []loop.Call
	done  chan struct{}
	err   error
}

// RecordCall implements loop.Journal.
func (c *claim) RecordCall(ctx context.Context, call loop.Call) error {
	group, first := c.join(call)
	if first {
		group.err = c.commit(ctx, func(tx *db.Tx) (bool, error) {
			c.seal(group)
			inserted, err := c.insert(tx, entry{Calls: group.calls, at: db.Now()})
			if !inserted {
				return false, err
			}
			return true, c.service.awaitLogins(tx, c.run, group.calls)
		})
		c.seal(group)
		close(group.done)
	}
	<-group.done
	return group.err
}

func (c *claim) join(call loop.Call) (group *callGroup, first bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if first = c.open == nil; first {
		c.open = &callGroup{done: make(chan struct{})}
	}
	c.open.calls = append(c.open.calls, call)
	return c.open, first
}

func (c *claim) seal(group *callGroup) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open == group {
		c.open = nil
	}
}

func (c *claim) insert(tx *db.Tx, e entry) (inserted bool, err error) {
	e.Epoch, e.seq = c.epoch, c.seq+1
	return c.service.insert(tx, c.run, e)
}

// commit repeats a write until it has inserted its entry, or the claim has ended.
// What has happened must be recorded even as the process stops.
func (c *claim) commit(ctx context.Context, write func(*db.Tx) (inserted bool, err error)) error {
	ctx = context.WithoutCancel(ctx)
	c.writing.Lock()
	defer c.writing.Unlock()
	for {
		var inserted bool
		err := c.service.DB.WriteShared(ctx, func(tx *db.Tx) (err error) {
			inserted, err = write(tx)
			return err
		})
		if err != nil {
			return err
		}
		if inserted {
			c.seq++
			return nil
		}
		if inserted, err = c.catchUp(ctx); inserted || err != nil {
			return err
		}
	}
}

// catchUp passes over the entries that have taken the claim's next seq. They may
// be people's answers, or its own, from a commit whose reply was lost.
func (c *claim) catchUp(ctx context.Context) (foundOwn bool, err error) {
	entries, err := entriesAfter(c.service.DB.Read(ctx), c.run.ID, c.seq)
	for _, e := range entries {
		if e.Epoch == c.epoch {
			foundOwn = true
			c.service.announce(c.run.ID, e)
		} else if e.Status != "" {
			return false, errFenced
		}
		c.seq = e.seq
	}
	return foundOwn, err
}

// Draft implements loop.Journal.
func (c *claim) Draft() func(llm.Delta) { return c.feed.beginDraft(len(c.run.turns)) }

// Progress implements loop.Journal.
func (c *claim) Progress(callID string, progress tool.Progress) { c.feed.report(callID, progress) }

// park leaves the run waiting, unless a person has answered a call that the loop
// still takes for open. Then the claim has the state to go on from.
func (c *claim) park(ctx context.Context) (parked bool, err error) {
	err = c.withState(ctx, func(tx *db.Tx, run *state) error {
		if parked = !loop.CanGoOn(run.openRound()); !parked {
			c.run, c.seq = run, run.seq
			return nil
		}
		return c.service.append(tx, run, entry{Status: Waiting})
	})
	return parked, err
}

// release ends the claim with an entry that gives the run another status.
func (c *claim) release(ctx context.Context, e entry) error {
	if e.Status.ended() {
		c.service.Platform.Release(c.run.ID)
	}
	return c.withState(ctx, func(tx *db.Tx, run *state) error { return c.service.append(tx, run, e) })
}

// withState is Service.withState for as long as the claim holds.
func (c *claim) withState(ctx context.Context, apply func(*db.Tx, *state) error) error {
	ctx = context.WithoutCancel(ctx)
	return db.Persist(ctx, func() error {
		return c.service.withState(ctx, c.run.scope, c.run.ID, func(tx *db.Tx, run *state) error {
			if run.Status != Running || run.epoch != c.epoch {
				return errFenced
			}
			return apply(tx, run)
		})
	})
}
