package fork_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/project/run/retention"
)

func fork(in *Install, origin Reply, body string, args ...any) Reply {
	in.TB.Helper()
	return in.Do("POST "+origin.Path()+"/fork?wait=1m", body, args...)
}

func compare(in *Install, left, right Reply) Reply {
	in.TB.Helper()
	return in.Get(left.Path() + "/compare/" + right.Field("id"))
}

func wantRequests(t *testing.T, backend *Backend, want int) {
	t.Helper()
	if got := len(backend.Requests("/")); got != want {
		t.Errorf("the backend has had %d requests, want %d", got, want)
	}
}

// inTurn gives the turns by how many the conversation has had, and then quotes its last message.
func inTurn(turns ...llmtest.Turn) llmtest.Script {
	return func(req llmtest.Request) llmtest.Turn {
		had := 0
		for _, m := range req.Messages {
			if m.Role == "assistant" {
				had++
			}
		}
		if had < len(turns) {
			return turns[had]
		}
		return Says(req.Messages[len(req.Messages)-1].Text)
	}
}

func TestForkPaysOnlyForWhatFollowsItsRound(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	fake := in.Provider("fake", llmtest.OpenAIChat, inTurn(Calls(`w {"n":1}`), Calls(`w {"n":2}`)))
	in.Do("PATCH /providers/fake", `{"prices": {"m": {"input": 10, "output": 100}}}`)
	origin := in.Run(Tools(HTTPTool("w", "post", backend.URL)))

	for round := range 3 {
		asked := len(fake.Requests())
		forked := fork(in, origin, `{"round": %d}`, round).
			Has("status", "completed", "output", origin.Field("output"), "rounds", "2", "tools", "recorded", "forked_from", origin.Field("id"))
		if got := len(fake.Requests()) - asked; got != 3-round {
			t.Errorf("a fork at round %d asked for %d turns", round, got)
		}
		if round == 2 {
			forked.Has("kept_rounds", "2", "turns.#.kept", "[true,true]", "usage", forked.Field("turns.2.usage"), "cost_usd", origin.Field("turns.2.cost_usd"))
			in.Send("GET "+forked.Path()+"/turns/2/request", "").Refused(404, "was kept")
		} else {
			forked.Has("tool_calls.1.recorded", "true", "tool_calls.1.attempts", "0")
		}
		compare(in, origin, forked).Has("changed", "[]").Lacks("first_difference")
	}
	wantRequests(t, backend, 2)

	live := fork(in, origin, `{"round": 1, "tools": "live"}`).Has("tools", "live", "tool_calls.1.attempts", "1")
	wantRequests(t, backend, 3)
	in.Get("/runs?tools=live&forked_from="+origin.Field("id")).Has("items.#.id", fmt.Sprintf("[%q]", live.Field("id")))
}

func TestARecordingMatchesByToolArgumentsAndOccurrence(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(
		Calls(`ask {"n":9007199254740993,"m":"é"}`, `ask {"n":9007199254740993,"m":"é"}`, `w {"n":1}`, `w {"n":2}`), Says("Done."),
		Calls(`ask {"n":9007199254740992,"m":"é"}`, `ask { "m": "\u00e9", "n": 9007199254740993 }`, `w {"n":"one"}`, `w {"n":1.0}`, `w {"n":2}`),
		Calls(`ask {"n":9007199254740993,"m":"é"}`, `ask {"n":9007199254740993,"m":"é"}`, `w {"n":3}`),
	)
	origin := in.Run(Tools(Tool("ask"), HTTPTool("w", "post", backend.URL, `"approval": true`)))
	in.Do("POST "+origin.Path()+"/tool-results", `{"results": [{"call_id": %q, "content": "first"}, {"call_id": %q, "content": "second", "is_error": true}]}`,
		origin.CallID(0), origin.CallID(1))
	in.Do("POST "+origin.Path()+"/decisions?wait=1m",
		`{"decisions": [{"call_id": %q, "approve": true, "arguments": {"n": 5}}, {"call_id": %q, "approve": false, "reason": "no"}]}`,
		origin.CallID(2), origin.CallID(3)).Has("status", "completed")

	forked := fork(in, origin, `{}`).Has("status", "waiting", "tool_calls.#.status", `["needs_response","ok","invalid","ok","denied"]`,
		"tool_calls.1.result", "first", "tool_calls.3.arguments", `{"n":5}`, "tool_calls.3.edited", "true")
	forked = in.Do("POST "+forked.Path()+"/tool-results?wait=1m", `{"results": [{"call_id": %q, "content": "typed"}]}`, forked.CallID(0)).
		Has("tool_calls.5.error", "second", "tool_calls.6.status", "needs_response", "tool_calls.7.status", "needs_response")

	in.Send("POST "+forked.Path()+"/decisions", fmt.Sprintf(`{"decisions": [{"call_id": %q, "approve": true}]}`, forked.CallID(7))).
		Refused(409, "a result instead")
	wantRequests(t, backend, 1)
}

