package openaichat

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
)

// A request is the body of a call to the API, with the members that other servers add.
type request struct {
	Model           string         `json:"model"`
	Messages        []message      `json:"messages"`
	Tools           []tool         `json:"tools,omitzero"`
	ToolChoice      llm.ToolMode   `json:"tool_choice,omitzero"`
	ParallelCalls   *bool          `json:"parallel_tool_calls,omitzero"`
	CacheKey        string         `json:"prompt_cache_key,omitzero"`
	Stream          bool           `json:"stream,omitzero"`
	StreamOptions   streamOptions  `json:"stream_options,omitzero"`
	Temperature     *float64       `json:"temperature,omitzero"`
	TopP            *float64       `json:"top_p,omitzero"`
	MaxTokens       int            `json:"max_tokens,omitzero"`
	Stop            []string       `json:"stop,omitempty"`
	Seed            *int64         `json:"seed,omitzero"`
	ReasoningEffort string         `json:"reasoning_effort,omitzero"`
	ResponseFormat  responseFormat `json:"response_format,omitzero"`

	llm.Tuning // whose members have this API's names

	// Only a dialect sets these.
	MaxCompletionTokens int                 `json:"max_completion_tokens,omitzero"`
	RandomSeed          *int64              `json:"random_seed,omitzero"`
	Reasoning           openRouterReasoning `json:"reasoning,omitzero"`
	Thinking            thinking            `json:"thinking,omitzero"`

	features []*adapter.Feature // the optional ones that it uses
}

type streamOptions struct {
	IncludeUsage bool `json:"include_usage"`
}

// openRouterReasoning has an effort or a budget, never both.
type openRouterReasoning struct {
	Effort    string `json:"effort,omitzero"`
	MaxTokens int    `json:"max_tokens,omitzero"`
}

// thinking is DeepSeek's switch for reasoning.
type thinking struct {
	Type string `json:"type"`
}

type tool struct {
	Type     string            `json:"type"`
	Function function          `json:"function"`
	Cache    adapter.CacheMark `json:"cache_control,omitzero"`
}

type function struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitzero"`
	Parameters  jsontext.Value `json:"parameters"`
	Strict      bool           `json:"strict,omitzero"`
}

type responseFormat struct {
	Type   llm.FormatType `json:"type"`
	Schema namedSchema    `json:"json_schema,omitzero"`
}

type namedSchema struct {
	Name   string         `json:"name"`
	Schema jsontext.Value `json:"schema"`
	Strict bool           `json:"strict,omitzero"`
}

// newRequest encodes a prepared request in the dialect.
func (d dialect) newRequest(wire *llm.Wire) *request {
	settings := wire.Settings
	r := &request{
		Model:           wire.Model,
		Messages:        d.messages(wire),
		Stream:          settings.Stream,
		StreamOptions:   streamOptions{IncludeUsage: settings.Stream},
		Temperature:     settings.Temperature,
		TopP:            settings.TopP,
		MaxTokens:       settings.MaxTokens,
		Stop:            settings.Stop,
		Seed:            settings.Seed,
		ReasoningEffort: settings.Reasoning.Effort,
		ResponseFormat:  responseFormat{Type: settings.Format.Type},
		Tuning:          settings.Tuning,
	}
	if format := settings.Format; format.Type == llm.FormatSchema {
		r.ResponseFormat.Schema = namedSchema{Name: format.Name, Schema: format.Schema, Strict: format.Strict}
	}
	if len(wire.Tools) > 0 {
		r.Tools = make([]tool, len(wire.Tools))
		r.ToolChoice = wire.ToolChoice.Mode
	}
	if wire.AsksForSingleCalls() {
		r.ParallelCalls = new(false)
	}
	for i, t := range wire.Tools {
		r.Tools[i] = tool{
			Type:     "function",
			Function: function{Name: t.Name, Description: t.Description, Parameters: t.Parameters, Strict: t.Strict},
		}
	}
	d.translate(r, settings.Reasoning)
	return r
}
