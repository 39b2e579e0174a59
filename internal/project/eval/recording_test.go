package eval_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/pdf/pdftest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// plays gives each run the same turns, and then repeats the last result.
func plays(turns ...llmtest.Turn) llmtest.Script {
	return func(req llmtest.Request) llmtest.Turn {
		if n := len(req.Results()); n < len(turns) {
			return turns[n]
		}
		return Says(req.Last().Text)
	}
}

func firstTry(in *Install, checkPath string) Reply {
	in.TB.Helper()
	return in.Get("/runs/" + in.Get(checkPath+"/results").Field("items.0.tries.0.run_id"))
}

func TestACaseKeepsWholeResults(t *testing.T) {
	t.Parallel()
	in := Start(t, func(o *app.Options) { o.Limits.MaxRequestBytes = 100_000 })
	in.Provider("fake", llmtest.OpenAIChat, plays(Calls("paper {}"), Calls("long {}"), Reads("r2", 29_990)))
	run := func(lines int) Reply {
		return in.Run(Tools(LongTool(t, "long", "get", Lines(lines)), LongTool(t, "paper", "get", pdftest.New(1))))
	}
	origin := run(3000).Has("output", "line02999\n")
	record(in, "s", origin).Has("document.cases.0.recording.#.tool", `["paper","long"]`, "document.cases.0.recording.1.result", Lines(3000),
		"document.cases.0.recording.0.pdfs.#", "1", "document.cases.0.expect", `{"calls":[{"tool":"paper","arguments":{}},{"tool":"long","arguments":{}}],"rounds":2}`)
	path, reply := check(in.Client, `{"suite": "s"}`)
	reply.Has("status", "passed")
	replayed := firstTry(in, path).Has("output", "line02999\n", "tool_calls.1.result", origin.Field("tool_calls.1.result"))
	in.Get(origin.Path() + "/compare/" + replayed.Field("id")).Lacks("first_difference")

	path, _ = check(in.Client, `{"suite": "s", "tools": "live"}`)
	in.Get(path+"/update").Has("changed", "[]", "document.cases.0.recording.1.result", Lines(3000))

	large := run(11_000)
	in.Send("POST /suite-recordings", fmt.Sprintf(`{"name": "large", "runs": [%q]}`, large.Field("id"))).
		Refused(413, "runs[0]: the long results and files of "+large.Field("id")+" do not fit a suite, whose limit is 100000 bytes")
}

func TestBuiltInCallsCountOnlyIfACaseNamesThem(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.MCP("shop", mcptest.Tool{Name: "get_order", ReadOnly: true})
	in.Provider("fake", llmtest.OpenAIChat, plays(Calls(`search_tools {"query": "order"}`), Calls("get_order {}"), Reads("r2", 1990)))
	document := Prompt(`"bindings": [{"search": true, "max_result_bytes": 1000, "endpoints": [{"endpoint": "shop"}]}]`)
	const order, search = `{"tool": "get_order"}`, `{"tool": "search_tools"}`
	expectations := []struct{ expect, diverges string }{
		{`{"calls": [` + order + `], "only": true, "in_order": true, "rounds": 1, "answer": {"equals": "line00199", "cel": "size(calls) == rounds"}}`, ""},
		{`{"calls": [` + search + `, ` + order + `], "only": true, "in_order": true}`, ""},
		{`{"answer": {"cel": "calls.exists(c, c.tool == 'read_result')"}}`, ""},
		{`{"calls": [` + order + `, ` + search + `], "in_order": true}`, "expect.in_order"},
		{`{"not_called": ["read_result"]}`, "expect.not_called[0]"},
		{`{"calls": [{"tool": "other"}], "rounds": 3}`, "expect.calls[0]"},
	}
	var cases []string
	for i, e := range expectations {
		cases = append(cases, fmt.Sprintf(`{"name": "%d", "recording": [{"tool": "get_order", "result": %q}], "expect": %s}`, i, Lines(200), e.expect))
	}
	path, _ := check(in.Client, `{"suite": {"name": "s", "prompt": %s, "cases": [%s]}}`, document, strings.Join(cases, ", "))
	results := in.Get(path + "/results")
	for i, e := range expectations {
		if got := results.Field(fmt.Sprintf("items.%d.tries.0.divergences.0.field", i)); got != e.diverges {
			t.Errorf("%s diverges at %q, want %q", e.expect, got, e.diverges)
		}
	}
	in.Get(path+"/update").Has("document.cases.5.expect", `{"calls":[{"tool":"get_order","arguments":{}}],"rounds":1}`,
		"document.cases.3.expect.calls.#.tool", `["search_tools","get_order"]`, "still_failing", "[5]")
}

func TestAReplayOfALongRunSeesWhatItsModelSaw(t *testing.T) {
	t.Parallel()
	in := Start(t)
	_, members := in.Pondering()
	origin := in.Run(members).Has("turns.#.summary", "~"+Summary)
	record(in, "s", origin).Has("document.cases.0.expect.rounds", "12")
	path, reply := check(in.Client, `{"suite": "s"}`)
	reply.Has("status", "passed")
	firstTry(in, path).Has("turns.#.window", origin.Field("turns.#.window"))
}

func TestACaseMayExpectItsBudgetToEndIt(t *testing.T) {
	t.Parallel()
	in, backend := startFinding(t)
	origin := in.Do("POST /runs?wait=1m", `{"prompt": %s}`, finder(backend, "Find 1", `"budget": {"tokens": 1}`)).Has("stop_reason", "budget")
	record(in, "s", origin).Has("document.cases.0.expect.stop_reason", "budget")
	_, reply := check(in.Client, `{"suite": "s"}`)
	reply.Has("status", "passed")

	path, _ := check(in.Client, `{"suite": "s", "prompt": %s}`, finder(backend, "Find 1"))
	in.Get(path+"/results").Has("items.0.tries.0.divergences.#.field", `["expect.stop_reason"]`, "items.0.tries.0.divergences.0.got", "answer")
	in.Get(path+"/update").Has("document.cases.0.expect.stop_reason", "answer", "still_failing", "[]")

	for members, problem := range map[string]string{
		`"expect": {"stop_reason": "refusal"}`:                            "cases[0].expect.stop_reason: must be answer, round_limit or budget",
		`"files": [{"name": "../a", "data": ""}]`:                         "cases[0].files[0].name: ",
		`"files": [{"name": "a", "data": "", "follow_up": 1}]`:            "cases[0].files[0].follow_up: ",
		`"files": [{"name": "a", "data": ""}, {"name": "a", "data": ""}]`: "cases[0].files[1].name: ",
		`"files": [{"name": "a", "data": ""}]`:                            "cases[0].files: only run_code can read",
	} {
		in.Send("POST /suite-checks", fmt.Sprintf(`{"suite": {"name": "s", "prompt": %s, "cases": [{"name": "c", %s}]}}`, Prompt(), members)).Refused(422, problem)
	}
}
