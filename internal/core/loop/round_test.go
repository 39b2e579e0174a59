package loop_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// inOrder makes the tool "it", whose calls take 20 of their 30 seconds.
func inOrder(policy tool.Policy) *tool.Tool {
	it := newTool("it", policy, func(ctx context.Context, _ tool.Call, _ int) (tool.Result, error) {
		time.Sleep(20 * time.Second)
		return tool.Result{}, ctx.Err()
	})
	it.InOrder = true
	return it
}

func sentArguments(t *tool.Tool) []string {
	return each(attempts(t), func(a attempt) string { return string(a.Arguments) })
}

func followed(t *tool.Tool) []string {
	return each(attempts(t), func(a attempt) string { return a.Follows })
}

func TestInOrderCallsTakeTurnsBesideOtherTools(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		it, other := inOrder(read), newTool("other", read, nil)
		r := newRig(t, tools(it, other), asks(`it {"n":1}`, `it {"n":"x"}`, `it {"n":2}`, "other"), asks(`it {"n":3}`, "other"))
		start := time.Now()
		r.AdmitCall = func(context.Context, *tool.Tool) (func(), error) {
			admitted := time.Now()
			return func() {
				if held := time.Since(admitted); held > 20*time.Second {
					t.Errorf("a slot was held for %v", held)
				}
			}, nil
		}
		r.runUntil(loop.StopAnswer)

		r.wantStatuses(loop.OK, loop.Invalid, loop.OK, loop.OK, loop.OK, loop.OK)
		second := func(a attempt) float64 { return a.at.Sub(start).Seconds() }
		wantEqual(t, "order", sentArguments(it), `{"n":1}`, `{"n":2}`, `{"n":3}`)
		wantEqual(t, "starts", each(attempts(it), second), 0, 20, 40)
		wantEqual(t, "the other tool's starts", each(attempts(other), second), 0, 40)
		wantEqual(t, "follows", followed(it), "", r.calls()[0].ID, r.calls()[2].ID)
		wantEqual(t, "the other tool's follows", followed(other), "", "")
	})
}

func TestInOrderCallWaitsForAnEarlierOneThatIsHeld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		it := inOrder(guarded)
		r := newRig(t, tools(it), asks(`it {"n":1}`, `it {"n":2}`, `it {"n":3}`))
		r.runUntil(waiting)
		r.decide(2, approve)
		if loop.CanContinue(r.calls()) {
			t.Error("the round can go on with its last call alone")
		}
		r.runUntil(waiting)
		r.decide(0, approve)
		if !loop.CanContinue(r.calls()) {
			t.Error("the round cannot go on with its first call")
		}
		r.runUntil(waiting)
		r.wantStatuses(loop.OK, loop.NeedsApproval, loop.Pending)

		r.decide(1, func(call *loop.Call) error { return call.Respond("typed", false, r.Limits) })
		r.runUntil(loop.StopAnswer)
		wantEqual(t, "order", sentArguments(it), `{"n":1}`, `{"n":3}`)
		wantEqual(t, "follows", followed(it), "", r.calls()[0].ID)
	})
}

func TestInOrderCallsResumeAfterACrash(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		it := inOrder(read)
		r := newRig(t, tools(it), asks(`it {"n":1}`, `it {"n":2}`, `it {"n":3}`))
		r.journal.killAt = 3 // the input, the turn and one result
		if _, err := r.resume(t.Context()); !errors.Is(err, errKilled) {
			t.Fatal(err)
		}
		r.journal.killAt = 0
		r.runUntil(loop.StopAnswer)
		first, second := r.calls()[0].ID, r.calls()[1].ID
		wantEqual(t, "order", sentArguments(it), `{"n":1}`, `{"n":2}`, `{"n":2}`, `{"n":3}`)
		wantEqual(t, "follows", followed(it), "", first, first, second)
	})
}

func TestReservationComesBeforeTheSlotAndTheTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var steps []string
		hold := func(what string) func() {
			steps = append(steps, "take "+what)
			return func() { steps = append(steps, "free "+what) }
		}
		it := inOrder(read)
		it.Reserve = func(context.Context) (func(), error) {
			time.Sleep(time.Hour)
			return hold("own"), nil
		}
		r := newRig(t, tools(it), asks("it"))
		r.AdmitCall = func(context.Context, *tool.Tool) (func(), error) { return hold("shared"), nil }
		r.runUntil(loop.StopAnswer)
		r.wantStatuses(loop.OK)
		wantEqual(t, "steps", steps, "take own", "take shared", "free shared", "free own")
	})
}
