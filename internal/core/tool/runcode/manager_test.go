package runcode_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

const (
	idle      = 15 * time.Minute
	restarted = "[note]\nThe interpreter was restarted before this call. The variables, imports and files of earlier calls are gone.\n"
)

// A counting sandbox has interpreters that take a duration for code, sleep for
// it, and answer with the number of calls that they have had.
type counting struct {
	live    atomic.Int32
	refusal error // of Start and Run
}

func (*counting) Facts() runcode.Facts { return runcode.Facts{Limits: runcode.DefaultLimits()} }

func (s *counting) Start(context.Context) (runcode.Interpreter, error) {
	if s.refusal != nil {
		return nil, s.refusal
	}
	s.live.Add(1)
	return &counter{sandbox: s}, nil
}

type counter struct {
	sandbox *counting
	calls   int
}

func (c *counter) Run(ctx context.Context, request runcode.Request) (runcode.Output, error) {
	if c.sandbox.refusal != nil {
		return runcode.Output{}, c.sandbox.refusal
	}
	c.calls++
	duration, _ := time.ParseDuration(request.Code)
	select {
	case <-time.After(duration):
		return runcode.Output{Value: strconv.Itoa(c.calls)}, nil
	case <-ctx.Done():
		return runcode.Output{}, context.Cause(ctx)
	}
}

func (c *counter) Close() error {
	c.sandbox.live.Add(-1)
	return nil
}

// A managerFixture is a Manager of counters, on a fake clock.
type managerFixture struct {
	*runcode.Manager
	counting
	t *testing.T
}

func withManager(t *testing.T, slots int, test func(*testing.T, *managerFixture)) {
	synctest.Test(t, func(t *testing.T) {
		r := &managerFixture{Manager: runcode.NewManager(slots, idle), t: t}
		defer r.wantLive(0)
		defer r.Close()
		test(t, r)
	})
}

func (r *managerFixture) run(priority pool.Priority) *runcodetest.Run {
	run := runcodetest.NewRun(r.t, r.Manager, r)
	run.Priority = priority
	run.Use(r.Manager, r)
	return run
}

func (r *managerFixture) wantLive(want int32) {
	r.t.Helper()
	synctest.Wait()
	if got := r.live.Load(); got != want {
		r.t.Errorf("%d interpreters are alive, want %d", got, want)
	}
}

func timed(f func()) time.Duration {
	start := time.Now()
	f()
	return time.Since(start)
}

func TestInterpreterLivesFromFirstCallToIdleTime(t *testing.T) {
	withManager(t, 1, func(_ *testing.T, r *managerFixture) {
		run := r.run(pool.Interactive)
		r.wantLive(0)
		run.Want("", "[value]\n1")
		r.Park(run.ID)
		time.Sleep(idle - time.Second)
		run.Want("59s", "[value]\n2")
		time.Sleep(idle - time.Second)
		r.wantLive(1)
		time.Sleep(time.Second)
		r.wantLive(0)
		run.Want("", restarted+"[value]\n1")
		run.Want("", "[value]\n2")
	})
}

func TestRunThatMovesBetweenProcessesNeverMeetsOldState(t *testing.T) {
	withManager(t, 1, func(_ *testing.T, r *managerFixture) {
		other := runcode.NewManager(1, idle)
		defer other.Close()
		run := r.run(pool.Interactive)
		run.Want("", "[value]\n1")
		run.Use(other, r)
		run.Want("", restarted+"[value]\n1")
		run.Use(r.Manager, r)
		run.Want("", restarted+"[value]\n1")
		run.Use(r.Manager, r)
		run.Want("", "[value]\n2")
	})
}

func TestRefusalLosesNeitherStateNorTheNewsOfItsLoss(t *testing.T) {
	withManager(t, 1, func(t *testing.T, r *managerFixture) {
		run, busy := r.run(pool.Interactive), &tool.Failure{Kind: tool.NotTaken, Message: "busy"}
		refusedOnce := func(call tool.Call, want string) {
			t.Helper()
			call.Arguments, r.refusal = []byte(`{"code":""}`), busy
			if _, err := run.Tool.Backend.Call(t.Context(), call); !errors.Is(err, busy) {
				t.Errorf("got %v", err)
			}
			r.refusal = nil
			if got, err := run.Tool.Backend.Call(t.Context(), call); got.Text != want || err != nil {
				t.Errorf("got %q and %v, want %q", got.Text, err, want)
			}
		}
		refusedOnce(tool.Call{ID: "b", Follows: "a"}, restarted+"[value]\n1")
		refusedOnce(tool.Call{ID: "c", Follows: "b"}, "[value]\n2")
	})
}

