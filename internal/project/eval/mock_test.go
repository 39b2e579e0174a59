package eval_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// obeys makes the calls that the first user's message lists, which are separated by semicolons,
// one in each round. It then says all their results.
func obeys(req llmtest.Request) llmtest.Turn {
	var results []string
	for _, m := range req.Messages {
		if m.Role == "tool" {
			results = append(results, m.Text)
		}
	}
	if calls := strings.Split(req.Messages[0].Text, "; "); len(results) < len(calls) {
		return Calls(calls[len(results)])
	}
	return Says(strings.Join(results, "; "))
}

// caseOf returns a case whose question lists calls for obeys.
func caseOf(calls string, members ...string) string {
	return fmt.Sprintf(`{%s}`, strings.Join(append(members, fmt.Sprintf(`"name": %q, "variables": {"q": %[1]q}`, calls)), ", "))
}

// runOf returns the run of a case's first try by the baseline.
func runOf(c Client, checkPath string, i int) Reply {
	return c.Get("/runs/" + c.Get(checkPath+"/results").Field(fmt.Sprintf("items.%d.tries.0.run_id", i)))
}

func TestACallGoesToTheRecordingAndThenToTheFirstMockThatFits(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, obeys)
	suite := fmt.Sprintf(`{"name": "s", "prompt": %s, "mocks": [
		{"tool": "find", "when": "arguments.n == 1", "result": {"found": 1}},
		{"tool": "find", "error": "busy", "times": 1},
		{"tool": "find", "when": "arguments.n < 9", "result": "small"}], "cases": [%s]}`, finder(backend, "{{q}}"), strings.Join([]string{
		caseOf(`find {"n":1}; find {"n":2}; find {"n":2}`),
		caseOf(`find {"n":1}; find {"n":3}`, `"mocks": [{"tool": "find", "when": "arguments.n == 1", "result": "own"}]`),
		caseOf(`find {"n":1}; find {"n":4}; find {"n":5}`, `"recording": [{"tool": "find", "result": "any"}, {"tool": "find", "arguments": {"n": 4}, "result": "four"}]`),
		caseOf(`find {"n":9}; find {"n":9}`),
		caseOf(`find {}`),
	}, ", "))

	path, reply := check(in.Client, `{"suite": %s}`, suite)
	reply.Has("live_tools", Absent, "[passed_cases,failed_cases,error_cases]", "[3,1,1]")
	runOf(in.Client, path, 0).Has("tool_calls.#.mock", `["mocks[0]","mocks[1]","mocks[2]"]`, "output", `~{"found":1}; Error`, "output", "~busy; small")
	runOf(in.Client, path, 1).Has("tool_calls.#.mock", `["cases[1].mocks[0]","mocks[1]"]`)
	runOf(in.Client, path, 2).Has("output", "any; four; any")
	in.Get(path+"/results?failed=true").Has("items.#.status", `["failed","error"]`, "items.#.tries.0.divergences.0.field", `["recording","mocks[0].when"]`)
	in.Get("/inbox").Has("items.#", "0")
	if n := len(backend.Requests("/find")); n != 0 {
		t.Errorf("the backend had %d requests", n)
	}
}

func TestAnotherPromptNeedNotHaveTheToolOfAMock(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, agrees)
	suite := suiteOf(Asks("{{q}}", Tools(Tool("find"), Tool("pay"))), numbered(1), `"mocks": [{"tool": "pay", "result": 1}]`)
	_, reply := check(in.Client, `{"suite": %s, "prompt": %s}`, with(suite, `"mocks": [{"tool": "find", "result": 1}]`), Asks("{{q}}"))
	reply.Has("status", "passed", "warnings.0", "~their mocks are not used: find, pay")
}

func TestOnlyALiveMockReachesABackend(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, obeys)
	prompt := Asks("{{q}}", Tools(HTTPTool("find", "post", backend.URL+"/find"), HTTPTool("pay", "post", backend.URL+"/pay")))
	suite := fmt.Sprintf(`{"name": "s", "prompt": %s, "mocks": [{"tool": "find", "when": "arguments.n == 1", "live": true}], "cases": [%s, %s, %s]}`,
		prompt, caseOf(`find {"n":1}`), caseOf(`find {"n":2}`), caseOf(`pay {"n":1}`))

	path, reply := check(in.Client, `{"suite": %s}`, suite)
	reply.Has("live_tools", `["find"]`, "passed_cases", "1", "failed_cases", "2")
	runOf(in.Client, path, 0).Has("output", "~POST /find")
	if found, paid := len(backend.Requests("/find")), len(backend.Requests("/pay")); found != 1 || paid != 0 {
		t.Errorf("the backend had %d and %d requests, want 1 and 0", found, paid)
	}

	_, reply = check(in.Client, `{"suite": %s, "tools": "live"}`, suite)
	reply.Has("status", "passed", "warnings.0", "~passes over mocks")
}

