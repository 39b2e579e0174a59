package pool_test

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
)

// askFair is ask for a destination that is written service/name.
func askFair(ctx context.Context, n int, priority pool.Priority, f *pool.Fair, to string, quota *pool.Pool) []*claim {
	service, name, _ := strings.Cut(to, "/")
	return lineUp(n, func() (func(), error) {
		return f.Acquire(ctx, priority, pool.Destination{Service: service, Name: name}, quota)
	})
}

func TestNoDestinationFillsThePool(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := pool.NewFair(256, 4)
		for _, step := range []struct {
			to       string
			admitted int
		}{{"a/hangs", 192}, {"a/other", 32}, {"a/third", 1}, {"b/hangs", 23}, {"c/hangs", 1}, {"d/hangs", 1}, {"e/hangs", 1}} {
			wantAdmitted(t, askFair(t.Context(), 320, pool.Interactive, f, step.to, nil), step.admitted)
		}
	})
}

func TestManyToolsOfOneServiceLeaveRoomForAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := pool.NewFair(256, 4)
		var claims []*claim
		for i := range 40 {
			claims = append(claims, askFair(t.Context(), 8, pool.Interactive, f, "a/"+strconv.Itoa(i), nil)...)
		}
		admitted := 224 + 12 // and one call of each of the last tools
		if got := len(slices.DeleteFunc(claims, func(c *claim) bool { return c.release == nil })); got != admitted {
			t.Errorf("%d hold a slot, want %d", got, admitted)
		}
		wantAdmitted(t, askFair(t.Context(), 5, pool.Interactive, f, "b/x", nil), 5)
	})
}

func TestAFairPoolOfAnySizeAdmitsWork(t *testing.T) {
	for size, admitted := range map[int]int{1: 1, 2: 1, 4: 3, 16: 12} {
		synctest.Test(t, func(t *testing.T) {
			claims := askFair(t.Context(), 20, pool.Interactive, pool.NewFair(size, 4), "a/x", nil)
			for i := range 20 - admitted {
				wantAdmitted(t, claims, admitted+i)
				claims[i].release()
			}
			wantAdmitted(t, claims, 20)
		})
	}
}

func TestABatchThatHangsLeavesRoomForOtherBatchesAndForPeople(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := pool.NewFair(64, 4)
		wantAdmitted(t, askFair(t.Context(), 100, pool.Batch, f, "a/x", nil), 42)
		wantAdmitted(t, askFair(t.Context(), 100, pool.Batch, f, "b/x", nil), 10)
		wantAdmitted(t, askFair(t.Context(), 1, pool.Interactive, f, "a/x", nil), 1)
	})
}

func TestWaitForAQuotaHoldsNothingOfTheFairPool(t *testing.T) {
	for name, quota := range map[string][2]int{"concurrency": {1, 0}, "pace": {0, 1}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := pool.NewFair(5, 4)
				wantAdmitted(t, askFair(t.Context(), 10, pool.Interactive, f, "a/x", pool.New(quota[0], quota[1])), 1)
				wantAdmitted(t, askFair(t.Context(), 10, pool.Interactive, f, "b/x", nil), 3)
			})
		})
	}
}

func TestGivingUpReturnsWhatWasTaken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		quota, full := pool.New(3, 0), pool.NewFair(1, 4)
		first := askFair(t.Context(), 1, pool.Interactive, full, "a/x", nil)
		ctx, giveUp := context.WithCancel(t.Context())
		wantAdmitted(t, askFair(ctx, 5, pool.Batch, full, "b/x", quota), 0)
		giveUp()
		synctest.Wait()
		wantAdmitted(t, ask(t.Context(), 5, pool.Batch, quota), 2)
		first[0].release()
		wantAdmitted(t, askFair(t.Context(), 2, pool.Interactive, full, "c/x", nil), 1)
	})
}
