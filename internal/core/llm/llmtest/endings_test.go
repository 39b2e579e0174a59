package llmtest_test

import (
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// One call of the weather tool, as each API spells it in a whole reply.
const (
	chatCall      = `{"id":"a","function":{"name":"weather","arguments":"{}"}}`
	responsesCall = `{"type":"function_call","id":"fc_1","call_id":"a","name":"weather","arguments":"{}"}`
	anthropicCall = `{"type":"tool_use","id":"a","name":"weather","input":{}}`
	geminiCall    = `{"functionCall":{"name":"weather"}}`
)

func TestWithheldAnswerIsARefusalWithoutCalls(t *testing.T) {
	for _, tt := range []struct {
		kind         llmtest.Kind
		body, reason string
	}{
		{llmtest.OpenAI, `{"status":"incomplete","incomplete_details":{"reason":"content_filter"},"output":[` + responsesCall + `]}`, "content_filter"},
		{llmtest.OpenAIChat, `{"choices":[{"finish_reason":"content_filter","message":{"tool_calls":[` + chatCall + `]}}]}`, "content_filter"},
		{llmtest.Anthropic, `{"content":[` + anthropicCall + `],"stop_reason":"refusal","stop_details":{"explanation":"Made up."}}`, "Made up."},
		{llmtest.Gemini, `{"candidates":[{"content":{"parts":[` + geminiCall + `]},"finishReason":"SAFETY"}]}`, "SAFETY"},
		{llmtest.Gemini, `{"candidates":[{"content":{"parts":[{"text":"It"}]},"finishReason":"PUP_LIMITED_DISABLED"}]}`, "PUP_LIMITED_DISABLED"},
		{llmtest.Gemini, `{"promptFeedback":{"blockReason":"OTHER"}}`, "OTHER"},
	} {
		c := newSetup(tt.kind, false).start(t, llmtest.Turn{Raw: tt.body}, says("Yes."))
		reply := c.turn()
		expect.DeepEqual(t, string(tt.kind), reply.Refusal, "The provider withheld the answer ("+tt.reason+").")
		expect.DeepEqual(t, "calls", reply.Message.ToolCalls, nil)
		expect.DeepEqual(t, "truncated", reply.Truncated, false)

		c.add(user("Something else, then?"))
		expect.DeepEqual(t, "the next turn's refusal", c.turn().Refusal, "")
	}
}

func TestBrokenTurnGivesNoCallsAndMayBeRetried(t *testing.T) {
	chat := func(ending string) llmtest.Turn {
		return events(`{"choices":[{"delta":{"content":"Half","tool_calls":[`+chatCall+`]}}]}`, ending, "[DONE]")
	}
	anthropic := func(reason string) llmtest.Turn {
		return llmtest.Turn{Raw: `{"content":[` + anthropicCall + `],"stop_reason":"` + reason + `"}`}
	}
	gemini := func(reason string) llmtest.Turn {
		return events(`{"candidates":[{"content":{"parts":[` + geminiCall + `]},"finishReason":"` + reason + `"}]}`)
	}
	responses := func(before, ending string) llmtest.Turn {
		return events(`{"type":"response.output_item.`+before+`}`, `{"type":"response.`+ending+`}`)
	}
	const done = `done","item":` + responsesCall
	for kind, turns := range map[llmtest.Kind]map[string]llmtest.Turn{
		llmtest.OpenAIChat: {
			"abort":                   chat(`{"choices":[{"finish_reason":"abort"}]}`),
			"repetition":              chat(`{"choices":[{"finish_reason":"repetition"}]}`),
			"network_error":           chat(`{"choices":[{"finish_reason":"network_error"}]}`),
			"MALFORMED_FUNCTION_CALL": chat(`{"choices":[{"finish_reason":"stop","native_finish_reason":"MALFORMED_FUNCTION_CALL"}]}`),
			"over_capacity":           chat(`{"choices":[{"finish_reason":"stop"}],"x_groq":{"error":"over_capacity"}}`),
		},
		llmtest.Anthropic: {
			"schema_enforcement_failed": anthropic("schema_enforcement_failed"),
			"server_timeout":            anthropic("server_timeout"),
			"pause_turn":                anthropic("pause_turn"),
		},
		llmtest.Gemini: {"OTHER": gemini("OTHER"), "TOO_MANY_TOOL_CALLS": gemini("TOO_MANY_TOOL_CALLS")},
		llmtest.OpenAI: {
			"failed":         responses(done, `failed","response":{}`),
			"interrupted":    responses(done, `incomplete","response":{"incomplete_details":{"reason":"interrupted"}}`),
			"never finished": responses(`added","item":`+responsesCall, `completed","response":{"output":[]}`),
		},
	} {
		for reason, turn := range turns {
			failure := newSetup(kind, true).start(t, turn).failure()
			expect.Contains(t, failure.Message, reason)
			expect.DeepEqual(t, "the kind of "+reason, failure.Kind, llm.Outage)
		}
	}
	for _, reason := range []string{"eos_token", "stop_sequence", "end_turn", "null", "COMPLETE"} {
		reply := newSetup(llmtest.OpenAIChat, true).start(t, chat(`{"choices":[{"finish_reason":"`+reason+`"}]}`)).turn()
		expect.DeepEqual(t, reason, []any{len(reply.Message.ToolCalls), reply.Truncated}, []any{1, false})
	}
}

func TestRefusalKeepsTheModelsWords(t *testing.T) {
	for _, kind := range []llmtest.Kind{llmtest.OpenAI, llmtest.OpenAIChat} {
		bothWays(t, kind, func(t *testing.T, s setup) {
			reply := s.start(t, llmtest.Turn{Refusal: "I cannot help."}).turn()
			expect.DeepEqual(t, "refusal", reply.Refusal, "I cannot help.")
			expect.DeepEqual(t, "text", reply.Message.Text(), "I cannot help.")
			expect.DeepEqual(t, "output tokens", reply.Usage.Output, llmtest.OutputTokens)
		})
	}
}

func TestMissingTokensAreNotTakenForNone(t *testing.T) {
	everywhere(t, func(t *testing.T, s setup) {
		expect.DeepEqual(t, "unmetered", s.start(t, says("Cold.")).turn().Unmetered, false)
	})
	const chatAnswer = `"choices":[{"finish_reason":"stop","message":{"content":"Cold."}}]`
	for body, kind := range map[string]llmtest.Kind{
		`{` + chatAnswer + `}`: llmtest.OpenAIChat,
		`{` + chatAnswer + `,"usage":{"prompt_tokens":0,"completion_tokens":0}}`:            llmtest.OpenAIChat,
		`{` + chatAnswer + `,"usage":{"prompt_tokens":7}}`:                                  llmtest.OpenAIChat,
		`{` + chatAnswer + `,"usage":{"total_tokens":7}}`:                                   llmtest.OpenAIChat,
		`{"status":"completed","output":[` + responsesCall + `],"usage":null}`:              llmtest.OpenAI,
		`{"content":[` + anthropicCall + `],"stop_reason":"tool_use"}`:                      llmtest.Anthropic,
		`{"candidates":[{"content":{"parts":[` + geminiCall + `]},"finishReason":"STOP"}]}`: llmtest.Gemini,
	} {
		expect.DeepEqual(t, body, newSetup(kind, false).start(t, llmtest.Turn{Raw: body}).turn().Unmetered, true)
	}
}

func TestAFailedAttemptHasTheTokensThatWereReported(t *testing.T) {
	for kind, turn := range map[llmtest.Kind]llmtest.Turn{
		llmtest.OpenAIChat: events(`{"x_groq":{"error":"over capacity","usage":{"prompt_tokens":7}}}`),
		llmtest.OpenAI:     events(`{"type":"response.failed","response":{"error":{"code":"server_error"},"usage":{"input_tokens":7}}}`),
		llmtest.Anthropic:  events(`{"type":"message_start","message":{"usage":{"input_tokens":7}}}`),
		llmtest.Gemini:     events(`{"usageMetadata":{"promptTokenCount":7}}`),
	} {
		c := newSetup(kind, true).start(t, turn)
		reply, err := c.adapter.Generate(t.Context(), c.Request, nil)
		expect.DeepEqual(t, string(kind), []any{err != nil, reply.Usage}, []any{true, llm.Usage{Input: 7}})
	}
}
