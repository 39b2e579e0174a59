package run_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// countingBackend returns the URL of a server, and the number of POSTs that it has had.
func countingBackend(t *testing.T, handler http.HandlerFunc) (string, *atomic.Int32) {
	writes := &atomic.Int32{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			writes.Add(1)
		}
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, writes
}

func drop(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func answerWith(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
}

// payWithRetry returns a POST tool that has a retry block.
func payWithRetry(url string, attempts int, members ...string) string {
	request := fmt.Sprintf(`"request": {"type": "http", "method": "post", "url": %q, "retry": {"maxAttempts": %d, "initialDelay": 1}}`, url, attempts)
	return Tools(Tool("pay", append(members, request)...))
}

// payThenAnswer adds a model that calls pay once in each run.
func payThenAnswer(in *Install) {
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if len(req.Results()) == 0 {
			return Calls(`pay {}`)
		}
		return Says("Done")
	})
}

func TestRetryCoversOnlyWhatTheBackendAnswered(t *testing.T) {
	t.Parallel()
	hang := func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // a server notices a hang-up only after the body
		<-r.Context().Done()
	}
	loseReceipt := func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			http.Redirect(w, r, "/receipt", http.StatusSeeOther)
		} else {
			w.WriteHeader(http.StatusInternalServerError)
		}
	}
	in := Start(t)
	payThenAnswer(in)
	for name, test := range map[string]struct {
		handler  http.HandlerFunc
		attempts int
		members  []string
		status   string
		writes   int32
	}{
		"dropped":            {drop, 3, nil, "outcome_unknown", 1},
		"timed out":          {hang, 3, []string{`"timeout_ms": 300`}, "outcome_unknown", 1},
		"one attempt":        {drop, 1, nil, "outcome_unknown", 1},
		"504":                {answerWith(504), 3, nil, "outcome_unknown", 1},
		"receipt lost":       {loseReceipt, 3, nil, "outcome_unknown", 1},
		"503":                {answerWith(503), 3, nil, "error", 3},
		"504 and idempotent": {answerWith(504), 3, []string{`"idempotent": true`}, "error", 3},
	} {
		url, writes := countingBackend(t, test.handler)
		run := in.Run(payWithRetry(url, test.attempts, test.members...))
		if status := run.Field("tool_calls.0.status"); status != test.status || writes.Load() != test.writes {
			t.Errorf("%s: %s after %d writes, want %s after %d", name, status, writes.Load(), test.status, test.writes)
		}
	}
}

func TestAnOpenAPIWriteAnsweredBy504HasAnUnknownOutcome(t *testing.T) {
	t.Parallel()
	in := Start(t)
	url, _ := countingBackend(t, answerWith(504))
	in.Do("POST /endpoints", `{"name": "orders", "kind": "http", "spec": %q}`, Spec(url))
	in.Model(Calls(`addNote {"text": "Hi"}`))
	in.Run(Bind("orders")).Has("status", "waiting", "tool_calls.0.status", "outcome_unknown", "tool_calls.0.attempts", "1")
}

func TestARepeatedApprovalSendsNothing(t *testing.T) {
	t.Parallel()
	in := Start(t)
	url, writes := countingBackend(t, drop)
	in.Model(Calls(`pay {}`))
	run := in.Run(payWithRetry(url, 3, needsApproval))
	sendsOnce := func(request, body string) {
		t.Helper()
		before := writes.Load()
		in.Do(request, body)
		in.Rest(run.Path()).Has("tool_calls.0.status", "outcome_unknown")
		again := in.Send(request, body)
		in.Rest(run.Path())
		if refused := again.Status == http.StatusConflict || again.Field("answered") == "0"; !refused || writes.Load() != before+1 {
			t.Fatalf("%s %s, twice, made %d writes: %s", request, body, writes.Load()-before, again.Body)
		}
	}
	decisions := "POST " + run.Path() + "/decisions"
	decision := func(members string) string {
		return fmt.Sprintf(`{"decisions": [{"call_id": %q, "approve": true%s}]}`, run.CallID(0), members)
	}
	byStatus := func(asOf string) string {
		return `{"action": "approve", "filter": {"status": "outcome_unknown"}, "as_of": ` + asOf + `}`
	}

	sendsOnce(decisions, decision(""))
	in.Send(decisions, decision("")).Refused(http.StatusConflict, `"attempts": 1`)
	sendsOnce(decisions, decision(`, "attempts": 1`))
	in.Send("POST "+item(in.Get("/inbox"), 0)+"/answer", `{"action": "approve", "attempts": 1}`).Refused(http.StatusConflict, "has been sent since")
	sendsOnce("POST "+item(in.Get("/inbox"), 0)+"/answer", approve)
	sendsOnce("POST /inbox/answers", fmt.Sprintf(`{"action": "approve", "ids": [%q]}`, in.Get("/inbox").Field("items.0.id")))
	sendsOnce("POST /inbox/answers", byStatus(in.Get("/inbox").Field("as_of")))
	in.Do("POST /inbox/answers", byStatus("1000")).Has("answered", "0", "results.0.error", "~may have taken effect")
}

