package loop_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

func TestAnIdempotentWriteOfUnknownEffectSaysSoAndKeepsItsKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unsent := &tool.Failure{Kind: tool.NotTaken, Message: "refused"}
		pay := newTool("pay", idempotent, failing(&tool.Failure{Kind: tool.Unanswered}, unsent, unsent))
		r := newRig(t, tools(pay), asks("pay"), asks("pay"), asks("pay"))
		r.runUntil(loop.StopAnswer)

		r.wantStatuses(loop.Failed, loop.OK, loop.OK)
		if told := r.results()[0].Text(); !strings.Contains(told, "may have taken effect") {
			t.Errorf("the model was told %q", told)
		}
		first, third := r.calls()[0].ID, r.calls()[2].ID
		wantEqual(t, "keys", each(attempts(pay), func(a attempt) string { return a.ID }), first, first, first, first, third)
	})
}

func TestASecondTryThatNeverLeavesSettlesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		failures := append([]*tool.Failure{{Kind: tool.Unanswered}}, slices.Repeat([]*tool.Failure{{Kind: tool.NotTaken}}, 2)...)
		r := newRig(t, tools(newTool("pay", write, failing(failures...))), asks("pay"))
		r.runUntil(waiting)
		r.decide(0, approve)
		r.runUntil(waiting)
		r.wantStatuses(loop.OutcomeUnknown)
	})
}

func TestCancellingBetweenAttemptsLeavesTheOutcomeUnknown(t *testing.T) {
	for kind, want := range map[tool.FailureKind]loop.Status{tool.Unanswered: loop.OutcomeUnknown, tool.NotTaken: loop.Denied} {
		synctest.Test(t, func(t *testing.T) {
			r := newRig(t, tools(newTool("pay", idempotent, failing(&tool.Failure{Kind: kind, Message: "no luck"}))), asks("pay"))
			r.shutDownSoon()
			if call := r.calls()[0]; !call.Cancel() || call.Status != want {
				t.Errorf("got %+v, want %s", call, want)
			}
		})
	}
}
