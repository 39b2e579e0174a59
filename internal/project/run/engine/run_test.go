package engine_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func TestRunOnEveryKindOfProvider(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	tools := Tools(HTTPTool("look up", "GET", backend.URL+"/find?v=1"), HTTPTool("save", "post", backend.URL+"/save"))
	for _, kind := range llmtest.Kinds() {
		for _, stream := range []bool{true, false} {
			name := fmt.Sprintf("%s-%t", kind, stream)
			in.Provider(name, kind, func(req llmtest.Request) llmtest.Turn {
				if len(req.Results()) > 0 {
					return Says("All done.")
				}
				return Calls(req.ToolNames()[0]+` {"n":12345678901234567890}`, `save {"n":2}`, `save {"n":"x"}`)
			})
			in.Do("PATCH /providers/"+name, `{"prices": {"m": {"input": 10, "cached": 5, "cache_write": 10, "output": 100}}}`)

			in.Do("POST /runs?wait=1m", `{"model": "%s/m", "prompt": %s}`, name, Prompt(tools, fmt.Sprintf(`"settings": {"stream": %t}`, stream))).Has(
				"status", "completed", "stop_reason", "answer", "output", "All done.", "error", Empty, "rounds", "1",
				"usage.input_tokens", "200", "usage.cached_tokens", "80", "usage.output_tokens", "40", "usage.reasoning_tokens", "10",
				"cost_usd", "0.0056",
				"messages.#.role", `["user","assistant","tool","tool","tool","assistant"]`,
				"tool_calls.#.name", `["look up","save","save"]`,
				"tool_calls.#.status", `["ok","ok","invalid"]`,
				"tool_calls.#.attempts", `[1,1,0]`,
				"tool_calls.0.arguments", `{"n":12345678901234567890}`,
				"tool_calls.0.result", "GET /find?v=1&n=12345678901234567890",
				"tool_calls.1.result", `POST /save {"n":2}`,
				"tool_calls.2.error", "~at /n",
			)
		}
	}
}

func TestConversationMovesBetweenProviders(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	script := func(req llmtest.Request) llmtest.Turn {
		if req.Last().Role == "tool" {
			return llmtest.Turn{Text: "Found.", Reasoning: "Enough."}
		}
		turn := Calls(`find {}`)
		turn.Reasoning = "Look first."
		return turn
	}
	in.Provider("fake", llmtest.OpenAIChat, script)
	path := in.Run(Tools(HTTPTool("find", "get", backend.URL))).Path()
	for i, kind := range llmtest.Kinds() {
		in.Provider(string(kind), kind, script)
		in.Do("POST "+path+"/messages?wait=1m", `{"content": "Again", "model": "%s/m"}`, kind).
			Has("status", "completed", "model", string(kind)+"/m", "rounds", fmt.Sprint(i+2), "cost_usd", "null")
	}
}

func TestRunsOwnMessagesWorkAsAnExample(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls(`find {"n":1}`, `find {"n":`, `lost {}`), Says("Done."))
	tools := Tools(HTTPTool("find", "get", backend.URL))
	messages := in.Run(tools).Has("tool_calls.1.arguments", `{"n":`).Field("messages")

	for _, kind := range llmtest.Kinds() {
		fake := in.Provider(string(kind), kind, llmtest.Turns(Says("Again.")))
		in.Do("POST /runs?wait=1m", `{"prompt": {"model": "%s/m", "messages": %s, %s}, "messages": [{"role": "user", "content": "{{next}}"}]}`,
			kind, messages, tools).Has("output", "Again.", "tool_calls", "[]")
		if req := fake.Requests()[0]; len(req.Results()) != 3 || req.Last().Text != "{{next}}" {
			t.Errorf("%s got %+v", kind, req.Messages)
		}
	}
}

func TestRoundLimit(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	fake := in.Model(Calls(`find {}`), Calls(`find {}`), Says("So far."))
	in.Run(Tools(HTTPTool("find", "get", backend.URL)), `"max_tool_rounds": 2`, `"tool_choice": "any"`).
		Has("status", "completed", "stop_reason", "round_limit", "rounds", "2", "output", "So far.")
	var choices []string
	for _, req := range fake.Requests() {
		choices = append(choices, req.ToolChoice)
	}
	if got := strings.Join(choices, " "); got != "required auto none" {
		t.Errorf("tool choices: %s", got)
	}
}

func TestFailedRunIsRetriedFromItsStep(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls(`save {}`), llmtest.Turn{Status: 401, Error: "key-of-fake-0123456789 is revoked"}, Says("Saved."))
	path := in.Run(Tools(HTTPTool("save", "post", backend.URL+"/save"))).
		Has("status", "failed", "error", "~is revoked", "stop_reason", Empty).Lacks("key-of-fake").Path()

	in.Send("POST "+path+"/messages", `{"content": "Hello?"}`).Refused(http.StatusConflict, "failed, not completed")
	in.Send("POST "+path+"/retry", `{"model": "gone/m"}`).Refused(http.StatusUnprocessableEntity, `no provider "gone"`)
	in.Do("POST "+path+"/retry?wait=1m", "").Has("status", "completed", "error", Empty, "output", "Saved.")
	in.Send("POST "+path+"/retry", "").Refused(http.StatusConflict, "completed, not failed")
	if n := len(backend.Requests("/save")); n != 1 {
		t.Errorf("the write was sent %d times", n)
	}
	in.MustNotHold("key-of-fake")
}