func TestWaitForASlotIsNotPartOfTheTimeout(t *testing.T) {
	withManager(t, 1, func(t *testing.T, r *managerFixture) {
		first, second := r.run(pool.Interactive), r.run(pool.Interactive)
		first.OK("")
		time.AfterFunc(10*time.Minute, func() { r.Release(first.ID) })
		if took := timed(func() { second.Want("59s", "[value]\n1") }); took != 10*time.Minute+59*time.Second {
			t.Errorf("took %v", took)
		}
		second.Fails("61s", "time limit of 60 s")

		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if _, err := first.Tool.Reserve(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}

func TestLongestParkedRunGivesUpItsSlot(t *testing.T) {
	withManager(t, 3, func(t *testing.T, r *managerFixture) {
		working, older, newer := r.run(pool.Interactive), r.run(pool.Interactive), r.run(pool.Interactive)
		for _, run := range []*runcodetest.Run{working, older, newer} {
			run.OK("1s")
		}
		r.Park(older.ID)
		r.Park(newer.ID)
		if took := timed(func() { r.run(pool.Interactive).OK("") }); took != time.Second {
			t.Errorf("took %v", took)
		}
		working.Want("", "[value]\n2")
		newer.Want("", "[value]\n2")
		r.Release(working.ID)
		older.Want("", restarted+"[value]\n1")
	})
}

func TestBatchLeavesPeopleTheirSlots(t *testing.T) {
	withManager(t, 2, func(t *testing.T, r *managerFixture) {
		r.run(pool.Batch).OK("")
		go r.run(pool.Batch).Call(t.Context(), "") //nolint:errcheck // it waits until the test ends
		r.wantLive(1)
		person := r.run(pool.Interactive)
		if took := timed(func() { person.OK("") }); took != 0 {
			t.Errorf("took %v", took)
		}
		r.Park(person.ID)
		time.Sleep(time.Minute)
		person.Want("", "[value]\n2")
	})
}

func TestReleaseAndCloseStopCallsInFlight(t *testing.T) {
	withManager(t, 1, func(t *testing.T, r *managerFixture) {
		run := r.run(pool.Interactive)
		time.AfterFunc(time.Second, func() { r.Release(run.ID) })
		run.Fails("1m", "the run has ended")
		r.wantLive(0)

		var waiter sync.WaitGroup
		waiter.Go(func() {
			time.Sleep(time.Second)
			if _, err := r.run(pool.Interactive).Call(t.Context(), ""); err == nil || err.Error() != "the process is stopping" {
				t.Errorf("got %v", err)
			}
		})
		time.AfterFunc(5*time.Second, r.Close)
		run.Fails("1m", "the run has ended")
		waiter.Wait()
		run.Fails("", "the process is stopping")
	})
}

// Whatever runs do, the bound holds, and a result has the note just if its
// interpreter is not that of the call before.
func TestStateIsNeverLostInSilence(t *testing.T) {
	const slots = 4
	withManager(t, slots, func(t *testing.T, r *managerFixture) {
		var runs sync.WaitGroup
		for seed := range uint64(50) {
			runs.Go(func() {
				random := rand.New(rand.NewPCG(seed, 0))
				run := r.run([]pool.Priority{pool.Interactive, pool.Batch}[seed%2])
				defer r.Release(run.ID)
				for call, count := 0, 0; call < 8; call++ {
					result, err := run.Call(t.Context(), fmt.Sprint(random.IntN(50), "s"))
					text, told := strings.CutPrefix(result.Text, restarted)
					count++
					if told {
						count = 1
					}
					toldWithoutLoss := told && call == 0
					if text != fmt.Sprint("[value]\n", count) || err != nil || toldWithoutLoss || r.live.Load() > slots {
						t.Errorf("call %d of run %d gave %q and %v, with %d alive", call, seed, result.Text, err, r.live.Load())
					}
					if random.IntN(2) == 0 {
						r.Park(run.ID)
					}
					time.Sleep(time.Duration(random.IntN(20)) * time.Minute)
				}
			})
		}
		runs.Wait()
	})
}

// A slowHost takes an hour over each call.
type slowHost struct{}

func (slowHost) Call(context.Context, tool.ProgramBatch) ([]tool.ProgramAnswer, error) {
	time.Sleep(time.Hour)
	return []tool.ProgramAnswer{{Status: "ok"}}, nil
}

func (slowHost) CaughtUp() bool { return true }

// A caller is an interpreter whose program works for 25 seconds before each of its calls, for ever.
type caller struct{ *counting }

func (c caller) Start(context.Context) (runcode.Interpreter, error) { return c, nil }

func (caller) Close() error { return nil }

func (caller) Run(ctx context.Context, _ runcode.Request) (runcode.Output, error) {
	select {
	case <-time.After(25 * time.Second):
		return runcode.Output{Calls: []tool.ProgramCall{{Name: "slow"}}, BusySeconds: 25}, nil
	case <-ctx.Done():
		return runcode.Output{}, context.Cause(ctx)
	}
}

func TestTimeInCallsIsNotTheProgramsOwn(t *testing.T) {
	withManager(t, 1, func(t *testing.T, r *managerFixture) {
		backend := r.Backend(caller{&r.counting}, runcode.Run{ID: "run"})
		program := &tool.Program{Host: slowHost{}, ShownBytes: 1000}
		var err error
		took := timed(func() {
			_, err = backend.Call(t.Context(), tool.Call{ID: "a", Arguments: []byte(`{}`), Program: program})
		})
		if took.Truncate(time.Second) != 2*time.Hour+time.Minute || !strings.Contains(err.Error(), "time limit of 60 s") || program.Ending != tool.Stopped {
			t.Errorf("it ended as %q after %v: %v", program.Ending, took, err)
		}
	})
}
