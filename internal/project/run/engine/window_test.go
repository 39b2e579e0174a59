package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// ponders takes some rounds, each with a long thought, and summarises when it is asked to.
func ponders(rounds int) llmtest.Script {
	taken := 0
	return func(req llmtest.Request) llmtest.Turn {
		if len(req.Tools) == 0 {
			return Says(fmt.Sprintf("%d steps are done.", taken))
		}
		if taken++; taken > rounds {
			return Says("Done.")
		}
		turn := Calls("ledger {}")
		turn.Text, turn.Reasoning = strings.Repeat("thought", 100), "Next."
		return turn
	}
}

func TestALongRunKeepsWithinItsWindowAtEveryProvider(t *testing.T) {
	t.Parallel()
	in := Start(t)
	tools := Tools(HTTPTool("ledger", "get", serveText(t, ledgerText(100))))
	for _, kind := range llmtest.Kinds() {
		fake := in.Provider(string(kind), kind, ponders(14)).SetWindow(llmtest.Window{Tokens: 3000})
		in.Do("PATCH /providers/"+string(kind), `{"models": {"m": {"context_window": 3000}}, "prices": {"m": {"input": 0, "output": 50000}}}`)
		run := in.Do("POST /runs?wait=1m", `{"model": "%s/m", "prompt": %s}`, kind, Prompt(tools, `"max_tool_rounds": 20`)).
			Has("output", "Done.", "rounds", "14", "messages.#", "30", "turns.0.window.limit", "3000")

		requests := fake.Requests()
		run.Has("turns.#", fmt.Sprint(len(requests)), "cost_usd", fmt.Sprint(len(requests))) // a dollar a turn, for summaries too
		summaries := gjson.Get(run.Body, "turns.#.summary").Array()
		if len(fake.Overflows()) > 0 || len(summaries) == 0 || len(gjson.Get(run.Body, "turns.#.window.cleared").Array()) == 0 {
			t.Fatalf("%s has refused %d requests, and the turns are %s", kind, len(fake.Overflows()), run.Field("turns"))
		}
		if last := requests[len(requests)-1]; !strings.Contains(last.Body, summaries[len(summaries)-1].String()) || !strings.HasPrefix(last.Messages[0].Text, "Go") {
			t.Errorf("the last request to %s is %s", kind, last.Body)
		}
		wantRebuilt(t, in, run, fake)
	}
}

func TestAWindowIsLearntFromARefusalAndKeptForTheRun(t *testing.T) {
	t.Parallel()
	in := Start(t)
	text := ledgerText(1200) // 28 KB
	tools := Tools(HTTPTool("ledger", "get", serveText(t, text)))
	for name, withoutNumbers := range map[string]bool{"stated": false, "unstated": true} {
		fake := in.Provider(name, llmtest.OpenAIChat, readsToTheEnd("ledger {}")).SetWindow(llmtest.Window{Tokens: 4096, WithoutNumbers: withoutNumbers})
		run := in.Do("POST /runs?wait=1m", `{"model": "%s/m", "prompt": %s}`, name, Prompt(tools)).
			Has("status", "completed", "output", asRead(text), "turns.1.window.cut", "[2]", "tool_calls.0.truncated", "false")
		if refused := len(fake.Overflows()); refused == 0 || refused > 2 {
			t.Errorf("with the window %s, %d requests were refused", name, refused)
		}
		if !withoutNumbers {
			run.Has("turns.0.window.limit", Absent, "turns.1.window.limit", "4096", "turns.1.attempts", "2")
		}
	}
}

func TestARunFailsIfWhatMustStayDoesNotFit(t *testing.T) {
	t.Parallel()
	in := Start(t)
	fake := in.Model(Says("Done.")).SetWindow(llmtest.Window{Tokens: 1000})
	long := fmt.Sprintf(`{"prompt": {"model": "fake/m", "messages": [{"role": "user", "content": %q}]}}`, strings.Repeat("word ", 2000))
	const why = "~the first and last user message and the tools always stay, and at about 2568 tokens they do not fit the model's context window of 1000"
	in.Do("POST /runs?wait=1m", "%s", long).Has("status", "failed", "error", why, "error", "~HTTP 400")

	in.Do("PATCH /providers/fake", `{"models": {"m": {"context_window": 1000}}}`)
	failed := in.Do("POST /runs?wait=1m", "%s", long).Has("status", "failed", "error", why)
	if len(fake.Overflows()) != 1 {
		t.Errorf("%d requests were sent", len(fake.Overflows()))
	}
	in.Provider("larger", llmtest.OpenAIChat, llmtest.Turns(Says("Done.")))
	in.Do("POST "+failed.Path()+"/retry?wait=1m", `{"model": "larger/m"}`).Has("output", "Done.")
}

func TestAResultThatIsCutInTheLastRoundCanBeReadOn(t *testing.T) {
	t.Parallel()
	in := Start(t)
	text := ledgerText(600)
	fake := in.Provider("fake", llmtest.OpenAIChat, readsToTheEnd("ledger {}")).SetWindow(llmtest.Window{Tokens: 3000})
	run := in.Run(Tools(HTTPTool("ledger", "get", serveText(t, text))), `"max_tool_rounds": 1`).
		Has("output", asRead(text), "stop_reason", "round_limit")
	wantRebuilt(t, in, run, fake)
}

func TestToolsGiveWayToALongMessage(t *testing.T) {
	t.Parallel()
	in := Start(t)
	var tools []string
	for i := range 10 {
		tools = append(tools, fmt.Sprintf(`{"name": "get_order_%d", "description": %q}`, i, strings.Repeat("gets an order ", 70)))
	}
	fake := in.Model(Calls(`search_tools {"query": "order"}`), Says("Done.")).SetWindow(llmtest.Window{Tokens: 4000})
	in.Do("PATCH /providers/fake", `{"models": {"m": {"context_window": 4000}}}`)
	run := in.Do("POST /runs?wait=1m", `{"prompt": %s}`, Asks(strings.Repeat("word ", 2000), Tools(tools...))).Has("output", "Done.")
	wantOffered(t, fake, 0, "search_tools")
	if offered := fake.Requests()[1].ToolNames(); len(offered) < 2 {
		t.Errorf("after the search the model has %q", offered)
	}
	wantRebuilt(t, in, run, fake)
}

// wantRebuilt checks that the journal gives each request as it was sent.
func wantRebuilt(t *testing.T, in *Install, run Reply, fake *llmtest.Server) {
	t.Helper()
	for i, sent := range fake.Requests() {
		rebuilt := in.Get(fmt.Sprintf("%s/turns/%d/request", run.Path(), i+1)).Field("body")
		if rawjson.Canonical(rebuilt) != rawjson.Canonical(sent.Body) {
			t.Fatalf("turn %d sent\n%s\nand the journal gives\n%s", i+1, sent.Body, rebuilt)
		}
	}
}
