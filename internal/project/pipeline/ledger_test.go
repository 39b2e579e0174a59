package pipeline_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// payer is a model that plays its prompt: one call of pay for each number, in a round
// of its own, and then the last word, or a failure for "fail".
func payer(req llmtest.Request) llmtest.Turn {
	var words []string
	made := 0
	for _, message := range req.Messages {
		if strings.HasPrefix(message.Text, "pay ") {
			words = strings.Fields(message.Text)[1:]
		}
		made += len(message.Calls)
	}
	switch word := words[min(made, len(words)-1)]; {
	case word == "fail":
		return llmtest.Turn{Status: 400, Error: "not now"}
	case made >= len(words)-1:
		return Says(word)
	default:
		return Calls(`pay {"n": ` + word + `}`)
	}
}

// pays is a subtask whose field has payer play a script against url.
func pays(field, script, url, next string) string {
	return Subtask("n", next, LLMField(field, "long_text", Asks("pay "+script, Tools(HTTPTool("pay", "post", url)))))
}

func keysAt(backend *Backend, path string) (keys []string) {
	for _, header := range backend.Requests(path) {
		keys = append(keys, header.Get("Idempotency-Key"))
	}
	return keys
}

// wantPayments checks that the backend has had so many, each under a key of its own.
func wantPayments(t *testing.T, backend *Backend, want int) {
	t.Helper()
	keys := keysAt(backend, "/pay")
	if distinct := len(slices.Compact(slices.Sorted(slices.Values(keys)))); len(keys) != want || distinct != want {
		t.Fatalf("the backend has had %d payments under %d keys, want %d", len(keys), distinct, want)
	}
}

// lastRun returns the newest run, once a batch is no longer busy.
func lastRun(in *Install, batch string) Reply {
	in.TB.Helper()
	in.Wait(batch)
	return in.Get("/runs/" + in.Get("/runs").Field("items.0.id"))
}

func TestATaskThatIsMovedAndRetriedDoesNotPayAgain(t *testing.T) {
	backend := StartBackend(t)
	url := backend.URL + "/pay"
	in, _ := start(t, payer, Pipeline(pays("answer", "7 fail", url, "end")))
	batch := in.Upload("", "a").Has("counts.failed", "1").BatchPath()
	first := lastRun(in, batch)

	in.Do("POST /pipelines", Pipeline(pays("renamed", "7.0 paid", url, "end")))
	in.Do("POST "+tasks+"/move", "{}").Has("changed", "1")
	in.Do("POST "+tasks+"/retry", "{}")
	lastRun(in, batch).Has("output", "paid", "tool_calls.0.result", `POST /pay {"n": 7}`,
		"tool_calls.0.reused_from", first.Field("id"), "tool_calls.0.recorded", "true", "tool_calls.0.attempts", "0")
	in.Get(batch).Has("counts.finished", "1")
	in.Send("POST "+first.Path()+"/retry", "").Refused(409, "has gone on without it")
	wantPayments(t, backend, 1)
}

func TestAFieldThatTakesOverAnothersToolDoesNotPayAgain(t *testing.T) {
	backend := StartBackend(t)
	pay := Tools(HTTPTool("pay", "post", backend.URL+"/pay"))
	in, _ := start(t, payer, Pipeline(Subtask("n", "end", LLMField("a", "long_text", Asks("pay 7 fail", pay)))))
	batch := in.Upload("", "a").Has("counts.failed", "1").BatchPath()
	in.Do("POST /pipelines", Pipeline(Subtask("n", "end", LLMField("a", "long_text", Asks("pay nothing")), LLMField("b", "long_text", Asks("pay 7 paid", pay)))))
	in.Do("POST "+tasks+"/move", "{}").Has("changed", "1")
	in.Do("POST "+batch+"/retry?wait=1m", "").Has("counts.finished", "1")
	wantPayments(t, backend, 1)
}

func TestAReworkDoesNotPayAgain(t *testing.T) {
	backend := StartBackend(t)
	in, _ := start(t, payer, Pipeline(pays("answer", "7 paid", backend.URL+"/pay", "r"), Review("r", `"on_fail": "n"`, `"max_reworks": 1`)))
	batch := in.Upload("", "a").BatchPath()
	reject := func() {
		t.Helper()
		in.Work(`{"pass": false, "reason": "no"}`)
		in.Wait(batch)
	}
	reject()
	reject()
	in.Do("POST "+tasks+"/retry", `{"status": "quarantined"}`).Has("changed", "1")
	lastRun(in, batch).Has("tool_calls.0.recorded", "true")
	wantPayments(t, backend, 1)

	reject()
	in.Do("POST "+tasks+"/retry", `{"status": "quarantined", "send_again": true}`).Has("changed", "1")
	again := lastRun(in, batch).Field("id")
	reject()
	in.Do("POST "+tasks+"/retry", `{"status": "quarantined"}`)
	lastRun(in, batch).Has("tool_calls.0.reused_from", again)
	wantPayments(t, backend, 2)
}

