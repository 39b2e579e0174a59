package loop_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

func TestRunWaitsUntilNoCallIsOpen(t *testing.T) {
	get := newTool("get", read, nil)
	r := newRig(t, tools(askTool(), newTool("pay", guarded, nil), get), asks("ask", `pay {"n":1}`, "get"))
	r.runUntil(waiting)
	r.wantStatuses(loop.NeedsResponse, loop.NeedsApproval, loop.OK)

	r.decide(1, approve)
	r.runUntil(waiting)
	r.wantStatuses(loop.NeedsResponse, loop.OK, loop.OK)

	r.decide(0, func(c *loop.Call) error { return c.Respond("blue", false, r.Limits) })
	r.runUntil(loop.StopAnswer)
	wantEqual(t, "results", each(r.results(), llm.Message.Text), "blue", `{"n":1}`, "{}")
	if len(r.model.requests) != 2 || len(attempts(get)) != 1 {
		t.Errorf("%d turns and %d reads, want 2 and 1", len(r.model.requests), len(attempts(get)))
	}
}

func TestWhatTheModelReadsOfADecision(t *testing.T) {
	limits := loop.Limits{MaxResultBytes: 1024}
	for want, test := range map[string]struct {
		action func(*loop.Call) error
		status loop.Status
		sent   int
	}{
		`{"n":1}`: {func(c *loop.Call) error { return c.Approve(jsontext.Value(`{"n":1}`), schema()) }, loop.OK, 1},
		"[A person changed this call's arguments to {\"n\":2}]\n{\"n\":2}": {
			func(c *loop.Call) error { return c.Approve(jsontext.Value(`{"n":2}`), schema()) }, loop.OK, 1,
		},
		"Error: a person denied this call: not today": {func(c *loop.Call) error { return c.Deny("not today", limits) }, loop.Denied, 0},
		"typed":        {func(c *loop.Call) error { return c.Respond("typed", false, limits) }, loop.OK, 0},
		"Error: typed": {func(c *loop.Call) error { return c.Respond("typed", true, limits) }, loop.Failed, 0},
	} {
		get := newTool("get", read, nil)
		r := newRig(t, tools(get), asks(`get {"n":1}`))
		r.HoldCalls = true
		r.runUntil(waiting)
		r.decide(0, test.action)

		call := r.calls()[0]
		if err := test.action(&call); !fault.Is(err, fault.KindConflict) {
			t.Errorf("%s: a second answer gave %v, want a conflict", want, err)
		}
		r.runUntil(loop.StopAnswer)
		r.wantStatuses(test.status)
		if got := r.results()[0]; got.Text() != want || got.IsError != (test.status != loop.OK) || len(attempts(get)) != test.sent {
			t.Errorf("the model read %+v after %d attempts, want %q after %d", got, len(attempts(get)), want, test.sent)
		}
	}
}

func TestRefusedApprovalLeavesTheCallOpen(t *testing.T) {
	call := loop.Call{Status: loop.NeedsApproval, Arguments: "{}"}
	err := call.Approve(jsontext.Value(`{"n":"two"}`), schema())
	if !fault.Is(err, fault.KindInvalid) || !strings.Contains(err.Error(), "at /n") || call.Status != loop.NeedsApproval || call.Arguments != "{}" {
		t.Errorf("a bad edit gave %v and left %+v", err, call)
	}
	call.Status = loop.NeedsResponse
	if err := approve(&call); !fault.Is(err, fault.KindConflict) || call.Status != loop.NeedsResponse {
		t.Errorf("approving a call without a request gave %v and left %+v", err, call)
	}
}

func TestCallWaitsForASignIn(t *testing.T) {
	r := newRig(t, tools(newTool("get", read, failing(&tool.Failure{Kind: tool.SignedOut}))), asks("get"))
	r.runUntil(waiting)
	r.wantStatuses(loop.NeedsLogin)
	r.decide(0, approve)
	r.runUntil(loop.StopAnswer)
	r.wantStatuses(loop.OK)
}

func TestCancel(t *testing.T) {
	for _, test := range []struct {
		call loop.Call
		want loop.Status
		says string
	}{
		{loop.Call{Status: loop.Pending}, loop.Denied, "cancelled"},
		{loop.Call{Status: loop.Pending, Error: "HTTP 503"}, loop.Denied, "the last one failed: HTTP 503"},
		{loop.Call{Status: loop.NeedsApproval}, loop.Denied, "cancelled"},
		{loop.Call{Status: loop.NeedsResponse}, loop.Denied, "cancelled"},
		{loop.Call{Status: loop.Running, ReadOnly: true}, loop.Denied, "cancelled"},
		{loop.Call{Status: loop.Running}, loop.OutcomeUnknown, "in flight"},
		{loop.Call{Status: loop.OutcomeUnknown, Error: "kept"}, loop.OutcomeUnknown, "kept"},
		{loop.Call{Status: loop.Failed, Error: "kept"}, loop.Failed, "kept"},
		{loop.Call{Status: loop.OK}, loop.OK, ""},
	} {
		call := test.call
		changed := call.Cancel()
		saysWhy := strings.Contains(call.Error, test.says) && (call.Error == "") == (test.says == "")
		if call.Status != test.want || changed != (test.want != test.call.Status) || !saysWhy {
			t.Errorf("%+v became %+v, changed = %v", test.call, call, changed)
		}
	}
}
