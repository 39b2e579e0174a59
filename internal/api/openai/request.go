package openai

import (
	"cmp"
	"math"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolroom-dev/toolroom/internal/api/served"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A Request asks for a chat completion.
type Request struct {
	Model     string           `json:"model"              doc:"A saved prompt: name, name@3 or name@label. For an owner, also provider/model-id."`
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

	FrequencyPenalty *float64      `json:"frequency_penalty,omitzero"`
	PresencePenalty  *float64      `json:"presence_penalty,omitzero"`
	TopK             *int          `json:"top_k,omitzero"`
	LogitBias        llm.LogitBias `json:"logit_bias,omitzero"`
	Verbosity        string        `json:"verbosity,omitzero" enum:"low,medium,high"`

	Identifiers
	served.OtherMembers
}

// UnmarshalJSON passes over unknown members below the top.
func (r *Request) UnmarshalJSON(data []byte) error {
	type members Request
	return served.DecodeOpen(data, (*members)(r))
}

// Identifiers say whose conversation a request is part of.
type Identifiers struct {
	User             string `json:"user,omitzero"              doc:"Keeps the conversations of your users apart. The run of a delegate token acts for this user."`
	SafetyIdentifier string `json:"safety_identifier,omitzero" doc:"The same as user."`
	Session          string `json:"session,omitzero"           doc:"In place of the conversation's."`
}

// Identify gives a request its user and its session. Beside a user, safety_identifier is
// mostly a hash of that, and so no name to act for.
func (ids Identifiers) Identify(req *served.Request) {
	req.User = cmp.Or(ids.User, ids.SafetyIdentifier)
	req.UserKey = cmp.Or(ids.SafetyIdentifier, ids.User)
	req.Session = ids.Session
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

// ValidateTool takes a tool's type and its request, and refuses any tool but a function that
// the caller executes.
func ValidateTool(toolType string, request jsontext.Value) error {
	if toolType != "function" {
		return fault.Invalid("type", "must be function")
	}
	return served.RefuseToolRequest(request)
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
func (c *ToolChoice) UnmarshalJSON(data []byte) (err error) {
	c.ToolChoice, err = DecodeToolChoice(data, "function.name", `{"type": "function", "function": {"name": …}}`)
	return err
}

// DecodeToolChoice decodes a mode, or an object that forces a function. namePath is where the
// object has that function's name, and example shows such an object in a fault.
func DecodeToolChoice(data []byte, namePath, example string) (choice prompt.ToolChoice, _ error) {
	var isValid bool
	if value := gjson.ParseBytes(data); value.IsObject() {
		choice.Name = value.Get(namePath).Str
		isValid = value.Get("type").Str == "function" && choice.Name != ""
	} else {
		isValid = choice.UnmarshalJSON(data) == nil
	}
	if !isValid {
		return choice, fault.Invalid("", "must be none, auto, required, or %s", example)
	}
	return choice, nil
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

var unused = served.Unused{
	Ignored: []string{"store", "service_tier", "prediction", "prompt_cache_key", "prompt_cache_options", "prompt_cache_retention"},
	Neutral: map[string]string{"n": "1", "top_logprobs": "0", "logprobs": "false", "modalities": `["text"]`},
}

// Translate returns the request in the form that all protocols share, or the fault of what
// has no such form.
func (r Request) Translate() (req served.Request, err error) {
	limitErr := fault.Between("max_completion_tokens", *cmp.Or(r.MaxCompletionTokens, new(1)), 1, math.MaxInt32)
	if err := cmp.Or(unused.Validate(r.Other), limitErr); err != nil {
		return req, err
	}
	r.Stream, r.StreamOptions = false, StreamOptions{}
	req = served.Request{
		Protocol: Protocol, Identity: r,
		Model: r.Model, Messages: make([]served.Message, len(r.Messages)), Variables: r.Variables, Metadata: r.Metadata,
		Settings: r.settings(), ToolChoice: r.ToolChoice.ToolChoice, ParallelCalls: r.ParallelToolCalls,
	}
	r.Identify(&req)
	for i, m := range r.Messages {
		if req.Messages[i], err = m.translate(served.Item("messages", i)); err != nil {
			return req, err
		}
	}
	for i, t := range r.Tools {
		if err := ValidateTool(t.Type, t.Request); err != nil {
			return req, fault.At("tools", i, err)
		}
		req.Tools = append(req.Tools, prompt.Function(t.Function))
	}
	return req, nil
}

func (r Request) settings() prompt.Settings {
	schema := r.ResponseFormat.JSONSchema
	schema.Schema = prompt.Described(schema.Schema, schema.Description)
	return prompt.Settings{
		Temperature: r.Temperature, TopP: r.TopP, Stop: r.Stop, Seed: r.Seed,
		FrequencyPenalty: r.FrequencyPenalty, PresencePenalty: r.PresencePenalty, TopK: r.TopK, LogitBias: r.LogitBias, Verbosity: r.Verbosity,
		MaxTokens:      cmp.Or(r.MaxCompletionTokens, r.MaxTokens),
		Reasoning:      prompt.Reasoning{Effort: r.ReasoningEffort},
		ResponseFormat: prompt.ResponseFormat{Type: r.ResponseFormat.Type, Name: schema.Name, Schema: schema.Schema, Strict: schema.Strict},
	}
}
