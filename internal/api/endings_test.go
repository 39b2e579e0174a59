package api_test

import (
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

func TestRefusalIsNoAnswer(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	refusal := llmtest.Turn{Refusal: "I cannot help.", Calls: Calls(`pay {}`).Calls}
	in.Provider("fake", llmtest.OpenAIChat, func(llmtest.Request) llmtest.Turn { return refusal })
	tools := Tools(HTTPTool("pay", "post", backend.URL))
	in.Run(tools).Has("status", "completed", "stop_reason", "refusal", "refusal", "I cannot help.", "tool_calls.#", "0")

	saveAgent(in.Client, tools)
	in.Do(completions, greeting()).Has("choices.0.message", `{"role":"assistant","content":null,"refusal":"I cannot help."}`)
	stream := readStream(in.Client, greeting(streaming))
	if text, words := stream.text(), stream.all("choices.0.delta.refusal"); text != "" || words != "I cannot help." {
		t.Errorf("the stream has the content %q and the refusal %q", text, words)
	}
	if sent := len(backend.Requests("/")); sent != 0 {
		t.Errorf("the refused turns sent %d calls", sent)
	}
}

func TestHalfAnAnswerThatAFilterStoppedIsServedAsSuch(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model(llmtest.Turn{Raw: `{"choices": [{"finish_reason": "content_filter", "message": {"content": "Half"}}]}`})
	saveAgent(in.Client)
	in.Do(completions, greeting()).Has("choices.0.[finish_reason,message.content,message.refusal]",
		`["content_filter","Half","The provider withheld the answer (content_filter)."]`)
}

func TestCostIsUnknownWithoutUsage(t *testing.T) {
	t.Parallel()
	in := Start(t)
	silent := llmtest.Turn{Text: "Done.", Unmetered: true}
	in.Model(Calls(`missing {}`), silent, silent)
	in.Do("PATCH /providers/fake", `{"prices": {"m": {"input": 1000, "output": 5000}}}`)
	in.Run().Has("turns.#.cost_usd", "[0.2,null]", "[cost_usd,unmetered]", "[null,true]")

	in.Do("PATCH /providers/fake", `{"prices": {"m": {"input": 0, "output": 0}}}`)
	in.Run().Has("[cost_usd,unmetered]", "[0,true]")
}

func TestBrokenTurnIsTriedAgainAndPaidFor(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(llmtest.Turn{Raw: `{"usage": {"prompt_tokens": 7, "completion_tokens": 3}, "choices": [{"finish_reason": "abort",
		"message": {"content": "Half", "tool_calls": [{"function": {"name": "pay", "arguments": "{}"}}]}}]}`}, Says("Whole."))
	in.Run(Tools(HTTPTool("pay", "post", backend.URL))).
		Has("output", "Whole.", "turns.#.attempts", "[2]", "tool_calls.#", "0", "usage.[input_tokens,output_tokens]", "[107,23]")
}

func TestATurnThatNeverComesIsPaidFor(t *testing.T) {
	t.Parallel()
	in := Start(t)
	broken := llmtest.Turn{Raw: `{"usage": {"prompt_tokens": 7, "completion_tokens": 3}, "error": {"message": "Not today", "code": 400}}`}
	in.Model(broken, Says("Whole."))
	in.Do("PATCH /providers/fake", `{"prices": {"m": {"input": 1000000, "output": 0}}}`)
	run := in.Do("POST /runs?wait=1m", `{"prompt": {"model": "fake/m", "messages": [{"role": "user", "content": "Go"}]}}`).
		Has("status", "failed", "usage.[input_tokens,output_tokens]", "[7,3]", "cost_usd", "7")
	in.Do("POST "+run.Path()+"/retry?wait=1m", "").Has("usage.input_tokens", "107", "cost_usd", "107", "turns.#.cost_usd", "[100]")
}

func TestUnknownToolIsToldTheNamesThatTheModelKnows(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.MCP("shapes", mcptest.Tool{Name: "triangle.get"})
	in.Model(Calls(`triangle {}`, `triangle_get {}`), Says("Done."))
	in.Run(Bind("shapes")).Has("tool_calls.0.error", `unknown tool "triangle"; the tools are triangle_get`, "tool_calls.1.name", "triangle.get")
}

func TestAModelForTextIsToldOfAnImageAndGoesOn(t *testing.T) {
	t.Parallel()
	in := Start(t)
	model := in.Model(Calls(`missing {}`), Says("No chart."))
	const chart = `{"model": "fake/deepseek-chat", "messages": [{"role": "user", "content": "Draw"},
		{"role": "assistant", "tool_calls": [{"id": "a", "name": "draw", "arguments": {}}]},
		{"role": "tool", "tool_call_id": "a", "content": [{"type": "image", "url": "data:image/png;base64,iVBORw0KGgo="}]}]}`
	run := in.Do("POST /runs?wait=1m", `{"prompt": %s}`, chart).Has("output", "No chart.", "turns.#.[attempts,images_left_out]", "[[2,1],[1,1]]")
	if told := lastRequest(model).Results()[0].Text; !strings.Contains(told, "has an image here") {
		t.Errorf("the model was told %q", told)
	}
	in.Get(run.Path() + "/turns/1/request").Lacks("image_url")
}

func TestClaudeIsToldOfAFaultByThePropertysAlias(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.MCP("odata", mcptest.Tool{Name: "find", Schema: `{"type": "object", "required": ["$top"],
		"properties": {"$filter": {"type": "string"}, "$top": {"type": "integer"}}}`})
	in.Provider("fake", llmtest.Anthropic, llmtest.Turns(Calls(`find {"_filter": 1}`), Says("Done.")))
	in.Run(Bind("odata")).Has("tool_calls.0.error",
		"the arguments do not match the tool's schema: at /: missing property '_top'; at /_filter: got number, want string")
}
