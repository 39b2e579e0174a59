package openaichat

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
)

// A chunk is one event of a stream, or a whole reply.
type chunk struct {
	Choices []choice           `json:"choices"`
	Usage   *usage             `json:"usage"`
	Error   *adapter.ErrorBody `json:"error"`
	Groq    struct {
		Usage *usage              `json:"usage"`
		Error adapter.LooseString `json:"error"` // why it stopped the stream early
	} `json:"x_groq"`
}

// A choice is one candidate answer. A stream fills in its Delta, and a whole reply its Message.
type choice struct {
	Delta        delta               `json:"delta"`
	Message      *delta              `json:"message"`
	FinishReason string              `json:"finish_reason"`
	NativeReason adapter.LooseString `json:"native_finish_reason"` // that of the provider behind OpenRouter
	Usage        *usage              `json:"usage"`                // where Moonshot puts it
	Error        *adapter.ErrorBody  `json:"error"`
}

// A delta is a piece of the assistant's message, or all of it.
type delta struct {
	Content          content      `json:"content"`
	Refusal          string       `json:"refusal"`
	ToolCalls        []fragment   `json:"tool_calls"`
	ReasoningContent string       `json:"reasoning_content"`
	Reasoning        string       `json:"reasoning"`
	ReasoningDetails []detail     `json:"reasoning_details"`
	ExtraContent     extraContent `json:"extra_content"`
}

// A fragment is a piece of a call, or all of it.
type fragment struct {
	Index    int                 `json:"index"`
	ID       adapter.LooseString `json:"id"`
	Function struct {
		Name      string              `json:"name"`
		Arguments adapter.LooseString `json:"arguments"`
	} `json:"function"`
	ExtraContent extraContent `json:"extra_content"`
}

// content is a string or, from Mistral's reasoning models, a list of parts.
type content struct {
	text      string
	thinking  string
	signature string // of the thinking
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (c *content) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '[' {
		return json.UnmarshalDecode(dec, &c.text)
	}
	var parts []struct {
		Text      string  `json:"text"`
		Thinking  content `json:"thinking"`
		Signature string  `json:"signature"`
	}
	err := json.UnmarshalDecode(dec, &parts)
	var text, thinking strings.Builder
	for _, part := range parts {
		text.WriteString(part.Text)
		thinking.WriteString(part.Thinking.text)
		c.signature = cmp.Or(part.Signature, c.signature)
	}
	c.text = text.String()
	c.thinking = thinking.String()
	return err
}

// usage is a server's count of tokens.
type usage struct {
	Prompt        int64 `json:"prompt_tokens"`
	Completion    int64 `json:"completion_tokens"`
	Total         int64 `json:"total_tokens"`
	PromptDetails struct {
		Cached      int64 `json:"cached_tokens"`
		Written     int64 `json:"cache_write_tokens"`
		QwenWritten int64 `json:"cache_creation_input_tokens"`
	} `json:"prompt_tokens_details"`
	CompletionDetails struct {
		Reasoning int64 `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`

	// Other servers' names for the tokens of the cache and of reasoning.
	DeepSeekCached  int64 `json:"prompt_cache_hit_tokens"`
	MistralCached   int64 `json:"num_cached_tokens"`
	MoonshotCached  int64 `json:"cached_tokens"`
	ClaudeCached    int64 `json:"cache_read_input_tokens"`
	ClaudeWritten   int64 `json:"cache_creation_input_tokens"`
	SGLangReasoning int64 `json:"reasoning_tokens"`
}

// neutral returns the counts as every provider reports them.
func (u *usage) neutral() llm.Usage {
	// xAI and Gemini count reasoning in the total but not in the completion.
	uncounted := max(u.Total-u.Prompt-u.Completion, 0)
	cached := min(u.Prompt, cmp.Or(u.PromptDetails.Cached, u.DeepSeekCached, u.MistralCached, u.MoonshotCached, u.ClaudeCached))
	return llm.Usage{
		Input:      u.Prompt,
		Cached:     cached,
		CacheWrite: min(u.Prompt-cached, cmp.Or(u.PromptDetails.Written, u.PromptDetails.QwenWritten, u.ClaudeWritten)),
		Output:     u.Completion + uncounted,
		Reasoning:  cmp.Or(u.CompletionDetails.Reasoning, u.SGLangReasoning, uncounted),
	}
}
