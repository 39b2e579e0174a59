package llmtest_test

import (
	"fmt"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func TestTaggedReasoningIsNoPartOfTheAnswer(t *testing.T) {
	everywhere(t, func(t *testing.T, s setup) {
		c := s.start(t, says("<think>It is {winter}.</think> {}"), says("Yes."))
		message := c.turn().Message
		expect.DeepEqual(t, "reasoning and text", []string{message.Reasoning, message.Text()}, []string{"It is {winter}.", "{}"})
		c.add(user("Really?"))
		c.turn()
		if s.kind == llmtest.OpenAIChat {
			expect.DeepEqual(t, "the turn sent back", c.sent().Messages[1].Text, "<think>It is {winter}.</think> {}")
		}
	})
}

func TestTagsAreFoundWhereverTheStreamIsCut(t *testing.T) {
	for _, tt := range []struct{ said, finish, reasoning, text string }{
		{"\n<think>\na < b</think>\n\n12 </think>", "stop", "a < b", "12 </think>"},
		{"<think>\n\n</think>\n\n12", "stop", "", "12"},
		{"[THINK]Hm.[/THINK]12", "stop", "Hm.", "12"},
		{"<think>Hm, </th", "length", "Hm, </th", ""},
		{"<think> opens a block.", "stop", "", "<think> opens a block."},
		{"Write <think>so</think>.", "stop", "", "Write <think>so</think>."},
		{" <thin", "stop", "", " <thin"},
		{"[1]", "stop", "", "[1]"},
	} {
		var turns []llmtest.Turn
		for size := 1; size <= len(tt.said); size++ {
			var data []string
			for at := 0; at < len(tt.said); at += size {
				data = append(data, fmt.Sprintf(`{"choices":[{"delta":{"content":%q}}]}`, tt.said[at:min(at+size, len(tt.said))]))
			}
			turns = append(turns, events(append(data, `{"choices":[{"finish_reason":"`+tt.finish+`"}]}`)...))
		}
		c := newSetup(llmtest.OpenAIChat, true).start(t, turns...)
		for range turns {
			streamed := ""
			reply, err := c.adapter.Generate(t.Context(), c.Request, func(d llm.Delta) { streamed += d.Text })
			expect.DeepEqual(t, tt.said, []any{err, reply.Message.Reasoning, reply.Message.Text(), streamed}, []any{nil, tt.reasoning, tt.text, tt.text})
		}
	}
}

func TestReasoningThatThePromptOpenedIsNoPartOfTheAnswer(t *testing.T) {
	for said, want := range map[string][]string{
		"It is winter.\n</think>\n\n{}": {"It is winter.", "{}"},
		"Use `a`.</think>12":            {"Use `a`.", "12"},
		"</think>\n\n12":                {"", "12"},
		"12</think>":                    nil,
		"End with </think> there.":      nil,
		"End with `</think>`.":          nil,
		"So:\n```\n</think>\n```":       nil,
		`{"end": "a</think>"}`:          nil,
	} {
		if want == nil {
			want = []string{"", said}
		}
		c := streaming(llmtest.OpenAIChat, "qwq").start(t, says(said), says("Yes."))
		reply, err := c.adapter.Generate(t.Context(), c.Request, nil)
		expect.DeepEqual(t, said, []any{err, reply.Message.Reasoning, reply.Message.Text()}, []any{nil, want[0], want[1]})
		c.add(reply.Message, user("Really?"))
		c.turn()
		expect.DeepEqual(t, "the turn sent back", c.sent().Messages[1].Text, said)
	}
}

func TestMistralGetsItsThinkingBackAndItsCacheCounted(t *testing.T) {
	c := streaming(llmtest.OpenAIChat, "mistral-medium-latest").start(t, events(
		`{"choices":[{"delta":{"content":[{"type":"thinking","thinking":[{"type":"text","text":"Look "}]}]}}]}`,
		`{"choices":[{"delta":{"content":[{"type":"thinking","thinking":[{"type":"text","text":"it up."}]}]}}]}`,
		`{"choices":[{"delta":{"content":"Wait.","tool_calls":[`+chatCall+`]},"finish_reason":"tool_calls"}],`+
			`"usage":{"prompt_tokens":100,"completion_tokens":20,"num_cached_tokens":64}}`), says("Done."))
	expect.DeepEqual(t, "usage", c.turn().Usage, llm.Usage{Input: 100, Cached: 64, Output: 20})
	c.turn()
	c.wants(members{"messages.1.content": `[{"type":"thinking","thinking":[{"type":"text","text":"Look it up."}]},{"type":"text","text":"Wait."}]`})
}
