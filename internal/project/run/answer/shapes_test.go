package answer_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/project/run/runtest"
)

// A target is a waiting call, with each of the ways in which a request can name it.
type target struct{ runPath, runID, callID, itemID, asOf string }

// A given is an answer apart from any shape. Its members are JSON, each after a comma.
type given struct{ action, members string }

func (g given) forInbox() string { return fmt.Sprintf(`"action": %q%s`, g.action, g.members) }

// An outcome is the status that an answer has got for its one call, and why it was refused.
type outcome struct {
	status int
	detail string
}

func outcomeOf(reply Reply) outcome {
	if reply.Field("results.#") != "1" {
		return outcome{reply.Status, reply.Field("detail")}
	}
	status, _ := strconv.Atoi(reply.Field("results.0.status")) // 0 matches no expectation
	return outcome{status, reply.Field("results.0.error")}
}

type shape func(c Client, to target, g given) Reply

// shapes are all the requests that answer a call.
var shapes = map[string]shape{
	"run": func(c Client, to target, g given) Reply {
		if g.action == "respond" {
			return c.Send("POST "+to.runPath+"/tool-results", fmt.Sprintf(`{"results": [{"call_id": %q%s}]}`, to.callID, g.members))
		}
		return c.Send("POST "+to.runPath+"/decisions",
			fmt.Sprintf(`{"decisions": [{"call_id": %q, "approve": %t%s}]}`, to.callID, g.action == "approve", g.members))
	},
	"one": func(c Client, to target, g given) Reply {
		return c.Send("POST /inbox/"+to.itemID+"/answer", "{"+g.forInbox()+"}")
	},
	"ids": func(c Client, to target, g given) Reply {
		return c.Send("POST /inbox/answers", fmt.Sprintf(`{"ids": [%q], %s}`, to.itemID, g.forInbox()))
	},
	"filter": func(c Client, to target, g given) Reply {
		return c.Send("POST /inbox/answers", fmt.Sprintf(`{"filter": {"run": %q}, "as_of": %s, %s}`, to.runID, to.asOf, g.forInbox()))
	},
}

// An answerer gives answers in one shape, to runs that each wait with one call of pay.
type answerer struct {
	*Install
	t     *testing.T
	shape shape
	owner Client
}

// forEachShape runs a test with each shape, but for those that are left out.
func forEachShape(t *testing.T, test func(t *testing.T, a answerer), leftOut ...string) {
	t.Parallel()
	in := Start(t)
	runtest.PayThenAnswer(in)
	owner := in.WithToken("olive", "owner")
	for name, shape := range shapes {
		if !slices.Contains(leftOut, name) {
			t.Run(name, func(t *testing.T) { test(t, answerer{in, t, shape, owner}) })
		}
	}
}

func (a answerer) waitingCall(tool string) target {
	run := a.Run(Tools(tool)).Has("status", "waiting")
	page := a.Get("/inbox?run="+run.Field("id")).Has("total", "1")
	return target{run.Path(), run.Field("id"), run.CallID(0), page.Field("items.0.id"), page.Field("as_of")}
}

func (a answerer) accepts(to target, g given) {
	a.t.Helper()
	if got := outcomeOf(a.shape(a.owner, to, g)); got != (outcome{status: http.StatusOK}) {
		a.t.Fatalf("%v got %v, want 200", g, got)
	}
}

func (a answerer) refuses(to target, g given, status int, detail string) {
	a.t.Helper()
	if got := outcomeOf(a.shape(a.owner, to, g)); got.status != status || !strings.Contains(got.detail, detail) {
		a.t.Errorf("%v got %v, want %d with %q", g, got, status, detail)
	}
}

