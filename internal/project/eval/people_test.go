package eval_test

import (
	"sync/atomic"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// This file tests what becomes of a try when a person acts on one of its runs.

func TestASimulatedCallIsAPersonsOnceItsTryHasEnded(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, findsFirst)
	side := in.Provider("side", llmtest.OpenAIChat, playsAll)
	path, _ := check(in.Client, `{"suite": %s}`, with(suiteOf(Asks("{{q}}", Tools(Tool("find"))), numbered(1)), simulated))

	waiting := in.Do("POST "+runOf(in.Client, path, 0).Path()+"/messages?wait=1m", `{"content": "More"}`).Has("status", "waiting")
	in.Await("/inbox", "items.#", "1")
	in.Do("POST "+waiting.Path()+"/tool-results?wait=1m", `{"results": [{"call_id": %q, "content": "mine"}]}`, waiting.CallID(1)).
		Has("output", "mine", "tool_calls.0.simulated", "true", "tool_calls.1.simulated", Absent)
	wantTurns(t, side, 1)
}

func TestATryGoesOnFromWhatAPersonDoesWhileItsSimulatorThinks(t *testing.T) {
	t.Parallel()
	in := Start(t)
	asked, answer := make(chan struct{}), make(chan struct{})
	in.Provider("fake", llmtest.OpenAIChat, findsFirst)
	in.Provider("side", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn {
		asked <- struct{}{}
		<-answer
		return Says("too late")
	})
	meanwhile := func(act func(waiting Reply)) Reply {
		id := in.Do("POST /suite-checks", `{"suite": %s}`, with(suiteOf(Asks("{{q}}", Tools(Tool("find"))), numbered(1)), simulated)).Field("id")
		<-asked
		act(in.Get("/runs/" + in.Get("/runs?side_run=none&batch="+id).Field("items.0.id")))
		answer <- struct{}{}
		return in.Get("/suite-checks/" + id + "?wait=1m")
	}
	meanwhile(func(waiting Reply) {
		in.Do("POST "+waiting.Path()+"/tool-results", `{"results": [{"call_id": %q, "content": "yes"}]}`, waiting.CallID(0))
	}).Has("status", "passed")
	meanwhile(func(waiting Reply) { in.Do("POST "+waiting.Path()+"/cancel", "") }).Has("failed_by", "errors")
}

// The other copy may have had the same retry, and sent the write that follows the user's message.
func TestARestoredTryThatGoesOnSendsNoWriteUnasked(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if req.Last().Text == "Pay" {
			return Calls("pay {}")
		}
		return Says("yes")
	})
	var recovered atomic.Bool
	in.Provider("side", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn {
		if recovered.Load() {
			return Says("Pay")
		}
		return llmtest.Turn{Status: 401, Error: "not now"}
	})
	suite := suiteOf(Asks("{{q}}", Tools(HTTPTool("pay", "post", backend.URL+"/pay"))), numbered(1), `"user": {"model": "side/m", "goal": "Pay", "max_turns": 1}`)
	path, _ := check(in.Client, `{"suite": %s}`, with(suite, `"mocks": [{"tool": "pay", "live": true}]`))

	if err := in.Suites.HoldRestored(t.Context()); err != nil {
		t.Fatal(err)
	}
	recovered.Store(true)
	in.Do("POST "+path+"/retry?wait=1m", "")
	if n := len(backend.Requests("/pay")); n != 0 {
		t.Errorf("%d writes were sent", n)
	}
	in.Get(path+"/results").Has("items.0.tries.0.divergences.0.message", "pay waits for a person (needs_approval)")
}

func TestAForkOfATryIsAnsweredAsItsCaseWouldBeAndSendsNothing(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, obeys)
	const answers = `"recording": [{"tool": "find", "arguments": {"n": 1}, "result": "first"}, {"tool": "find", "arguments": {"n": 1}, "result": "second"}],
		"mocks": [{"tool": "find", "result": "once", "times": 1}, {"tool": "find", "when": "arguments.n == 3", "live": true}, {"tool": "find", "result": "later"}]`
	path, _ := check(in.Client, `{"suite": {"name": "s", "prompt": %s, "cases": [%s]}}`, finder(backend, "{{q}}"), caseOf(`find {"n":1}; find {"n":2}; find {"n":3}`, answers))

	fork := func(calls string) Reply {
		return in.Do("POST "+runOf(in.Client, path, 0).Path()+"/fork?wait=1m", `{"variables": {"q": %q}}`, calls)
	}
	fork(`find {"n":1}; find {"n":1}; find {"n":2}; find {"n":4}`).Has("output", "first; second; once; later")
	fork(`find {"n":2}; find {"n":3}; find {"n":3}`).Has("tool_calls.1.result", "~POST /find", "tool_calls.2.status", "needs_response")
	if n := len(backend.Requests("/find")); n != 1 {
		t.Errorf("the backend had %d requests, want only that of the try", n)
	}
}

func TestATrysRunSaysNothingMisleading(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, findsFirst)
	path, _ := check(in.Client, `{"suite": {"name": "s", "prompt": %s, "cases": [{"name": "c", "variables": {"q": 1, "expected": 2}}]}}`,
		Asks("{{q}}", Tools(Tool("find"))))
	own := runOf(in.Client, path, 0).Has("warnings", Absent, "tool_calls.0.error", "~the recording has no result")
	in.Do("POST "+own.Path()+"/fork", `{"prompt": %s}`, Asks("Hello")).Has("warnings.#", "1", "warnings.0", `~the variable "q"`)
}