func TestForkWithChanges(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	fake := in.Provider("fake", llmtest.OpenAIChat, inTurn(Calls(`t {"n":1}`)))
	in.Provider("other", llmtest.Anthropic, inTurn(Calls(`t {"n":2}`), Says("Other.")))
	tools := Tools(HTTPTool("t", "get", backend.URL))
	in.Do("POST /prompts", Asks("{{a}} {{b}}", `"name": "p"`, tools))
	origin := in.Do("POST /runs?wait=1m", `{"prompt": "p", "variables": {"a": "A", "b": "B"}, "messages": [{"role": "user", "content": "Also"}]}`)

	changed := fork(in, origin, `{"round": 1, "prompt": %s}`, Asks("New {{a}}", tools)).
		Has("messages.0.content", "New A", "messages.1.content", "Also", "prompt_version", "0")
	if sent := fake.Requests()[2].Messages; sent[0].Text != "New A" || sent[3].Text != "GET /?n=1" {
		t.Errorf("the model was sent %+v", sent)
	}
	compare(in, origin, changed).Has("changed", `["prompt"]`).Lacks("first_difference")

	changed = fork(in, origin, `{"variables": {"b": "C"}}`).Has("messages.0.content", "A C", "prompt", "p", "prompt_version", "1")
	compare(in, origin, changed).Has("changed", `["variables"]`)

	changed = fork(in, origin, `{"round": 1, "results": [{"call_id": %q, "content": {"x": 1}}]}`, origin.CallID(0)).
		Has("output", `~"x"`, "tool_calls.0.replaced", "true")
	compare(in, origin, changed).Has("first_difference.kind", "result", "first_difference.turn", "1", "first_difference.left.call.result", "GET /?n=1")

	changed = fork(in, origin, `{"round": 1, "model": "other/m"}`).Has("turns.#.model", `["fake/m","other/m"]`)
	compare(in, origin, changed).Has("changed", `["model"]`, "first_difference.kind", "text", "first_difference.right.text", "Other.")

	changed = fork(in, origin, `{"model": "other/m"}`).Has("status", "waiting")
	compare(in, origin, changed).Has("first_difference.kind", "call", "first_difference.right.call.arguments", `{"n":2}`)
	wantRequests(t, backend, 1)
}

func TestKeptTurnsKeepTheirSignatures(t *testing.T) {
	t.Parallel()
	in := Start(t)
	thinks := Calls(`t {"n":1}`)
	thinks.Reasoning = "Let me look."
	fakes := map[llmtest.Kind]*llmtest.Server{}
	for _, kind := range llmtest.Kinds() {
		fakes[kind] = in.Provider(string(kind), kind, inTurn(thinks))
	}
	document := Prompt(Tools(HTTPTool("t", "get", StartBackend(t).URL)))
	for from, fake := range fakes {
		origin := in.Do("POST /runs?wait=1m", `{"prompt": %s, "model": "%s/m"}`, document, from)
		want := fake.Requests()[len(fake.Requests())-1].Body
		// Each fake refuses a signature that it did not issue.
		forked := origin
		for to := range fakes {
			forked = fork(in, forked, `{"round": 1, "model": "%s/m"}`, to).Has("status", "completed", "messages.1", origin.Field("messages.1"))
		}
		fork(in, forked, `{"round": 1, "model": "%s/m"}`, from)
		if got := fake.Requests()[len(fake.Requests())-1].Body; got != want {
			t.Errorf("back at %s, the fork sent\n%s\nand its origin\n%s", from, got, want)
		}
	}
}

