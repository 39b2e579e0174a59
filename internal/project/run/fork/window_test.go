package fork_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/project/run/retention"
)

// firstSummary returns the number of a run's first turn that is a summary.
func firstSummary(t *testing.T, run Reply) int {
	t.Helper()
	n := 1 + slices.IndexFunc(gjson.Get(run.Body, "turns").Array(), func(turn gjson.Result) bool { return turn.Get("summary").Exists() })
	if n == 0 {
		t.Fatalf("no turn is a summary: %s", run.Field("turns"))
	}
	return n
}

func lastRequest(fake *llmtest.Server) llmtest.Request {
	return fake.Requests()[len(fake.Requests())-1]
}

func TestAForkSendsWhatItsOriginSentAtThatTurn(t *testing.T) {
	t.Parallel()
	in := Start(t)
	fake, members := in.Pondering()
	origin := in.Run(members).Has("output", "Done.")
	sent, summary := fake.Requests(), firstSummary(t, origin)

	for _, turn := range []int{1, summary - 1, summary, summary + 1, summary + 2, len(sent)} {
		before := len(fake.Requests())
		forked := fork(in, origin, `{"turn": %d}`, turn).Has("output", "Done.", "rounds", "12", "turns.#", fmt.Sprint(len(sent)))
		if got := fake.Requests()[before].Body; got != sent[turn-1].Body {
			t.Errorf("at turn %d the fork sent\n%s\nand its origin\n%s", turn, got, sent[turn-1].Body)
		}
		compare(in, origin, forked).Lacks("first_difference")
	}
	fork(in, origin, `{"round": %d}`, summary).Has("kept_rounds", fmt.Sprint(summary), "turns.#(kept==true)#|#", fmt.Sprint(summary+1))

	// A model with room needs no summary, which is no difference.
	in.Provider("large", llmtest.Anthropic, Ponders())
	roomy := fork(in, origin, `{"model": "large/m"}`).Has("turns.#", "13")
	compare(in, origin, roomy).Lacks("first_difference")
	changed := fork(in, roomy, `{"round": 12, "results": [{"call_id": %q, "content": "other"}]}`, roomy.CallID(11))
	compare(in, origin, changed).Has("first_difference.turn", "12", "first_difference.left.turn", fmt.Sprint(len(sent)-1), "first_difference.right.turn", Absent)
}

func TestEditsFollowTheirMessagesIntoAnotherPrompt(t *testing.T) {
	t.Parallel()
	in := Start(t)
	fake, members := in.Pondering()
	prompt := func(messages ...string) string {
		return fmt.Sprintf(`{"model": "fake/m", "messages": [%s], %s}`, strings.Join(messages, ", "), members)
	}
	const system, task = `{"role": "system", "content": "Work."}`, `{"role": "user", "content": "Go"}`
	example := func(id, thought string) string {
		return fmt.Sprintf(`{"role": "assistant", "content": %q, "tool_calls": [{"id": %q, "name": "step", "arguments": {}}]},
			{"role": "tool", "tool_call_id": %[2]q, "content": "example"}`, thought, id)
	}
	start := func(document string) Reply {
		return in.Do("POST /runs?wait=1m", `{"prompt": %s, "messages": [{"role": "user", "content": "Early"}, {"role": "user", "content": "Late"}]}`, document).
			Has("output", "Done.")
	}
	// rounds returns the messages of a request from the oldest round that it still has.
	rounds := func(req llmtest.Request) string {
		return fmt.Sprint(req.Messages[slices.IndexFunc(req.Messages, func(m llmtest.Message) bool { return strings.HasPrefix(m.Text, "thought") }):])
	}
	origin := start(prompt(system, task, example("a", "Like this.")))
	want, turns := rounds(lastRequest(fake)), origin.Field("turns.#")
	for _, document := range []string{prompt(task), prompt(system), prompt(system, system, task, example("a", "So."), example("b", "Or so."))} {
		forked := fork(in, origin, `{"turn": %s, "prompt": %s}`, turns, document).Has("output", "Done.", "turns.#", turns)
		req := lastRequest(fake)
		if rounds(req) != want || !strings.Contains(req.Body, Summary) {
			t.Errorf("with the prompt %s the fork sent\n%.80v\nand its origin\n%.900s", forked.Field("messages.#.role"), req.Messages, want)
		}
		if document == prompt(system) && req.Messages[1].Text != "Early" {
			t.Errorf("the first user message is missing from %v", req.Messages)
		}
	}

	// The first summary is of the prompt's example alone, and means nothing without that.
	origin = start(prompt(task, example("a", strings.Repeat("example", 1100))))
	origin.Has(fmt.Sprintf("turns.%d.window.summarized", firstSummary(t, origin)-1), "[1,2]")
	fork(in, origin, `{"round": 2, "prompt": %s}`, prompt(task)).Has("output", "Done.", "rounds", "12", "messages.#", "28")
}

