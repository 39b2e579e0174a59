package engine_test

import (
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// callsForever makes the call until the model has to answer.
func callsForever(call string) llmtest.Script {
	return func(req llmtest.Request) llmtest.Turn {
		if req.ToolChoice == "none" {
			return Says("That is all.")
		}
		return Calls(call)
	}
}

func TestARunHasItsLargestBindingsRounds(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, callsForever("step {}"))
	in.Run(Tools(HTTPTool("step", "get", backend.URL)), `"max_tool_rounds": 30`).
		Has("stop_reason", "round_limit", "rounds", "30", "output", "That is all.")
}

func TestASpentBudgetBringsTheClosingTurn(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, callsForever("step {}"))
	tools := Tools(HTTPTool("step", "get", backend.URL)) + `, "max_tool_rounds": 100`

	// A turn has 120 tokens.
	run := in.Run(tools, `"budget": {"tokens": 360}`).Has("status", "completed", "stop_reason", "budget", "rounds", "3", "output", "That is all.")
	in.Do("POST "+run.Path()+"/messages?wait=1m", `{"content": "Go on"}`).Has("stop_reason", "budget", "rounds", "3")

	in.Send("POST /runs", `{"prompt": `+Prompt(`"budget": {"usd": 1}`)+`}`).Refused(422, "budget.usd: fake/m has no price")
	in.Send("POST /runs", `{"prompt": `+Prompt(`"budget": {"tokens": 0}`)+`}`).Refused(422, "budget.tokens")
	in.Do("PATCH /providers/fake", `{"prices": {"m": {"input": 10000, "output": 0}}}`) // a dollar a turn
	in.Run(tools, `"budget": {"usd": 1.5, "tokens": 100000}`).Has("stop_reason", "budget", "rounds", "2", "cost_usd", "3")
}

func TestABudgetHoldsWhenTokensAreNotReported(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Provider("fake", llmtest.OpenAIChat, func(req llmtest.Request) llmtest.Turn {
		turn := callsForever("step {}")(req)
		turn.Unmetered = true
		return turn
	})
	in.Do("PATCH /providers/fake", `{"prices": {"m": {"input": 1, "output": 1}}}`)
	tools := Tools(HTTPTool("step", "get", backend.URL)) + `, "max_tool_rounds": 100`
	in.Run(tools, `"budget": {"usd": 5}`).Has("stop_reason", "budget", "rounds", "1")
	in.Run(tools, `"budget": {"tokens": 500}`).Has("stop_reason", "budget")
}

func TestOneCallARoundIsEnforced(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Model(Calls("step {}", "step {}"), Says("Done."))
	in.Run(Tools(HTTPTool("step", "get", backend.URL)), `"settings": {"parallel_tool_calls": false}`).Has("tool_calls.#.status", `["ok","invalid"]`)
}