func TestForkOfSeveralExchanges(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, inTurn(Calls(`t {"n":1}`), Says("One."), Calls(`t {"n":2}`)))
	origin := in.Run(Tools(HTTPTool("t", "get", StartBackend(t).URL)))
	origin = in.Do("POST "+origin.Path()+"/messages?wait=1m", `{"content": "More"}`)

	fork(in, origin, `{"round": 2}`).Has("turns.#.kept", "[true,true,true]", "messages.4.content", "More", "output", "GET /?n=2")
	fork(in, origin, `{"turn": 3}`).Has("turns.#.kept", "[true,true]", "kept_rounds", "1", "tool_calls.1.recorded", "true", "output", "GET /?n=2")

	early := fork(in, origin, `{"round": 1}`).Has("output", "One.")
	compare(in, origin, early).Has("first_difference", `{"kind":"message","turn":3,"left":{"text":"More"},"right":{}}`)
	in.Do("POST "+early.Path()+"/messages?wait=1m", `{"content": "More"}`).Has("tool_calls.1.recorded", "true")
	compare(in, origin, early).Lacks("first_difference")
}

func TestForkOfARowBelongsToNoTask(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		switch first := req.Messages[0].Text; {
		case first == "wait":
			return inTurn(Calls(`w {"n":1}`))(req)
		case first == "fail" && len(req.Messages) > 1:
			return llmtest.Turn{Status: 400, Error: "too long"}
		default:
			return inTurn(Calls(`t {"n":1}`))(req)
		}
	})
	tools := Tools(HTTPTool("t", "get", backend.URL), HTTPTool("w", "post", backend.URL, `"approval": true`))
	in.Do("POST /pipelines", Pipeline(Subtask("s", "end", LLMField("answer", "long_text", Asks("{{q}}", tools)))))
	in.Upload("", "fail", "wait", "pass")
	row := func(status string) Reply {
		return in.Get("/runs/" + in.Get("/runs?status="+status).Field("items.0.id"))
	}
	failed, waiting, completed := row("failed"), row("waiting"), row("completed")
	tasks := in.Get("/pipelines/p/tasks").Field("items.#.status")

	corrected := fork(in, failed, `{"round": 1, "prompt": %s}`, Asks("Do not {{q}}", tools)).
		Has("output", "GET /?n=1", "priority", "interactive").Lacks("task_id").Lacks("pipeline_id")
	compare(in, failed, corrected).Has("first_difference.kind", "turn", "first_difference.turn", "2", "left.error", "~too long")
	fork(in, completed, `{}`).Has("output", "GET /?n=1")
	open := fork(in, waiting, `{"round": 1, "tools": "live"}`).Has("status", "waiting", "tool_calls.0.status", "needs_response").Lacks(waiting.CallID(0))
	in.Do("POST "+open.Path()+"/tool-results?wait=1m", `{"results": [{"call_id": %q, "content": "typed"}]}`, open.CallID(0)).Has("output", "typed")

	in.Get("/inbox").Has("items.#.run_id", fmt.Sprintf("[%q]", waiting.Field("id")))
	in.Get(waiting.Path()).Has("tool_calls.0.status", "needs_approval")
	in.Get("/pipelines/p/tasks").Has("items.#.status", tasks)
	wantRequests(t, backend, 2)
}