func TestEveryShapeRecordsAnAnswerAlike(t *testing.T) {
	forEachShape(t, func(t *testing.T, a answerer) {
		for _, c := range []struct {
			given
			status, field, text string
			sent                int
		}{
			{given{"approve", ""}, "ok", "result", "POST /pay {}", 1},
			{given{"deny", `, "reason": "too much"`}, "denied", "error", "a person denied this call: too much", 0},
			{given{"respond", `, "content": {"paid": 4.0}`}, "ok", "result", `{"paid":4.0}`, 0},
			{given{"respond", `, "content": "down", "is_error": true`}, "error", "error", "down", 0},
		} {
			backend := StartBackend(t)
			to := a.waitingCall(HTTPTool("pay", "post", backend.URL+"/pay", runtest.NeedsApproval))
			a.accepts(to, c.given)
			a.Wait(to.runPath).Has("status", "completed", "tool_calls.0.status", c.status, "tool_calls.0."+c.field, c.text,
				"tool_calls.0.answers.#.action", `["`+c.action+`"]`, "tool_calls.0.answers.0.by", "olive", "tool_calls.0.answers.0.to", "needs_approval")
			a.Get("/inbox?run="+to.runID).Has("total", "0")
			if sent := len(backend.Requests("/pay")); sent != c.sent {
				t.Errorf("%v sent the write %d times, want %d", c.given, sent, c.sent)
			}
		}
	})
}

func TestEveryShapeRefusesAFaultyAnswerWhateverTheRunsState(t *testing.T) {
	forEachShape(t, func(_ *testing.T, a answerer) {
		to := a.waitingCall(Tool("pay"))
		refusesFaulty := func() {
			a.refuses(to, given{"approve", `, "reason": "why not"`}, http.StatusUnprocessableEntity, "reason: goes only with deny")
			a.refuses(to, given{"respond", ""}, http.StatusUnprocessableEntity, "content: is required")
		}
		refusesFaulty()
		a.Get(to.runPath).Has("tool_calls.0.status", "needs_response")
		a.Do("POST "+to.runPath+"/cancel", "")
		refusesFaulty()
	})
}

func TestNoShapeApprovesACallThatHasNoRequest(t *testing.T) {
	forEachShape(t, func(_ *testing.T, a answerer) {
		to := a.waitingCall(Tool("pay"))
		a.refuses(to, given{"approve", ""}, http.StatusConflict, "has no request to run")
		a.Get("/inbox/"+to.itemID).Has("call.status", "needs_response", "run_status", "waiting")
	})
}

// A filter is left out, as it no longer matches a call that has been answered.
func TestEveryShapeSaysWhoHasAnsweredFirst(t *testing.T) {
	forEachShape(t, func(_ *testing.T, a answerer) {
		to := a.waitingCall(Tool("pay"))
		a.accepts(to, given{"respond", `, "content": "first"`})
		a.Wait(to.runPath).Has("status", "completed")
		for _, late := range []given{{"approve", ""}, {"deny", ""}, {"respond", `, "content": "second"`}} {
			a.refuses(to, late, http.StatusConflict, "olive has given one")
		}
		a.Get(to.runPath).Has("tool_calls.0.result", "first", "tool_calls.0.answers.#", "1")
	}, "filter")
}

func TestNoShapeSendsAWriteTwiceForOneApproval(t *testing.T) {
	forEachShape(t, func(t *testing.T, a answerer) {
		url, writes := runtest.CountingBackend(t, runtest.Drop)
		to := a.waitingCall(HTTPTool("pay", "post", url, runtest.NeedsApproval))
		a.accepts(to, given{"approve", ""})
		a.Wait(to.runPath).Has("tool_calls.0.status", "outcome_unknown")
		a.shape(a.owner, to, given{"approve", ""})
		a.Wait(to.runPath).Has("tool_calls.0.status", "outcome_unknown", "tool_calls.0.answers.#", "1")
		if writes.Load() != 1 {
			t.Errorf("the write was sent %d times, want 1", writes.Load())
		}
	})
}

func TestOnlyTheInboxAnswersWhatAnEndedRunHasLeftOpen(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls(`pay {}`))
	path := in.Begin(Tools(HTTPTool("pay", "post", backend.URL+"/held")))
	<-backend.Held
	run := in.Do("POST "+path+"/cancel", "").Has("tool_calls.0.status", "outcome_unknown")
	to := target{runPath: path, callID: run.CallID(0), itemID: in.Get("/inbox").Field("items.0.id")}
	for _, g := range []given{{"deny", ""}, {"respond", `, "content": "paid"`}} {
		shapes["run"](in.Client, to, g).Refused(http.StatusConflict, "is answered in the inbox")
	}
	shapes["one"](in.Client, to, given{"respond", `, "content": "paid"`}).Has("status", "ok", "result", "paid")
}