func TestCancel(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	fake := in.Model(Calls(`read {}`, `write {}`, `ask {}`))
	path := in.Begin(Tools(HTTPTool("read", "get", backend.URL+"/held"), HTTPTool("write", "post", backend.URL+"/held"), Tool("ask")))
	<-backend.Held
	<-backend.Held

	cancelled := in.Do("POST "+path+"/cancel", "").Has("status", "cancelled", "tool_calls.#.status", `["denied","outcome_unknown","denied"]`)
	in.Send("POST "+path+"/cancel", "").Refused(http.StatusConflict, "cancelled already")
	in.Send("POST "+path+"/tool-results", fmt.Sprintf(`{"results": [{"call_id": %q, "content": ""}]}`, cancelled.CallID(1))).
		Refused(http.StatusConflict, "the run is cancelled")

	backend.Release()
	in.Restart()
	if after := in.Get(path); after.Body != cancelled.Body || len(fake.Requests()) != 1 {
		t.Errorf("the run went on after it was cancelled: %s", after.Body)
	}
}

func TestIdempotencyKey(t *testing.T) {
	t.Parallel()
	in := Start(t)
	ids := make([]string, 8)
	var group sync.WaitGroup
	for i := range ids {
		group.Go(func() {
			ids[i] = in.Send("POST /runs", `{"prompt": "weather", "variables": {"city": "Oslo", "x": 1}}`, "Idempotency-Key: k").Field("id")
		})
	}
	group.Wait()
	in.Get("/runs").Has("items.#.id", fmt.Sprintf("[%q]", ids[0]))
	if all := strings.Join(ids, ""); all != strings.Repeat(ids[0], len(ids)) {
		t.Errorf("ids: %v", ids)
	}

	in.Do("DELETE /prompts/weather", "")
	in.Send("POST /runs", `{"variables":{"x":1,"city":"Oslo"},"prompt":"weather"}`, "Idempotency-Key: k").Has("id", ids[0])
	in.Send("POST /runs", `{"prompt": "weather", "variables": {"city": "Rome"}}`, "Idempotency-Key: k").
		Refused(http.StatusUnprocessableEntity, "Idempotency-Key: was used for a different request")
}

func TestList(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model(llmtest.Turn{Status: 400, Error: "no"})
	var weather []string
	for i := range 3 {
		weather = append(weather, in.Do("POST /runs?wait=1m", `{"prompt": "weather", "variables": {"city": "Oslo"}, "metadata": {"row": %d}, "priority": "batch"}`, i).Field("id"))
	}
	failed := in.Run().Field("id")

	page := in.Get("/runs?limit=3").Has("items.#.status", `["failed","completed","completed"]`,
		"items.1.metadata", `{"row":2}`, "items.1.output", "~Oslo", "items.1.note", "~not an LLM", "items.1.prompt_version", "1")
	in.Get("/runs?limit=3&cursor="+page.Field("next_cursor")).Has("items.#.id", fmt.Sprintf("[%q]", weather[0]), "next_cursor", "null")
	in.Get("/runs?status=failed").Has("items.#.id", fmt.Sprintf("[%q]", failed), "items.0.error", "~no")
	in.Get("/runs?prompt=weather&model=demo/scripted&since=2020-01-01T00:00:00Z").Has("items.#", "3")
	newest := page.Field("items.0.created_at")
	in.Get("/runs?status=failed&since="+newest).Has("items.#", "1")
	in.Get("/runs?status=failed&until="+newest).Has("items.#", "0")
	in.Get("/runs?until=2999-01-01T00:00:00Z").Has("items.#", "4")
	in.Get("/runs?until=2020-01-01T00:00:00Z").Has("items", "[]")
	in.Get("/runs/"+weather[0]+"/origin").Has("variables.city", "Oslo", "document.messages.1.content", "~{{city}}")
}

func TestPoolsBoundTheWorkInFlight(t *testing.T) {
	t.Parallel()
	in, backend := Start(t, func(o *app.Options) { o.Limits.MaxToolCalls = 2 }), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if len(req.Results()) > 0 {
			return Says("Done.")
		}
		return Calls(`call {}`, `call {}`, `call {}`)
	})
	batch := in.Do("POST /runs", `{"priority": "batch", "prompt": %s}`, Prompt(Tools(HTTPTool("call", "post", backend.URL+"/held")))).Path()
	<-backend.Held

	in.Run(Tools(HTTPTool("call", "post", backend.URL+"/quick"))).Has("status", "completed")
	if n := len(backend.Requests("/held")); n != 1 {
		t.Errorf("the batch holds %d of 2 slots", n)
	}
	backend.Release()
	in.Wait(batch).Has("tool_calls.#.status", `["ok","ok","ok"]`)
}

func TestResultsOfAnyBytesAreStored(t *testing.T) {
	t.Parallel()
	in := Start(t, func(o *app.Options) { o.Limits.MaxResultBytes = 256 })
	in.Model(Calls(`ask {"n":1,"n":2}`, `ask {"s":"\u0000\ud800"}`, "ask "+strings.Repeat("[", 20_000), `ask {}`), Says("a\x00b"))
	run := in.Run(Tools(Tool("ask"))).Has("tool_calls.#.status", `["invalid","invalid","invalid","needs_response"]`)
	in.Do("POST "+run.Path()+"/tool-results?wait=1m", `{"results": [{"call_id": %q, "content": "\u0000%s"}]}`, run.CallID(3), strings.Repeat("é", 300)).
		Has("output", "a\x00b", "tool_calls.3.truncated", "true", "tool_calls.3.result", "~601 bytes")
}
