package engine_test

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/project/run/runtest"
)

func TestAnotherProcessInterruptsACall(t *testing.T) {
	t.Parallel()
	in, backend := Start(t, func(o *app.Options) { o.Grace, o.Limits.ToolTimeout = time.Hour, o.Limits.MaxToolTimeout }), StartBackend(t)
	peer := in.StartPeer()
	in.Model(Calls(`write {}`))
	path := in.Begin(Tools(HTTPTool("write", "post", backend.URL+"/held")))
	<-backend.Held
	peer.Do("POST "+path+"/cancel", "").Has("tool_calls.0.status", "outcome_unknown")
	in.Stop() // which would wait for the call
}

func TestAnotherProcessAnswersAndWaits(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	peer := in.StartPeer()
	in.Model(Calls(`ask {}`, `write {}`), Says("Done."))
	path := in.Begin(Tools(Tool("ask"), HTTPTool("write", "post", backend.URL+"/held")))
	<-backend.Held
	peer.Do("POST "+path+"/tool-results", runtest.Results(peer.Get(path).CallID(0))).Has("status", "running")
	backend.Release()
	peer.Wait(path).Has("status", "completed", "tool_calls.#.status", `["ok","ok"]`)
}

func TestAStoppingProcessHandsItsRunsOver(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls(`read {}`), Says("Done."))
	path := in.Begin(Tools(HTTPTool("read", "get", backend.URL+"/held")))
	<-backend.Held
	peer := in.StartPeer()
	in.Stop()
	backend.Release()
	peer.Wait(path).Has("status", "completed", "tool_calls.0.status", "ok")
}

func TestAChangedProviderHoldsInEveryProcess(t *testing.T) {
	t.Parallel()
	in := Start(t)
	peer := in.StartPeer()
	for _, answer := range []string{"From the first.", "From the second."} {
		in.Model(Says(answer), Says(answer))
		peer.Run().Has("output", answer, "cost_usd", "null")
		in.Do("PATCH /providers/fake", `{"prices": {"m": {"input": 0, "output": 0}}}`)
		peer.Run().Has("cost_usd", "0")
		in.Do("DELETE /providers/fake", "")
	}
}

func TestProcessesShareAProvidersQuota(t *testing.T) {
	t.Parallel()
	in := Start(t)
	processes := []*Install{in, in.StartPeer(), in.StartPeer()}
	var atOnce atomic.Int32
	in.Provider("fake", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn {
		defer atOnce.Add(-1)
		if n := atOnce.Add(1); n > 2 {
			t.Errorf("%d turns at once", n)
		}
		time.Sleep(20 * time.Millisecond) // for others to overlap with, if they can
		return Says("Done.")
	})
	in.Do("PATCH /providers/fake", `{"max_concurrency": 2}`)
	var runs sync.WaitGroup
	for i := range 18 {
		runs.Go(func() { processes[i%3].Run().Has("status", "completed") })
	}
	runs.Wait()
}

func TestOverloadIsRefusedUntilRunsEnd(t *testing.T) {
	t.Parallel()
	in := Start(t, func(o *app.Options) { o.Limits.MaxQueuedRuns = 2 })
	in.Provider("fake", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn { return llmtest.Turn{Hang: true} })
	body := `{"prompt": ` + Prompt() + `}`
	first := in.Send("POST /runs", body, "Idempotency-Key: first").Path()
	in.Begin()
	if refusal := in.Send("POST /runs", body).Refused(429, "--max-queued-runs"); refusal.Header.Get("Retry-After") == "" {
		t.Error("the refusal has no Retry-After")
	}
	in.Send("POST /runs", body, "Idempotency-Key: first").Has("id", strings.TrimPrefix(first, "/runs/"))
	in.Do("POST /runs", `{"prompt": %s, "priority": "batch"}`, Prompt())

	in.Do("POST "+first+"/cancel", "")
	for in.Send("POST /runs", body).Status == 429 {
		time.Sleep(5 * time.Millisecond)
	}
}

func TestTheReplyToAWaitIsTheStoredRun(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls(`read {"n": 1.0}`, `nothing {`), Calls("write {\"s\": \"\x00\"}"), Says("Done \x00."))
	waited := in.Run(Tools(HTTPTool("read", "get", backend.URL), HTTPTool("write", "post", backend.URL+"/?%ff"))).Has("status", "completed")
	if stored := in.Get(waited.Path()); stored.Body != waited.Body {
		t.Errorf("waiting gave\n%s\nbut the journal has\n%s", waited.Body, stored.Body)
	}
}
