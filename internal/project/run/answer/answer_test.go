package answer_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/project/run/runtest"
)

func TestTypedResponses(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	fake := in.Model(Calls(`ask {"n":1}`, `find {}`, `ask {"n":2}`), Says("Thanks."))
	run := in.Run(Tools(Tool("ask"), HTTPTool("find", "get", backend.URL))).
		Has("status", "waiting", "tool_calls.#.status", `["needs_response","ok","needs_response"]`)
	answer := "POST " + run.Path() + "/tool-results?wait=1m"

	in.Send(answer, runtest.Results()).Refused(http.StatusUnprocessableEntity, "results: must not be empty")
	in.Send(answer, runtest.Results(run.CallID(0), "call_x")).Refused(http.StatusUnprocessableEntity, "results[1].call_id")
	in.Send(answer, runtest.Results(run.CallID(0), run.CallID(0))).Refused(http.StatusConflict, "results[1]")
	in.Send(answer, runtest.Results(run.CallID(1))).Refused(http.StatusConflict, "does not wait")
	in.Send(answer, fmt.Sprintf(`{"results": [{"call_id": %q}]}`, run.CallID(0))).Refused(http.StatusUnprocessableEntity, "results[0].content")
	in.Send("POST "+run.Path()+"/decisions", fmt.Sprintf(`{"decisions": [{"call_id": %q, "approve": true}]}`, run.CallID(0))).
		Refused(http.StatusConflict, "no request to run")
	if after := in.Get(run.Path()); after.Body != run.Body {
		t.Fatalf("a refused answer changed the run: %s", after.Body)
	}

	in.Do(answer, `{"results": [{"call_id": %q, "content": "down", "is_error": true}]}`, run.CallID(2)).Has("status", "waiting")
	in.Restart()
	in.Do(answer, `{"results": [{"call_id": %q, "content": {"celsius": 4.0}}]}`, run.CallID(0)).Has("status", "completed", "output", "Thanks.")
	var got []string
	for _, result := range fake.Requests()[1].Results() {
		got = append(got, result.Text)
	}
	if want := []string{`{"celsius":4.0}`, "GET /", "Error: down"}; !slices.Equal(got, want) {
		t.Errorf("the model read %q, want %q", got, want)
	}
}

func TestFirstAnswerWins(t *testing.T) {
	t.Parallel()
	in := Start(t)
	fake := in.Model(Calls(`ask {}`), Says("Thanks."))
	run := in.Run(Tools(Tool("ask")))
	statuses := make([]int, 8)
	var group sync.WaitGroup
	for i := range statuses {
		group.Go(func() {
			statuses[i] = in.Send("POST "+run.Path()+"/tool-results", runtest.Results(run.CallID(0))).Status
		})
	}
	group.Wait()
	slices.Sort(statuses)
	in.Wait(run.Path()).Has("status", "completed")
	if want := append([]int{200}, slices.Repeat([]int{409}, 7)...); !slices.Equal(statuses, want) || len(fake.Requests()) != 2 {
		t.Errorf("statuses %v, and %d turns", statuses, len(fake.Requests()))
	}
}

func TestAnswerWhileTheRoundStillRuns(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls(`ask {}`, `slow {}`), Says("Both."))
	path := in.Begin(Tools(Tool("ask"), HTTPTool("slow", "post", backend.URL+"/held")))
	<-backend.Held
	in.Do("POST "+path+"/tool-results", runtest.Results(in.Get(path).CallID(0))).Has("status", "running")
	backend.Release()
	in.Wait(path).Has("status", "completed", "tool_calls.#.result", `["typed","POST /held {}"]`)
}

func TestDecisions(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	fake := in.Model(Calls(`pay {"n":1}`, `pay {"n":2}`, `pay {"n":3}`, `pay {"n":4}`), Says("Paid."))
	run := in.Run(Tools(HTTPTool("pay", "post", backend.URL+"/pay")), `"auto_tool_calls": false`).
		Has("status", "waiting", "tool_calls.0.status", "needs_approval")
	decide := func(call int, members string) Reply {
		return in.Send("POST "+run.Path()+"/decisions?wait=1m", fmt.Sprintf(`{"decisions": [{"call_id": %q%s}]}`, run.CallID(call), members))
	}

	decide(0, ``).Refused(http.StatusUnprocessableEntity, "decisions[0].approve")
	decide(0, `, "approve": false, "arguments": {"n": 2}`).Refused(http.StatusUnprocessableEntity, "only with approve")
	decide(1, `, "approve": true, "arguments": {"n": "many"}`).Refused(http.StatusUnprocessableEntity, "decisions[0].arguments")
	decide(0, `, "approve": true`).Has("status", "waiting", "tool_calls.0.result", `POST /pay {"n":1}`)
	decide(0, `, "approve": false`).Refused(http.StatusConflict, "does not wait")
	decide(1, `, "approve": true, "arguments": {"n": 20}`).Has("tool_calls.1.result", `POST /pay {"n":20}`, "tool_calls.1.edited", "true")
	decide(2, `, "approve": false, "reason": "too much"`).Has("status", "waiting")
	in.Do("POST "+run.Path()+"/tool-results?wait=1m", runtest.Results(run.CallID(3))).
		Has("status", "completed", "tool_calls.#.status", `["ok","ok","denied","ok"]`)

	read := fake.Requests()[1].Results()
	if !strings.Contains(read[1].Text, `changed this call's arguments to {"n":20}`) || !strings.Contains(read[2].Text, "too much") {
		t.Errorf("the model read %+v", read)
	}
	if n := len(backend.Requests("/pay")); n != 2 {
		t.Errorf("%d payments were sent, want 2", n)
	}
}

func TestApprovalOnOneTool(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls(`pay {}`, `find {}`))
	in.Run(Tools(HTTPTool("pay", "post", backend.URL, `"approval": true`), HTTPTool("find", "post", backend.URL, `"read_only": true`))).
		Has("tool_calls.#.status", `["needs_approval","ok"]`, "tool_calls.#.read_only", `[false,true]`)
}
