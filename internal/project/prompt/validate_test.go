package prompt_test

import (
	"fmt"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func TestChecksSaveNothing(t *testing.T) {
	t.Parallel()
	in := Start(t)
	const pasted = `{"name": "t", "description": "A tool", "input_schema": {"type": "object"}}`
	in.Do("POST /checks/tool", pasted).Has("definition.schema.parameters", `{"type":"object"}`)
	in.Send("POST /checks/tool", `{"name": "t", "description": "A tool", "input_schema": {"type": "thing"}}`).Refused(422, "type")
	in.Do("POST /checks/prompt", Prompt(`"name": "p"`, Tools(pasted))).Has("tools.0.definition.schema.name", "t")
	in.Send("POST /checks/prompt", Prompt(Bind("nothing"))).Refused(422, "bindings[0].endpoints[0].endpoint")
	in.Get("/prompts").Has("items.#.name", `["weather"]`)
	in.Get("/tools").Has("items.#", "0")
}

func TestAModelSaysWhichChoicesItLacks(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("claude", llmtest.Anthropic, llmtest.Turns())
	in.Do("POST /checks/model", `{"model": "claude/claude-sonnet-4-5"}`).Has("tool_choices", "{}", "max_tools", "128")
	in.Do("POST /checks/model", `{"model": "claude/claude-sonnet-4-5", "settings": {"reasoning": "high"}}`).Has("tool_choices.@keys", `["any","named","required"]`)
	in.Send("POST /checks/model", `{"model": "nobody/m"}`).Refused(422, "nobody")
}

func TestATrialSendsWhatARunWould(t *testing.T) {
	t.Parallel()
	in := Start(t)
	tool := HTTPTool("t", "post", StartBackend(t).URL+"/t?v=1")
	const sent = `POST /t?v=1 {"n":2}`
	in.Do("POST /tool-trials", `{"tool": %s, "arguments": {"n":2}}`, tool).Has("status", "ok", "result", sent)
	in.Do("POST /tool-trials", `{"tool": %s, "arguments": {"n":"two"}}`, tool).Has("status", "invalid", "error", "~/n")
	in.Send("POST /tool-trials", fmt.Sprintf(`{"tool": %s}`, Tool("t"))).Refused(422, "tool.request")

	in.Model(Calls(`t {"n":2}`), Says("Done."))
	in.Run(Tools(tool)).Has("tool_calls.0.result", sent)
}
