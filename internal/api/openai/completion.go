package openai

import (
	"github.com/toolroom-dev/toolroom/internal/api/served"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// A Header is what a completion and each of its chunks begin with.
type Header struct {
	ID      string `json:"id"      doc:"The run's."`
	Object  string `json:"object"  enum:"chat.completion,chat.completion.chunk"`
	Created int64  `json:"created"`
	Model   string `json:"model"   doc:"The prompt and its version, as name@3, or the bare model."`
}

func headerOf(summary run.Summary, object string) Header {
	return Header{ID: summary.ID, Object: object, Created: summary.CreatedAt.Unix(), Model: served.ModelName(summary)}
}

// A Completion is a whole reply.
type Completion struct {
	Header
	Choices []Choice `json:"choices"`
	Usage   Usage    `json:"usage"`
}

// A Choice is one answer. A Completion always has exactly one.
type Choice struct {
	Index        int    `json:"index"`
	Message      Answer `json:"message"`
	FinishReason string `json:"finish_reason" enum:"stop,length,tool_calls,content_filter"`
}

// An Answer is the model's last turn, without the calls that the server has made.
type Answer struct {
	Role      llm.Role   `json:"role" enum:"assistant"`
	Content   *string    `json:"content"`
	Refusal   *string    `json:"refusal,omitzero" doc:"Why the model or its provider declined to answer."`
	ToolCalls []ToolCall `json:"tool_calls,omitzero"`
}

func finishReason(a served.Answer) string {
	switch a.Ending() {
	case served.EndFiltered:
		return "content_filter"
	case served.EndCalls:
		return "tool_calls"
	case served.EndLength:
		return "length"
	default:
		return "stop"
	}
}

// A Chunk is a piece of a streamed reply.
type Chunk struct {
	Header
	Choices []ChunkChoice `json:"choices"`
	Usage   *Usage        `json:"usage,omitzero" doc:"In a last chunk with no choices, if include_usage was set."`
}

// A ChunkChoice is a piece of the one Choice.
type ChunkChoice struct {
	Index        int     `json:"index"`
	Delta        Delta   `json:"delta"`
	FinishReason *string `json:"finish_reason"`
}

// A Delta is a piece of an Answer.
type Delta struct {
	Role      llm.Role    `json:"role,omitzero" enum:"assistant"`
	Content   string      `json:"content,omitzero"`
	Refusal   string      `json:"refusal,omitzero"`
	ToolCalls []CallDelta `json:"tool_calls,omitzero"`
}

// A CallDelta is a whole call, as none is passed on before it has been checked.
type CallDelta struct {
	Index int `json:"index"`
	ToolCall
}

// Usage counts the tokens of all the turns of one request.
type Usage struct {
	Prompt     int64           `json:"prompt_tokens"`
	Completion int64           `json:"completion_tokens"`
	Total      int64           `json:"total_tokens"`
	Cached     CachedTokens    `json:"prompt_tokens_details"`
	Reasoning  ReasoningTokens `json:"completion_tokens_details"`
}

// CachedTokens are those of the prompt's tokens that were read from a provider's cache, or written to it.
type CachedTokens struct {
	Tokens  int64 `json:"cached_tokens"`
	Written int64 `json:"cache_write_tokens,omitzero"`
}

// ReasoningTokens are those of the completion's tokens that the model spent on reasoning.
type ReasoningTokens struct {
	Tokens int64 `json:"reasoning_tokens"`
}

func usageOf(u llm.Usage) Usage {
	return Usage{Prompt: u.Input, Completion: u.Output, Total: u.Input + u.Output, Cached: CachedTokens{u.Cached, u.CacheWrite}, Reasoning: ReasoningTokens{u.Reasoning}}
}