func TestARegenerationSendsOnlyWhatSomeoneDecidesTo(t *testing.T) {
	backend := StartBackend(t)
	url := backend.URL + "/pay"
	in, _ := start(t, payer, Pipeline(pays("answer", "1 1 2 paid", url, "end")))
	batch := in.Upload("", "a").BatchPath()
	regenerate := func(script, url string, members ...string) Reply {
		t.Helper()
		in.Do("POST /pipelines", Pipeline(pays("answer", script, url, "end")))
		in.Do("POST "+tasks+"/regenerate", `{%s}`, strings.Join(append(members, `"field": "answer"`), ", ")).Has("changed", "1")
		return lastRun(in, batch)
	}
	decide := func(run Reply, call int, approve bool) {
		t.Helper()
		run.Has(fmt.Sprintf("tool_calls.%d.held_because", call), "wrote_before", "status", "waiting")
		in.Do("POST "+run.Path()+"/decisions", `{"decisions": [{"call_id": %q, "approve": %t}]}`, run.CallID(call), approve)
		in.Wait(batch).Has("counts.finished", "1")
	}
	wantPayments(t, backend, 3)

	regenerate("2 1 1 reordered", url).Has("output", "reordered", "tool_calls.#.recorded", "[true,true,true]")
	regenerate("silent", url).Has("output", "silent")
	decide(regenerate("1 9 other", url), 1, false)
	decide(regenerate("1 elsewhere", backend.URL+"/other"), 0, false)
	wantPayments(t, backend, 3)

	decide(regenerate("1 1 1 thrice", url), 2, true)
	regenerate("1 1 1 2 all", url).Has("output", "all")
	wantPayments(t, backend, 4)

	regenerate("1 2 again", url, `"send_again": true`).Has("output", "again", "tool_calls.#.attempts", "[1,1]")
	regenerate("1 2 not-again", url).Has("output", "not-again")
	wantPayments(t, backend, 6)
}

func TestAnOwnerCanRetryAFailedTaskAndSendAgain(t *testing.T) {
	backend := StartBackend(t)
	in, _ := start(t, payer, Pipeline(pays("answer", "7 fail", backend.URL+"/pay", "end")))
	batch := in.Upload("", "a").BatchPath()
	in.Do("POST "+batch+"/retry?wait=1m", "").Has("counts.failed", "1")
	wantPayments(t, backend, 1)
	in.Do("POST "+batch+"/retry?wait=1m", `{"send_again": true}`)
	in.Do("POST "+batch+"/retry?wait=1m", "")
	wantPayments(t, backend, 2)
	in.Send("POST "+batch+"/resume", `{"send_again": true}`).Refused(422, "from a backup")
}

func TestAWriteThatMayHaveActedIsHeldAndKeepsItsKey(t *testing.T) {
	backend := StartBackend(t)
	in, _ := start(t, payer, Pipeline(pays("answer", "7 paid", backend.URL+"/held", "end")))
	batch := in.Do("POST "+tasks, `[{"q": "a"}]`).BatchPath()
	<-backend.Held
	in.Do("POST /runs/"+in.Get("/runs").Field("items.0.id")+"/cancel", "").Has("tool_calls.0.status", "outcome_unknown")
	in.Wait(batch).Has("counts.failed", "1")
	backend.Release()

	in.Do("POST "+batch+"/retry", "")
	held := lastRun(in, batch).Has("tool_calls.0.status", "needs_approval")
	in.Do("POST "+held.Path()+"/decisions?wait=1m", `{"decisions": [{"call_id": %q, "approve": true}]}`, held.CallID(0)).Has("output", "paid")
	if keys := keysAt(backend, "/held"); !slices.Equal(keys, []string{held.CallID(0), held.CallID(0)}) {
		t.Errorf("the write %s was sent under the keys %q", held.CallID(0), keys)
	}
}

func TestOnlyAFailedWriteThatHadNoEffectIsSentAgainUnasked(t *testing.T) {
	var status atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(status.Load())) }))
	t.Cleanup(server.Close)
	in, _ := start(t, payer, Pipeline(pays("answer", "7 paid", server.URL, "end")))
	for first, then := range map[int64]string{http.StatusPaymentRequired: "ok", http.StatusInternalServerError: "needs_approval"} {
		status.Store(first)
		batch := in.Upload("", "a")
		status.Store(http.StatusOK)
		in.Do("POST "+tasks+"/regenerate", `{"field": "answer", "batch": %q}`, batch.Field("id"))
		lastRun(in, batch.BatchPath()).Has("tool_calls.0.status", then)
	}
}

func TestAskingForAnAnswerThatFitsDoesNotPayAgain(t *testing.T) {
	backend := StartBackend(t)
	in, _ := start(t, func(req llmtest.Request) llmtest.Turn {
		switch {
		case req.Last().Role == "user":
			return Calls(`pay {"n": 7}`)
		case len(req.Messages) < 6:
			return Says("seven")
		default:
			return Says("7")
		}
	}, Pipeline(Subtask("n", "end", LLMField("amount", "number", Asks("{{q}}", Tools(HTTPTool("pay", "post", backend.URL+"/pay")))))))
	run := lastRun(in, in.Upload("", "a").Has("counts.finished", "1").BatchPath())
	run.Has("tool_calls.#.attempts", "[1,0]", "tool_calls.1.reused_from", run.Field("id"))
	wantPayments(t, backend, 1)

	in.Do("POST "+run.Path()+"/messages?wait=1m", `{"content": "Pay once more."}`).Has("tool_calls.#.attempts", "[1,0,1]")
	wantPayments(t, backend, 2)
}

func TestEachTaskAndEachFieldMakesItsOwnWrites(t *testing.T) {
	backend := StartBackend(t)
	prompt := Asks("pay 7 paid", Tools(HTTPTool("pay", "post", backend.URL+"/pay")))
	in, _ := start(t, payer, Pipeline(Subtask("first", "second", LLMField("a", "long_text", prompt)), Subtask("second", "end", LLMField("b", "long_text", prompt))))
	in.Upload("", "same", "same").Has("counts.finished", "2")
	wantPayments(t, backend, 4)
}