func TestFirstCallsAreCheckedAndNotMade(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	fake := in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if req.Last().Text == "Chat" {
			return Says("Hello")
		}
		return Calls(strings.Split(req.Last().Text, "; ")...)
	})
	ownTool := Tools(HTTPTool("pay", "post", backend.URL+"/pay"))
	expects := func(calls string) string { return `"expect": {"only": true, "calls": [` + calls + `]}` }
	const small, paid = `{"tool": "find", "schema": {"properties": {"n": {"maximum": 2}}, "required": ["n"]}}`, `{"tool": "pay"}`
	suite := fmt.Sprintf(`{"name": "s", "until": "first_calls", "prompt": %s, "cases": [%s]}`, finder(backend, "{{q}}"), strings.Join([]string{
		caseOf(`pay {}; find {"n":2}`, ownTool, expects(small+", "+paid), `"follow_ups": ["More"]`),
		caseOf(`Chat`, `"expect": {"rounds": 0}`),
		caseOf(`find {"n":3}`, expects(small)),
		caseOf(`find {"n":1}`, ownTool, expects(paid)),
		caseOf(`find {"n":2}`, `"expect": {"rounds": 0}`),
		caseOf(`pay {}`, expects(paid)), // which only other cases have
	}, ", "))

	for _, tools := range []string{"recorded", "live"} {
		path, reply := check(in.Client, `{"suite": %s, "tools": %q}`, suite, tools)
		reply.Has("warnings.0", "~passes over follow_ups",
			"variants.0.substitutions", `[{"expected":"","called":"find","cases":1},{"expected":"pay","called":"find","cases":1}]`)
		in.Get(path+"/results").Has("items.#.passed", "[true,true,false,false,false,false]", "items.2.tries.0.divergences.0.message", "~do not fit the schema")
		runOf(in.Client, path, 0).Has("status", "completed", "stop_reason", "tool_calls")
	}
	wantTurns(t, fake, 12)
	if n := len(backend.Requests("/find")) + len(backend.Requests("/pay")); n != 0 {
		t.Errorf("the backend had %d requests", n)
	}
}

func TestACasesToolKeepsNoCredential(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, obeys)
	pay := strings.Replace(HTTPTool("pay", "post", backend.URL+"/pay"), `"method"`, `"headers": {"X-API-Key": "sesame-0123456789"}, "method"`, 1)
	in.Do("POST /suites", `{"name": "s", "prompt": %s, "cases": [%s]}`, Asks("{{q}}"), caseOf("pay {}", Tools(pay), `"mocks": [{"tool": "pay", "live": true}]`)).
		Has("captured.#", "1").Lacks("sesame")
	_, reply := check(in.Client, `{"suite": "s"}`)
	reply.Has("status", "passed")
	if sent := backend.Requests("/pay"); len(sent) != 1 || sent[0].Get("X-API-Key") != "sesame-0123456789" {
		t.Errorf("the backend had %v", sent)
	}
	in.MustNotHold("sesame")
}

func TestEachCallOfARoundIsAnsweredInItsOwnWay(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if req.Last().Role == "user" {
			return Calls(`find {"n":1}`, `find {"n":2}`, `find {"n":3}`, `find {"n":4}`, `find {"n":5}`)
		}
		return Says("yes")
	})
	in.Provider("side", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn { return Says("made up " + Lines(20_000)) })
	mocks := fmt.Sprintf(`"mocks": [{"tool": "find", "when": "arguments.n == 2", "live": true}, {"tool": "find", "result": %q, "times": 2},
		{"tool": "find", "simulate": {"model": "side/m"}, "times": 4}, {"tool": "find", "error": "no more"}]`, Lines(30_000))
	path, reply := check(in.Client, `{"suite": %s}`, with(suiteOf(finder(backend, "{{q}}"), numbered(1), `"follow_ups": ["Again"]`), mocks))
	reply.Has("status", "passed")
	runOf(in.Client, path, 0).Has(
		"tool_calls.#.mock", `["mocks[1]","mocks[0]","mocks[1]","mocks[2]","mocks[2]","mocks[2]","mocks[0]","mocks[2]","mocks[3]","mocks[3]"]`,
		"tool_calls.0.result_bytes", "300000", "tool_calls.4.result_bytes", "200007")
	if n := len(backend.Requests("/find")); n != 2 {
		t.Errorf("the backend had %d requests, want 2", n)
	}
}