func TestForkOutlivesItsOrigin(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, inTurn(Calls(`w {"n":1}`), Calls(`w {"n":2}`)))
	origin := in.Run(Tools(HTTPTool("w", "post", StartBackend(t).URL, `"approval": true`)))
	in.Do("POST "+origin.Path()+"/cancel", "")
	// What a cancellation has closed has no result to replay.
	fork(in, origin, `{}`).Has("tool_calls.0.status", "needs_response")
	forked := fork(in, origin, `{"round": 1}`).Has("tool_calls.0.status", "needs_response")
	if removed, err := retention.RemoveOld(t.Context(), in.DB, time.Now().Add(time.Hour)); removed != 1 || err != nil {
		t.Fatalf("removed %d runs: %v", removed, err)
	}
	in.Restart()
	in.Do("POST "+forked.Path()+"/tool-results?wait=1m", `{"results": [{"call_id": %q, "content": "typed"}]}`, forked.CallID(0)).
		Has("tool_calls.#.status", `["ok","needs_response"]`, "forked_from", origin.Field("id"))
	fork(in, forked, `{}`).Has("tool_calls.0.result", "typed")
	in.Send("GET "+origin.Path()+"/compare/"+forked.Field("id"), "").Refused(404, origin.Field("id"))
}

func TestRecordedForkNeedsNoEndpoint(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, inTurn(Calls(`ping {}`)))
	in.MCP("server", mcptest.Tool{Name: "ping", Handler: mcptest.Reply(mcptest.Text("pong"))})
	origin := in.Run(Bind("server")).Has("output", "pong")
	changed := fmt.Sprintf(`{"prompt": %s}`, Asks("Other", Bind("server")))

	in.Do("PATCH /endpoints/server", `{"active": false}`)
	fork(in, origin, changed).Has("output", "pong")
	in.Send("POST "+origin.Path()+"/fork", `{"tools": "live"}`).Refused(422, "server")

	in.Do("DELETE /endpoints/server", "")
	fork(in, origin, `{}`).Has("output", "pong")
	in.Send("POST "+origin.Path()+"/fork", changed).Refused(422, `no endpoint "server"`)
}

func TestFaultyForksAreRefused(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn { return Calls(`t {"n":1}`) })
	origin := in.Run(Tools(HTTPTool("t", "get", StartBackend(t).URL)), `"max_tool_rounds": 1`).Has("stop_reason", "round_limit", "rounds", "2")
	request := "POST " + origin.Path() + "/fork"
	for body, problem := range map[string]string{
		`{"round": 3}`:                        "round: the run has no round 3; it has 2",
		`{"round": -1}`:                       "round: the run has no round -1",
		`{"round": 2}`:                        "round: round 2 ended the run",
		`{"turn": 3}`:                         "turn: the run has no turn 3; give 1 to 2",
		`{"round": 1, "turn": 1}`:             "turn: takes the place of round",
		`{"tools": "real"}`:                   "tools: must be recorded or live",
		`{"model": "nobody/m"}`:               "model:",
		`{"metadata": []}`:                    "metadata:",
		`{"prompt": {"model": 1}}`:            "prompt.model:",
		`{"prompt": ` + Asks("{{new}}") + `}`: "variables.new:",
		`{"results": [{"call_id": "$CALL", "content": "x"}]}`: "results[0].call_id: the kept rounds have no call",
		`{"round": 1, "results": [{"call_id": "$CALL"}]}`:     "results[0].content:",
	} {
		in.Send(request, strings.ReplaceAll(body, "$CALL", origin.CallID(0))).Refused(422, problem)
	}
	in.Send(request, `{"prompt": "nothing"}`).Refused(404, "nothing")
	in.Send("POST /runs/run_0/fork", `{}`).Refused(404, "run_0")

	first := in.Send(request+"?wait=1m", `{"round": 1}`, "Idempotency-Key: k").Has("stop_reason", "round_limit")
	in.Send(request, `{"round": 1, "tools": "recorded"}`, "Idempotency-Key: k").Has("id", first.Field("id"))
	in.Send("POST "+first.Path()+"/fork", `{"round": 1}`, "Idempotency-Key: k").Refused(422, "Idempotency-Key")
	in.Get("/runs").Has("items.#", "2")
}
