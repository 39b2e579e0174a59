package llmtest_test

import (
	"testing"

	"github.com/toolroom-dev/toolroom/internal/llm"
	"github.com/toolroom-dev/toolroom/internal/llm/llmtest"
)

func TestAnswer(t *testing.T) {
	everywhere(t, func(t *testing.T, s setup) {
		c := s.start(t, llmtest.Turn{Reasoning: "It is winter there.", Text: "It is 4 °C in Oslo."})
		reply := c.turn()
		equal(t, "text", reply.Message.Text(), "It is 4 °C in Oslo.")
		equal(t, "reasoning", reply.Message.Reasoning, "It is winter there.")
		equal(t, "truncated", reply.Truncated, false)
		equal(t, "usage", reply.Usage, llm.Usage{
			Input:     llmtest.InputTokens,
			Cached:    llmtest.CachedTokens,
			Output:    llmtest.OutputTokens,
			Reasoning: llmtest.ReasoningTokens,
		})
		sent := c.sent()
		equal(t, "model", sent.Model, s.model)
		equal(t, "stream", sent.Stream, s.stream)
		equal(t, "key", sent.APIKey, apiKey)
		equal(t, "messages", sent.Messages, []llmtest.Message{{Role: "user", Text: "Weather in Oslo?"}})
		equal(t, "tools", sent.Tools, []llmtest.Tool{{Name: "weather", Description: "Made up.", Parameters: string(c.Tools[0].Parameters)}})
	})
}

func TestParallelCallsGoBackWithTheProvidersIDs(t *testing.T) {
	everywhere(t, func(t *testing.T, s setup) {
		calls := []llmtest.Call{
			{ID: "call_one", Name: "weather", Arguments: `{"city":"Oslo"}`},
			{ID: "call_two", Name: "weather", Arguments: `{"city":"Tromsø"}`},
		}
		c := s.start(t, llmtest.Turn{Text: "Let me look.", Calls: calls}, says("Cold."))
		equal(t, "calls", c.turn().Message.ToolCalls, []llm.ToolCall{
			{ProviderID: "call_one", Name: "weather", Arguments: `{"city":"Oslo"}`},
			{ProviderID: "call_two", Name: "weather", Arguments: `{"city":"Tromsø"}`},
		})
		c.turn()
		equal(t, "history", c.sent().Messages[1:], []llmtest.Message{
			{Role: "assistant", Text: "Let me look.", Calls: calls},
			{Role: "tool", CallID: "call_one", Text: "result of weather"},
			{Role: "tool", CallID: "call_two", Text: "result of weather"},
		})
	})
}