func TestALiveMockKeepsToItsEndpointsRules(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, obeys)
	backend := in.OpenAPI("shop")
	suite := fmt.Sprintf(`{"name": "s", "prompt": %s, "mocks": [{"tool": "getOrder", "live": true}, {"tool": "addNote", "live": true}], "cases": [%s, %s]}`,
		Asks("{{q}}", Bind("shop")), caseOf(`getOrder {"id":7}`), caseOf(`addNote {"text":"a"}`))
	in.Do("PATCH /endpoints/shop", `{"approval": "writes"}`)
	path, _ := check(in.Client, `{"suite": %s}`, suite)
	in.Get(path+"/results").Has("items.#.status", `["passed","failed"]`, "items.1.tries.0.divergences.0.message", "~needs_approval")
	if read, written := len(backend.Requests("/orders/7")), len(backend.Requests("/notes")); read != 1 || written != 0 {
		t.Errorf("the backend had %d reads and %d writes, want 1 and 0", read, written)
	}

	in.Do("PATCH /endpoints/shop", `{"active": false}`)
	in.Send("POST /suite-checks", `{"suite": `+suite+`}`).Refused(422, "mocks[0].live")
}

func TestToolsThatAreFoundBySearchHaveMocksToo(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, obeys)
	shop := in.MCP("shop", mcptest.Tool{Name: "find_order"}, mcptest.Tool{Name: "cancel_order"}, mcptest.Tool{Name: "refund_order"})
	const search = `search_tools {"query":"order"}; `
	path, _ := check(in.Client, `{"suite": {"name": "s", "prompt": %s, "cases": [%s, %s],
		"mocks": [{"tool": "find_order", "live": true}, {"tool": "cancel_order", "result": "cancelled"}]}}`,
		Asks("{{q}}", `"bindings": [{"search": true, "endpoints": [{"endpoint": "shop"}]}]`),
		caseOf(search+"find_order {}; cancel_order {}"), caseOf(search+"refund_order {}"))
	in.Get(path+"/results").Has("items.#.passed", "[true,false]", "items.1.tries.0.divergences.0.field", "recording")
	if calls := shop.Calls(); len(calls) != 1 || calls[0].Name != "find_order" {
		t.Errorf("the server had the calls %+v", calls)
	}
}

func TestASimulatedToolEndsAtTheRoundLimit(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if req.ToolChoice == "none" {
			return Says("yes")
		}
		return Calls("find {}")
	})
	side := in.Provider("side", llmtest.OpenAIChat, playsAll)
	path, _ := check(in.Client, `{"suite": %s}`, with(suiteOf(Asks("{{q}}", Tools(Tool("find")), `"max_tool_rounds": 2`), numbered(1)), simulated))
	runOf(in.Client, path, 0).Has("stop_reason", "round_limit")
	wantTurns(t, side, 2)
}

func TestASuiteUsesTheSecretsOfItsCasesTools(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, obeys)
	pay := func(key string) string {
		return Tools(strings.Replace(HTTPTool("pay", "post", backend.URL+"/pay"), `"method"`, `"headers": {"X-API-Key": "`+key+`"}, "method"`, 1))
	}
	saved := in.Do("POST /suites", `{"name": "s", "prompt": %s, "cases": [%s, %s], "rows": {"file": "a.csv", "data": "cQox", %s}}`,
		Asks("{{q}}"), caseOf("a"), caseOf("b", pay("sesame-0123456789")), pay("barley-0123456789")).Has("captured.#", "2")
	in.Do("POST /suites", `{"name": "other", "prompt": %s, "cases": [%s]}`, Asks("{{q}}"), caseOf("a"))
	for _, secret := range []string{saved.Field("captured.0.secret"), saved.Field("captured.1.secret")} {
		in.Get("/secrets/"+secret+"/uses").Has("items.#.[kind,name]", `[["suite","s"]]`)
	}
}
