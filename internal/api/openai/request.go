package openai

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A Request asks for a chat completion.
type Request struct {
	Model     string           `json:"model"              doc:"A saved prompt: name, name@3 or name@label."`
	Messages  []Message        `json:"messages,omitzero"  doc:"They follow the prompt's own."`
	Variables prompt.Variables `json:"variables,omitzero"`
	Metadata  prompt.Variables `json:"metadata,omitzero"  doc:"Kept with the run, and read for the variables that variables lacks."`

	Stream        bool          `json:"stream,omitzero"`
	StreamOptions StreamOptions `json:"stream_options,omitzero"`

	Tools             []Tool     `json:"tools,omitzero"       doc:"Their calls come back to you."`
	ToolChoice        ToolChoice `json:"tool_choice,omitzero"`
	ParallelToolCalls *bool      `json:"parallel_tool_calls,omitzero"`

	Temperature         *float64       `json:"temperature,omitzero"`
	TopP                *float64       `json:"top_p,omitzero"`
	MaxTokens           *int           `json:"max_tokens,omitzero"`
	MaxCompletionTokens *int           `json:"max_completion_tokens,omitzero"`
	Stop                prompt.Stop    `json:"stop,omitzero"`
	Seed                *int64         `json:"seed,omitzero"`
	ReasoningEffort     string         `json:"reasoning_effort,omitzero" enum:"none,minimal,low,medium,high,xhigh,max"`
	ResponseFormat      ResponseFormat `json:"response_format,omitzero"`

	User             string `json:"user,omitzero"              doc:"Keeps the conversations of your users apart."`
	SafetyIdentifier string `json:"safety_identifier,omitzero" doc:"The same as user."`

	// Other has the members that Toolroom does not act on, for validateOther.
	Other map[string]jsontext.Value `json:",embed" hidden:"true"` //nolint:staticcheck,nolintlint // an option of this JSON package, which only some builds of the linter know
}

// UnmarshalJSON passes over unknown members below the top, as clients send back
// the messages that they got with additions of their own.
func (r *Request) UnmarshalJSON(data []byte) error {
	type members Request
	return document.Decode(data, (*members)(r), json.RejectUnknownMembers(false))
}

// StreamOptions go with a streamed reply.
type StreamOptions struct {
	IncludeUsage bool `json:"include_usage,omitzero"`
}

// A Tool is a function of the caller's.
type Tool struct {
	Type     string         `json:"type" enum:"function"`
	Function Function       `json:"function"`
	Request  jsontext.Value `json:"request,omitzero" hidden:"true"` // only to be refused
}

// A Function is a prompt.Function that needs no description.
type Function struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitzero"`
	Parameters  jsontext.Value `json:"parameters,omitzero"`
	Strict      bool           `json:"strict,omitzero"`
}

// A ToolChoice is written as a mode, or as a NamedChoice.
type ToolChoice struct{ prompt.ToolChoice }

// A NamedChoice forces a call of one tool.
type NamedChoice struct {
	Type     string `json:"type" enum:"function"`
	Function struct {
		Name string `json:"name"`
	} `json:"function"`
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *ToolChoice) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() != '{' {
		if err := c.ToolChoice.UnmarshalJSON(data); err != nil {
			return invalidToolChoice()
		}
		return nil
	}
	var named NamedChoice
	if err := json.Unmarshal(data, &named); err != nil {
		return invalidToolChoice()
	}
	if named.Type != "function" || named.Function.Name == "" {
		return invalidToolChoice()
	}
	c.Name = named.Function.Name
	return nil
}

func invalidToolChoice() error {
	return fault.Invalid("", `must be none, auto, required, or {"type": "function", "function": {"name": …}}`)
}

// A ResponseFormat asks for structured output.
type ResponseFormat struct {
	Type       llm.FormatType `json:"type" enum:"text,json_object,json_schema"`
	JSONSchema struct {
		Name        string         `json:"name"`
		Description string         `json:"description,omitzero"`
		Schema      jsontext.Value `json:"schema"`
		Strict      bool           `json:"strict,omitzero"`
	} `json:"json_schema,omitzero"`
}

// validate refuses what is wrong with a request whatever its prompt is.
func (r Request) validate() error {
	if r.Model == "" {
		return fault.Invalid("model", "is required: a saved prompt's name, with @version or @label if you like")
	}
	for _, name := range slices.Sorted(maps.Keys(r.Other)) {
		if err := validateOther(name, rawjson.Canonical(string(r.Other[name]))); err != nil {
			return err
		}
	}
	if r.MaxCompletionTokens != nil {
		return fault.Between("max_completion_tokens", *r.MaxCompletionTokens, 1, math.MaxInt32)
	}
	return nil
}

// validateOther accepts a parameter that Toolroom does not act on, if leaving it out
// would change nothing in the answer.
func validateOther(name, value string) error {
	var neutral string // the value that asks for nothing, if the parameter has one
	switch name {
	case "store", "service_tier", "prediction", "prompt_cache_key", "prompt_cache_options", "prompt_cache_retention":
		return nil
	case "n":
		neutral = "1"
	case "frequency_penalty", "presence_penalty", "top_logprobs":
		neutral = "0"
	case "logprobs":
		neutral = "false"
	case "logit_bias":
		neutral = "{}"
	case "modalities":
		neutral = `["text"]`
	case "verbosity":
		neutral = `"medium"`
	}
	switch {
	case value == "null" || value == neutral:
		return nil
	case neutral != "":
		return fault.Invalid(name, "is not supported, except as %s", neutral)
	default:
		return fault.Invalid(name, "is not supported")
	}
}

// modelCall returns what the request adds to its prompt.
func (r Request) modelCall() (call prompt.ModelCall, err error) {
	call = prompt.ModelCall{
		Variables:   prompt.Variables{},
		Messages:    make([]prompt.Message, len(r.Messages)),
		Settings:    r.settings(),
		ToolChoice:  r.ToolChoice.ToolChoice,
		SingleCalls: r.ParallelToolCalls != nil && !*r.ParallelToolCalls,
	}
	maps.Copy(call.Variables, r.Metadata)
	maps.Copy(call.Variables, r.Variables)
	for i, m := range r.Messages {
		if call.Messages[i], err = m.forPrompt(); err != nil {
			return call, fault.At("messages", i, err)
		}
	}
	for i, t := range r.Tools {
		switch {
		case t.Type != "function":
			return call, fault.At("tools", i, fault.Invalid("type", "must be function"))
		case t.Request != nil:
			return call, fault.At("tools", i, fault.Invalid("request", "is not supported; the server executes only the prompt's tools"))
		}
		call.Tools = append(call.Tools, prompt.Function(t.Function))
	}
	return call, nil
}

func (r Request) settings() prompt.Settings {
	schema := r.ResponseFormat.JSONSchema
	schema.Schema = prompt.Described(schema.Schema, schema.Description)
	return prompt.Settings{
		Temperature: r.Temperature, TopP: r.TopP, Stop: r.Stop, Seed: r.Seed,
		MaxTokens:      cmp.Or(r.MaxCompletionTokens, r.MaxTokens),
		Reasoning:      prompt.Reasoning{Effort: r.ReasoningEffort},
		ResponseFormat: prompt.ResponseFormat{Type: r.ResponseFormat.Type, Name: schema.Name, Schema: schema.Schema, Strict: schema.Strict},
	}
}