func TestAnotherModelHasItsOwnWindow(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, Ponders()).SetWindow(llmtest.Window{Tokens: 3000})
	in.Provider("large", llmtest.OpenAIChat, Ponders())
	origin := in.Run(Tools(LongTool(t, "step", "get", Lines(200))), `"max_tool_rounds": 30`)
	last := fmt.Sprintf("turns.%d.window.limit", gjson.Get(origin.Body, "turns.#").Int()-1)
	fork(in, origin, `{"round": 12}`).Has(last, "3000")
	fork(in, origin, `{"round": 12, "model": "large/m"}`).Has("output", "Done.", "turns.@reverse.0.window.limit", Absent)
}

func TestAResultThatTheModelWouldNotSeeCannotBeReplaced(t *testing.T) {
	t.Parallel()
	in := Start(t)
	_, members := in.Pondering()
	origin := in.Run(members)
	replace := func(round, call int) Reply {
		return in.Send("POST "+origin.Path()+"/fork?wait=1m", fmt.Sprintf(`{"round": %d, "results": [{"call_id": %q, "content": "new"}]}`, round, origin.CallID(call)))
	}
	replace(12, 0).Refused(422, "results[0].call_id: the model would not see the new result, as the old one was cleared to make room for turn").
		Refused(422, "fork with round 1")
	replace(1, 0).Has("messages.2.content", "new", "output", "Done.")
}

func TestAForkReadsOnInLongResultsAfterItsOriginIsGone(t *testing.T) {
	t.Parallel()
	in := Start(t)
	text := Lines(500)
	fake := in.Model(
		Calls("first {}"), Reads("r1", 1000), Calls("second {}"), Says("Done."),
		Says("Replaced."),
		Calls("ask {}"), Calls("second {}"), Reads("r1", 4990), Reads("r4", 2345), Says("Done."))
	tools := Tools(LongTool(t, "first", "get", text), LongTool(t, "second", "get", strings.ToUpper(text)), Tool("ask"))
	origin := in.Run(tools)

	// Only the end of the result is new, which the model has not seen.
	replaced := fork(in, origin, `{"round": 3, "results": [{"call_id": %q, "content": %q}]}`, origin.CallID(0), text[:4990]+"the end..\n").
		Has("warnings", `["results[0] does not change what read_result gave of the old result in round 2, which is kept"]`)
	compare(in, origin, replaced).Has("first_difference.kind", "result", "first_difference.turn", "1")

	// The new prompt's example must not take the handle of a kept result.
	document := strings.Replace(Prompt(tools), `"Go"}`, `"Go"}, {"role": "assistant", "tool_calls": [{"id": "a", "name": "ask", "arguments": {}}]},
		{"role": "tool", "tool_call_id": "a", "content": "example"}`, 1)
	forked := fork(in, origin, `{"round": 1, "prompt": %s}`, document).Has("status", "waiting", "tool_calls.#.handle", `["r1","r3"]`)
	if removed, err := retention.RemoveOld(t.Context(), in.DB, time.Now().Add(time.Hour)); removed != 2 || err != nil {
		t.Fatalf("removed %d runs: %v", removed, err)
	}
	in.Do("POST "+forked.Path()+"/tool-results?wait=1m", `{"results": [{"call_id": %q, "content": "typed"}]}`, forked.CallID(1)).
		Has("tool_calls.2.recorded", "true", "tool_calls.3.result", "line00499\n", "tool_calls.4.result", "~"+strings.ToUpper(text[2345:3345])+"\n[truncated")
	if offered := lastRequest(fake).ToolNames(); !slices.Contains(offered, "read_result") {
		t.Errorf("the fork is offered %q", offered)
	}
}

func TestAForkHasFoundToolsAndFindsOnlyItsOwn(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.MCP("shop", mcptest.Tool{Name: "get_order", ReadOnly: true}, mcptest.Tool{Name: "list_orders", ReadOnly: true})
	fake := in.Provider("fake", llmtest.OpenAIChat, inTurn(Calls(`search_tools {"query": "order"}`), Calls("get_order {}")))
	binding := `"bindings": [{"search": true, "endpoints": [{"endpoint": "shop", "tools": [%s]}]}]`
	origin := in.Run(fmt.Sprintf(binding, `"*"`)).Has("tool_calls.0.result", "~list_orders")

	fork(in, origin, `{"round": 1}`)
	if requests := fake.Requests(); requests[3].Body != requests[1].Body {
		t.Errorf("the fork sent\n%s\nand its origin\n%s", requests[3].Body, requests[1].Body)
	}
	fork(in, origin, `{}`).Has("tool_calls.0.recorded", "true", "tool_calls.0.result", origin.Field("tool_calls.0.result"))
	fork(in, origin, `{"prompt": %s}`, Prompt(fmt.Sprintf(binding, `"get_order"`))).Has("tool_calls.1.recorded", "true").Lacks("list_orders")
}
