// Package pool owns the limits on how much work goes on at once, and how often.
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

// A Pool admits work in order of arrival. A nil Pool admits everything.
type Pool struct {
	slots      *semaphore
	batchSlots *semaphore // fewer than slots; the difference is reserved
	pace       func(context.Context) error
	batchLine  *semaphore // held by the one batch attempt that waits for pace
}

// A Ledger keeps quotas, by name, for several processes.
type Ledger interface {
	// Take waits for one of size slots.
	Take(ctx context.Context, name string, size int) (release func(), err error)
	// Book reserves the next start, of one every interval and at most burst
	// together, and returns how long it is until then.
	Book(ctx context.Context, name string, interval time.Duration, burst int) (time.Duration, error)
}

// New returns a pool that admits size attempts at once and perMinute a minute,
// no more than a second's share together. Zero means no limit. An eighth of the
// slots, and at least one if there are two, is kept for interactive work.
func New(size, perMinute int) *Pool { return NewShared(nil, "", size, perMinute) }

// NewShared is New for limits that hold for all pools of that name in the ledger.
func NewShared(ledger Ledger, name string, size, perMinute int) *Pool {
	p := &Pool{}
	if perMinute > 0 {
		p.pace = pacer(ledger, name, time.Minute/time.Duration(perMinute), max(1, perMinute/60))
		p.batchLine = newSemaphore(nil, "", 1)
	}
	if size > 0 {
		p.slots = newSemaphore(ledger, name, size)
		p.batchSlots = newSemaphore(ledger, name+" "+string(Batch), batchShare(size))
	}
	return p
}

// batchShare returns how many of a pool's slots batch work may take.
func batchShare(size int) int { return max(1, size-max(1, size/8)) }

func pacer(ledger Ledger, name string, interval time.Duration, burst int) func(context.Context) error {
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

// Acquire waits for a slot in p. Unless it fails, the caller calls release once.
func Acquire(ctx context.Context, priority Priority, p *Pool) (release func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	h := &holding{}
	if err := p.acquire(ctx, priority, h); err != nil {
		h.release()
		return nil, err
	}
	return h.release, nil
}

// acquire adds what it takes to h, also when it fails.
func (p *Pool) acquire(ctx context.Context, priority Priority, h *holding) error {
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
	return p.keepPace(ctx, priority)
}

// keepPace waits for the next permitted start. Batch work books one start at a
// time, so that it never forms a line in front of a person.
func (p *Pool) keepPace(ctx context.Context, priority Priority) error {
	if p.pace == nil {
		return nil
	}
	if priority == Batch {
		var line holding
		if err := line.take(ctx, p.batchLine); err != nil {
			return err
		}
		defer line.release()
	}
	return p.pace(ctx)
}
