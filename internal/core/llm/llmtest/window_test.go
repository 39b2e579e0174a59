package llmtest_test

import (
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

// figures are what a refusal says of a request's length.
type figures struct {
	kind          llm.ErrorKind
	window, input int
}

func figuresOf(failure *llm.Error) figures {
	return figures{failure.Kind, failure.ContextWindow, failure.InputTokens}
}

func TestARequestOverTheWindowIsRefusedWithItsFigures(t *testing.T) {
	everywhere(t, func(t *testing.T, s setup) {
		c := s.start(t, says("Cold."))
		c.Tools = nil
		c.Messages = []llm.Message{user(strings.Repeat("four", 51))}
		c.fake.SetWindow(llmtest.Window{Tokens: 50})
		want := figures{llm.TooLong, 50, 51}
		if s.kind == llmtest.OpenAI {
			want = figures{kind: llm.TooLong}
		}
		expect.DeepEqual(t, "the refusal", figuresOf(c.failure()), want)

		c.fake.SetWindow(llmtest.Window{Tokens: 50, WithoutNumbers: true})
		expect.DeepEqual(t, "the refusal without numbers", figuresOf(c.failure()), figures{kind: llm.TooLong})
		expect.DeepEqual(t, "overflows", len(c.fake.Overflows()), 2)

		c.fake.SetWindow(llmtest.Window{Tokens: 204, Count: func(text string) int { return len(text) }})
		expect.DeepEqual(t, "the input of a request that just fits", c.turn().Usage.Input, 204)
		expect.DeepEqual(t, "the fake's count", c.sent().Tokens, 204)
	})
}

func TestSomeModelsNeedRoomForTheirWholeAnswer(t *testing.T) {
	for _, s := range []setup{streaming(llmtest.OpenAIChat, "qwen3"), streaming(llmtest.Anthropic, "claude-opus-4-1")} {
		c := s.start(t)
		c.Settings.MaxTokens = 90
		c.fake.SetWindow(llmtest.Window{Tokens: 100})
		got := figuresOf(c.failure())
		expect.DeepEqual(t, s.model, got, figures{llm.TooLong, 100, c.fake.Overflows()[0].Tokens})
	}
}

// The figures are made up, and the words around them are each provider's.
func TestFiguresAreReadFromEveryWording(t *testing.T) {
	for message, want := range map[string]figures{
		"This model's maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens (8000 in the messages, 1000 in the functions).":                                {llm.TooLong, 8192, 9000},
		"This model's maximum context length is 8192 tokens. However, you requested 9500 tokens (9000 in the messages, 500 in the completion).":                                            {llm.TooLong, 8192, 9000},
		"Input tokens exceed the configured limit of 8192 tokens. Your messages resulted in 9000 tokens.":                                                                                  {llm.TooLong, 8192, 9000},
		"This endpoint's maximum context length is 8192 tokens. However, you requested about 9500 tokens (7000 of text input, 500 of image input, 1500 of tool input, 500 in the output).": {llm.TooLong, 8192, 9000},
		"prompt is too long: 9,000 tokens > 8,192 maximum":                                                                                               {llm.TooLong, 8192, 9000},
		"The input token count exceeds the maximum number of tokens allowed 8192.":                                                                       {llm.TooLong, 8192, 0},
		"Unable to submit request because the input token count is 9000 but model only supports up to 8192.":                                             {llm.TooLong, 8192, 9000},
		"request (9000 tokens) exceeds the available context size (8192 tokens), try increasing it":                                                      {llm.TooLong, 8192, 9000},
		"Trying to keep the first 9000 tokens when context the overflows. However, the model is loaded with context length of only 8192 tokens":          {llm.TooLong, 8192, 9000},
		"The number of tokens to keep from the initial prompt is greater than the context length (n_keep: 9000>= n_ctx: 8192).":                          {llm.TooLong, 8192, 9000},
		"Cannot truncate prompt with n_keep (9000) >= n_ctx (8192)":                                                                                      {llm.TooLong, 8192, 9000},
		"'max_tokens' is too large: 500. This model's maximum context length is 8192 tokens and your request has 8000 input tokens (500 > 8192 - 8000).": {llm.TooLong, 8192, 8000},
		"You passed 9000 input tokens and requested 0 output tokens. However, the model's context length is only 8192 tokens":                            {llm.TooLong, 8192, 9000},
		"The decoder prompt (length 9000) is longer than the maximum model length of 8192.":                                                              {llm.TooLong, 8192, 9000},
		"Prompt contains 9000 tokens and 0 draft tokens, too large for model with 8192 maximum context length":                                           {llm.TooLong, 8192, 9000},
		"This model's maximum prompt length is 8192 but the request contains 9000 tokens.":                                                               {llm.TooLong, 8192, 9000},
		"The input (9000 tokens) is longer than the model's context length (8192 tokens).":                                                               {llm.TooLong, 8192, 9000},
		"Please reduce the length of the messages or completion. Current length is 9000 while limit is 8192":                                             {llm.TooLong, 8192, 9000},
		"prompt token count of 9000 exceeds the limit of 8192":                                                                                           {llm.TooLong, 8192, 9000},
		"Your request exceeded model token limit: 8192":                                                                                                  {llm.TooLong, 8192, 0},
		"Range of input length should be [1, 8192]":                                                                                                      {llm.TooLong, 8192, 0},
		"prompt is too long: 99999999999999999999 tokens > 8192 maximum":                                                                                 {llm.TooLong, 8192, 0},

		// vLLM stops counting once the window is full, so its figure is not the input's size.
		"This model's maximum context length is 8192 tokens. However, you requested 500 output tokens and your prompt contains at least 7693 input tokens": {llm.TooLong, 8192, 0},
	} {
		c := streaming(llmtest.OpenAIChat, "qwen3").start(t, llmtest.Turn{Status: 400, Error: message})
		expect.DeepEqual(t, message, figuresOf(c.failure()), want)
	}
}

func TestFiguresAreReadFromAStream(t *testing.T) {
	c := streaming(llmtest.OpenAIChat, "qwen3").start(t,
		events(`{"error":{"code":400,"message":"No.","type":"exceed_context_size_error","n_prompt_tokens":9000,"n_ctx":8192}}`))
	expect.DeepEqual(t, "the refusal", figuresOf(c.failure()), figures{llm.TooLong, 8192, 9000})
}

func TestARateLimitOnTokensIsNotAboutLength(t *testing.T) {
	for _, message := range []string{
		"Rate limit reached for m on tokens per minute (TPM): Limit 6000, Used 5000, Requested 2000. Please try again in 10s.",
		"This request would exceed the rate limit for your organization of 30,000 input tokens per minute. Reduce the prompt length or the maximum tokens requested, or try again later.",
		"Too many tokens, please wait before trying again.",
	} {
		c := streaming(llmtest.OpenAIChat, "qwen3").start(t, llmtest.Turn{Status: 429, Error: message})
		expect.DeepEqual(t, message, figuresOf(c.failure()), figures{kind: llm.Outage})
	}
}

func TestWritesToTheCacheAreCounted(t *testing.T) {
	const answer = `{"choices":[{"message":{"content":"Cold."},"finish_reason":"stop"}],"usage":{"prompt_tokens":100,"completion_tokens":1,`
	for body, kind := range map[string]llmtest.Kind{
		answer + `"prompt_tokens_details":{"cached_tokens":60,"cache_write_tokens":30}}}`: llmtest.OpenAIChat,
		answer + `"cache_read_input_tokens":60,"cache_creation_input_tokens":30}}`:        llmtest.OpenAIChat,
		`{"status":"completed","output":[{"type":"message","content":[{"type":"output_text","text":"Cold."}]}],` +
			`"usage":{"input_tokens":100,"output_tokens":1,"input_tokens_details":{"cached_tokens":60,"cache_write_tokens":30}}}`: llmtest.OpenAI,
	} {
		c := newSetup(kind, false).start(t, llmtest.Turn{Raw: body})
		expect.DeepEqual(t, body, c.turn().Usage, llm.Usage{Input: 100, Cached: 60, CacheWrite: 30, Output: 1})
	}
}
