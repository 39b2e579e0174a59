package pool_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
)

// A claim is an attempt that has asked for its slots.
type claim struct {
	admitted chan struct{}
	at       time.Time
	release  func()
}

// ask lines up n attempts, in order. Those still waiting give up when ctx ends.
func ask(ctx context.Context, n int, priority pool.Priority, p *pool.Pool) []*claim {
	return lineUp(n, func() (func(), error) { return pool.Acquire(ctx, priority, p) })
}

func lineUp(n int, acquire func() (release func(), err error)) []*claim {
	claims := make([]*claim, n)
	for i := range claims {
		c := &claim{admitted: make(chan struct{})}
		claims[i] = c
		go func() {
			if release, err := acquire(); err == nil {
				c.at, c.release = time.Now(), release
				close(c.admitted)
			}
		}()
		synctest.Wait()
	}
	return claims
}

// wantAdmitted checks that the first n claims have been admitted, and no others.
func wantAdmitted(t *testing.T, claims []*claim, n int) {
	t.Helper()
	synctest.Wait()
	for i, c := range claims {
		admitted := false
		select {
		case <-c.admitted:
			admitted = true
		default:
		}
		if admitted != (i < n) {
			t.Fatalf("claim %d: admitted = %v, want only the first %d", i, admitted, n)
		}
	}
}

func TestSlotsGoInOrderOfArrival(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		claims := ask(t.Context(), 6, pool.Interactive, pool.New(3, 0))
		for i := range 3 {
			wantAdmitted(t, claims, 3+i)
			claims[i].release()
		}
		wantAdmitted(t, claims, 6)
	})
}

func TestNoLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		wantAdmitted(t, ask(t.Context(), 100, pool.Batch, nil), 100)
		wantAdmitted(t, ask(t.Context(), 100, pool.Batch, pool.New(0, 0)), 100)
	})
}

func TestBatchLeavesSlotsForPeople(t *testing.T) {
	for size, reserved := range map[int]int{1: 0, 2: 1, 15: 1, 64: 8} {
		synctest.Test(t, func(t *testing.T) {
			p := pool.New(size, 0)
			wantAdmitted(t, ask(t.Context(), 100, pool.Batch, p), size-reserved)
			wantAdmitted(t, ask(t.Context(), 100, pool.Interactive, p), reserved)
		})
	}
}

func TestCancelledWorkIsNeverAdmitted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for range 50 { // a select between a free slot and a done context would choose at random
		if _, err := pool.Acquire(ctx, pool.Interactive, pool.New(1, 0)); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
	}
}

func TestPace(t *testing.T) {
	for perMinute, want := range map[int][]float64{30: {0, 2, 4, 6}, 120: {0, 0, 0.5, 1}} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			var got []float64
			for _, c := range ask(t.Context(), 4, pool.Batch, pool.New(0, perMinute)) {
				<-c.admitted
				got = append(got, c.at.Sub(start).Seconds())
			}
			if !slices.Equal(got, want) {
				t.Errorf("%d a minute began at %v seconds, want %v", perMinute, got, want)
			}
		})
	}
}

func TestPersonDoesNotWaitForThePaceOfAWholeBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, start := pool.New(0, 60), time.Now()
		ask(t.Context(), 100, pool.Batch, p)
		person := ask(t.Context(), 1, pool.Interactive, p)[0]
		<-person.admitted
		if waited := person.at.Sub(start); waited != 2*time.Second {
			t.Errorf("waited %v, want the one start that the batch had booked and then its own", waited)
		}
	})
}
