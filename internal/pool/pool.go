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
	slots      semaphore
	batchSlots semaphore // fewer than slots; the difference is reserved
	pace       *rate.Limiter
	batchLine  semaphore // held by the one batch attempt that waits for pace
}

// New returns a pool that admits size attempts at once and perMinute a minute,
// no more than a second's share together. Zero means no limit. An eighth of the
// slots, and at least one if there are two, is kept for interactive work.
func New(size, perMinute int) *Pool {
	p := &Pool{}
	if perMinute > 0 {
		perSecond := max(1, perMinute/60)
		p.pace = rate.NewLimiter(rate.Every(time.Minute/time.Duration(perMinute)), perSecond)
		p.batchLine = make(semaphore, 1)
	}
	if size > 0 {
		p.slots = make(semaphore, size)
		p.batchSlots = make(semaphore, max(1, size-max(1, size/8)))
	}
	return p
}

// Acquire takes a slot in each pool in turn, so that work which waits for its
// own quota holds nothing of the shared pool that follows it. Unless it fails,
// the caller calls release once.
func Acquire(ctx context.Context, priority Priority, pools ...*Pool) (release func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var held []semaphore
	release = func() {
		for _, s := range held {
			<-s
		}
	}
	for _, p := range pools {
		if held, err = p.acquire(ctx, priority, held); err != nil {
			release()
			return nil, err
		}
	}
	return release, nil
}

// acquire appends what it takes to held, also when it fails.
func (p *Pool) acquire(ctx context.Context, priority Priority, held []semaphore) (_ []semaphore, err error) {
	if p == nil {
		return held, nil
	}
	if priority == Batch {
		if held, err = p.batchSlots.acquire(ctx, held); err != nil {
			return held, err
		}
	}
	if held, err = p.slots.acquire(ctx, held); err != nil {
		return held, err
	}
	return held, p.keepPace(ctx, priority)
}

// keepPace waits for the next permitted start. Batch work books one start at a
// time, so that it never forms a line in front of a person.
func (p *Pool) keepPace(ctx context.Context, priority Priority) error {
	if p.pace == nil {
		return nil
	}
	if priority == Interactive {
		return p.pace.Wait(ctx)
	}
	if _, err := p.batchLine.acquire(ctx, nil); err != nil {
		return err
	}
	defer func() { <-p.batchLine }()
	return p.pace.Wait(ctx)
}

// A semaphore has a slot for each unit of its capacity. A nil one has no limit.
type semaphore chan struct{}

func (s semaphore) acquire(ctx context.Context, held []semaphore) ([]semaphore, error) {
	if s == nil {
		return held, nil
	}
	select {
	case s <- struct{}{}:
		return append(held, s), nil
	case <-ctx.Done():
		return held, ctx.Err()
	}
}
