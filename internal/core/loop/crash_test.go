package loop_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// crashAfter runs until the journal has taken n more entries and refuses the next.
func (r *rig) crashAfter(n int) {
	r.t.Helper()
	r.journal.killAt = len(r.journal.entries) + n
	if _, err := r.resume(r.t.Context()); !errors.Is(err, errKilled) {
		r.t.Fatalf("Run gave %v, want the journal's error", err)
	}
	r.journal.killAt = 0
}

func TestResumeAfterACrash(t *testing.T) {
	for name, test := range map[string]struct {
		policy      tool.Policy
		committed   int // entries, before the crash
		sentBefore  int
		sent, turns int // in all
		lastStatus  loop.Status
	}{
		"turn in flight":               {read, 0, 0, 1, 3, loop.OK},
		"read in flight":               {read, 1, 1, 2, 2, loop.OK},
		"read finished":                {read, 2, 1, 1, 3, loop.OK},
		"write not started":            {write, 1, 0, 1, 2, loop.OK},
		"write in flight":              {write, 2, 1, 1, 1, loop.OutcomeUnknown},
		"write with retries in flight": {retried, 2, 1, 1, 1, loop.OutcomeUnknown},
		"idempotent write in flight":   {idempotent, 2, 1, 2, 2, loop.OK},
		"write finished":               {write, 3, 1, 1, 3, loop.OK},
	} {
		t.Run(name, func(t *testing.T) {
			it := newTool("it", test.policy, nil)
			r := newRig(t, tools(it), asks("it"))
			r.crashAfter(test.committed)
			if got := len(attempts(it)); got != test.sentBefore {
				t.Errorf("sent %d times before the crash, want %d", got, test.sentBefore)
			}
			for range 2 { // a run that has stopped stays as it is
				if _, err := r.resume(t.Context()); err != nil {
					t.Fatal(err)
				}
			}
			r.wantStatuses(test.lastStatus)
			wantEqual(t, "keys", each(attempts(it), func(a attempt) string { return a.ID }), slices.Repeat([]string{r.calls()[0].ID}, test.sent)...)
			if got := len(r.model.requests); got != test.turns {
				t.Errorf("asked the model %d times, want %d", got, test.turns)
			}
		})
	}
}

func TestPersonSettlesAnUnknownOutcome(t *testing.T) {
	limits := loop.Limits{MaxResultBytes: 1024}
	for want, test := range map[string]struct {
		action func(*loop.Call) error
		sent   int
	}{
		"{}":                               {approve, 2},
		"it went through":                  {func(c *loop.Call) error { return c.Respond("it went through", false, limits) }, 1},
		"may or may not have taken effect": {func(c *loop.Call) error { return c.Deny("", limits) }, 1},
	} {
		pay := newTool("pay", write, nil)
		r := newRig(t, tools(pay), asks("pay"))
		r.crashAfter(2)
		r.runUntil(waiting)
		r.decide(0, test.action)
		r.runUntil(loop.StopAnswer)
		if got := r.results()[0].Text(); !strings.Contains(got, want) || len(attempts(pay)) != test.sent {
			t.Errorf("the model read %q after %d attempts, want %q after %d", got, len(attempts(pay)), want, test.sent)
		}
	}
}

func TestWriteBetweenAttemptsIsNotInFlight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, tools(newTool("pay", write, failing(&tool.Failure{Kind: tool.NotTaken}))), asks("pay"))
		r.crashAfter(3)
		r.runUntil(loop.StopAnswer)
		if call := r.calls()[0]; call.Status != loop.OK || call.Attempts != 2 {
			t.Errorf("got %+v", call)
		}
	})
}

func (r *rig) shutDownSoon() {
	r.t.Helper()
	const d = time.Millisecond
	ctx, cancel := context.WithTimeout(r.t.Context(), d)
	defer cancel()
	start := time.Now()
	_, err := r.resume(ctx)
	if _, blamed := errors.AsType[*loop.ModelError](err); blamed || !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != d {
		r.t.Errorf("Run gave %v after %v, want the context's error after %v", err, time.Since(start), d)
	}
}

func TestShutdownIsNobodysFailure(t *testing.T) {
	bubble(t, "in a round", func(t *testing.T) {
		justInTime := func(ctx context.Context, _ tool.Call, _ int) (tool.Result, error) {
			<-ctx.Done()
			return tool.Result{Text: "paid"}, nil
		}
		r := newRig(t, tools(
			newTool("hang", read, hanging),
			newTool("wait", read, failing(&tool.Failure{Kind: tool.Faulted})),
			newTool("pay", write, justInTime),
		), asks("hang", "wait", "pay"))
		r.shutDownSoon()
		r.wantStatuses(loop.Running, loop.Pending, loop.OK)
	})
	bubble(t, "in a turn", func(t *testing.T) {
		r := newRig(t, nil)
		r.Model = silent{}
		r.shutDownSoon()
	})
	bubble(t, "between attempts at a turn", func(t *testing.T) {
		r := newRig(t, nil)
		r.model.faults = []error{&llm.Error{Kind: llm.Outage}}
		r.shutDownSoon()
	})
}