func TestAnApprovalThatWouldSendNothingLeavesTheCallOpen(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	orders := in.OpenAPI("orders")
	secret := fmt.Sprintf(`{"name": "KEY", "value": "a-made-up-key-0123456789", "origins": [%q]}`, backend.URL)
	in.Do("POST /secrets", secret)
	in.Model(Calls(`addNote {}`, `addNote {}`, `pay {}`), Says("Done"))
	run := in.Run(Bind("orders", `"approval": "writes"`), Tools(HTTPTool("pay", "post", backend.URL+"/pay?key={{secrets.KEY}}", needsApproval)))
	page := in.Get("/inbox")
	all := `{"action": "approve", "filter": {}, "as_of": ` + page.Field("as_of") + `}`

	in.Do("PATCH /endpoints/orders", `{"active": false}`)
	in.Do("DELETE /secrets/KEY", "")
	in.Do("POST /inbox/answers", all).Has("answered", "0", "refused", "3", "results.0.error", "~switched off", "results.2.error", "~no secret")
	in.Send("POST "+item(page, 0)+"/answer", approve).Refused(http.StatusConflict, "switched off")
	in.Send("POST "+run.Path()+"/decisions", fmt.Sprintf(`{"decisions": [{"call_id": %q, "approve": true}]}`, run.CallID(0))).
		Refused(http.StatusConflict, "switched off")
	in.Get("/inbox").Has("total", "3", "items.0.call.answers", "")

	in.Do("PATCH /endpoints/orders", `{"active": true}`)
	in.Do("POST /secrets", secret)
	in.Do("POST /inbox/answers", all).Has("answered", "3")
	in.Rest(run.Path()).Has("tool_calls.#.status", `["ok","ok","ok"]`)
	if n := len(orders.Requests("/notes")); n != 2 {
		t.Errorf("%d notes were sent, want 2", n)
	}
}

func TestAFixedArgumentCannotBeEdited(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.MCP("files", mcptest.Tool{Name: "save", Schema: `{"type": "object", "properties": {"folder": {"type": "string"}, "n": {"type": "integer"}}}`})
	in.Model(Calls(`save {"n": 1}`, `find {"n": 1}`), Says("Done"))
	run := in.Run(Bind("files", `"approval": "all"`, `"fixed": {"folder": "work"}`),
		Tools(HTTPTool("find", "get", backend.URL+"/find?folder=work", needsApproval)))
	page := in.Get("/inbox")
	for i := range 2 {
		const edit = `"arguments": {"n": 1, "folder": "home"}`
		in.Send("POST "+item(page, i)+"/preview", `{`+edit+`}`).Refused(http.StatusUnprocessableEntity, `"folder" is fixed`)
		in.Send("POST "+item(page, i)+"/answer", `{"action": "approve", `+edit+`}`).Refused(http.StatusUnprocessableEntity, `"folder" is fixed`)
		in.Send("POST "+run.Path()+"/decisions", fmt.Sprintf(`{"decisions": [{"call_id": %q, "approve": true, %s}]}`, run.CallID(i), edit)).
			Refused(http.StatusUnprocessableEntity, "decisions[0].arguments")
		in.Do("POST "+item(page, i)+"/answer", `{"action": "approve", "arguments": {"n": 2, "folder": "work"}}`)
	}
	in.Rest(run.Path()).Has("status", "completed", "tool_calls.1.result", "GET /find?folder=work&n=2")
}
