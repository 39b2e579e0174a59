package pipeline_test

import (
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

func TestAWriteThatIsReusedCanBeReadWhole(t *testing.T) {
	tools := Tools(LongTool(t, "pay", "post", Lines(500)))
	version := func(text string) string {
		return Pipeline(Subtask("n", "end", LLMField("answer", "long_text", Asks(text, tools))))
	}
	in, _ := start(t, llmtest.Turns(
		Calls("pay {}"), llmtest.Turn{Status: 400, Error: "not now"},
		Calls("pay {}"), Reads("r1", 4990), Says("Paid.")), version("Pay"))
	batch := in.Upload("", "a").Has("counts.failed", "1").BatchPath()
	first := lastRun(in, batch)

	in.Do("POST /pipelines", version("Pay, please"))
	in.Do("POST "+tasks+"/move", "{}").Has("changed", "1")
	in.Do("POST "+tasks+"/retry", "{}")
	second := lastRun(in, batch).Has("tool_calls.0.reused_from", first.Field("id"), "tool_calls.1.result", "line00499\n")
	if got := in.Get(second.Path() + "/calls/" + second.CallID(0) + "/result").Body; got != Lines(500) {
		t.Errorf("the whole result is %q", got)
	}
}

func TestAnExampleHasTheToolsThatWereOfferedAndNoSummary(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.MCP("shop", mcptest.Tool{Name: "get_order", ReadOnly: true}, mcptest.Tool{Name: "get_parcel", ReadOnly: true})
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		if req.Last().Text == "Work" {
			return Calls(`search_tools {"query": "order"}`)
		}
		return Ponders()(req)
	})
	in.Do("PATCH /providers/fake", `{"models": {"m": {"context_window": 3000}}}`)
	prompt := Asks("{{q}}", Tools(LongTool(t, "step", "get", Lines(200))), `"max_tool_rounds": 20`,
		`"bindings": [{"search": true, "endpoints": [{"endpoint": "shop"}]}]`)
	in.Do("POST /pipelines", Pipeline(Subtask("n", "end", LLMField("answer", "long_text", prompt))))
	lastRun(in, in.Upload("", "Work").BatchPath()).Has("turns.#.summary", "~"+Summary)

	in.Get("/pipelines/p/export?format=openai").Lacks(Summary).Has(
		"tools.#.function.name", `["step","search_tools","get_order","read_result"]`, "messages.#", "28", "messages.27.content", "Done.")
}
