// Package pool owns the limits on how much work goes on at once, and how often it may start.
//
// A Pool is the quota of one provider or endpoint: a number of slots, and a rate. With a Ledger, it holds
// for all the processes of an install. A Fair pool is one process's slots for all destinations together,
// shared out so that a destination that hangs cannot take them all. An attempt acquires its quota first,
// and then a slot of the Fair pool. Both keep some room for work that a person is waiting for.
package pool

import (
	"context"
	"time"

	"golang.org/x/time/rate"
)

// A Priority says whether a person is waiting for the work.
type Priority string

// The priorities. Batch work never takes a pool's last slots.
const (
	Interactive Priority = "interactive"
	Batch       Priority = "batch"
)

// A Pool admits work in order of arrival. It is safe for concurrent use. A nil Pool admits everything.
type Pool struct {
	// These are nil if the number of attempts at once is not limited.
	slots      *semaphore
	batchSlots *semaphore // fewer than slots; the difference is kept for interactive work

	// These are nil if the rate is not limited.
	wait      func(context.Context) error // returns when the rate allows another start
	batchTurn *semaphore                  // held by the one batch attempt that may be in wait
}

// A Ledger keeps quotas, by name, where all the processes of an install see them.
type Ledger interface {
	// Take waits for one of the quota's size slots. Unless it fails, the caller calls release once.
	Take(ctx context.Context, name string, size int) (release func(), err error)
	// Book reserves the next start of a quota that allows one every interval, and at most burst
	// together. It returns how long the caller must wait for that start.
	Book(ctx context.Context, name string, interval time.Duration, burst int) (time.Duration, error)
}

// New returns a pool that admits size attempts at once and perMinute a minute,
// no more than a second's share together. Zero means no limit. An eighth of the
// slots, and at least one if there are two, is kept for interactive work.
func New(size, perMinute int) *Pool { return NewShared(nil, "", size, perMinute) }

// NewShared is like New, but the limits hold for all the pools of that name in the ledger together. With a
// nil ledger they hold for this pool alone.
func NewShared(ledger Ledger, name string, size, perMinute int) *Pool {
	p := &Pool{}
	if perMinute > 0 {
		p.wait = rateLimiter(ledger, name, time.Minute/time.Duration(perMinute), max(1, perMinute/60))
		p.batchTurn = newSemaphore(nil, "", 1)
	}
	if size > 0 {
		p.slots = newSemaphore(ledger, name, size)
		p.batchSlots = newSemaphore(ledger, name+" "+string(Batch), batchShare(size))
	}
	return p
}

// batchShare returns how many of a pool's slots batch work may take.
func batchShare(size int) int { return max(1, size-max(1, size/8)) }

// rateLimiter returns a function that waits until the rate allows another start, or ctx ends.
func rateLimiter(ledger Ledger, name string, interval time.Duration, burst int) func(context.Context) error {
	if ledger == nil {
		return rate.NewLimiter(rate.Every(interval), burst).Wait
	}
	return func(ctx context.Context) error {
		wait, err := ledger.Book(ctx, name, interval, burst)
		if err != nil {
			return err
		}
		select {
		case <-time.After(wait):
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Acquire waits for a slot in p and for its rate. It fails if ctx ends or the ledger fails, and then holds
// nothing. Otherwise the caller calls release once, when the attempt is over.
func Acquire(ctx context.Context, priority Priority, p *Pool) (release func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	h := &heldSlots{}
	if err := p.acquire(ctx, priority, h); err != nil {
		h.release()
		return nil, err
	}
	return h.release, nil
}

// acquire adds each slot that it takes to h, so that the caller can give them back even if it fails.
func (p *Pool) acquire(ctx context.Context, priority Priority, h *heldSlots) error {
	if p == nil {
		return nil
	}
	if priority == Batch {
		if err := h.take(ctx, p.batchSlots); err != nil {
			return err
		}
	}
	if err := h.take(ctx, p.slots); err != nil {
		return err
	}
	return p.waitForRate(ctx, priority)
}

// waitForRate waits for the next start that the rate allows. Batch work books one start at a time, so that
// interactive work never has more than one batch attempt ahead of it.
func (p *Pool) waitForRate(ctx context.Context, priority Priority) error {
	if p.wait == nil {
		return nil
	}
	if priority == Batch {
		var turn heldSlots
		if err := turn.take(ctx, p.batchTurn); err != nil {
			return err
		}
		defer turn.release()
	}
	return p.wait(ctx)
}
