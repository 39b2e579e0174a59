package responses

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/api/openai"
	"github.com/toolroom-dev/toolroom/internal/api/served"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// A Request asks for a response.
type Request struct {
	Model     string           `json:"model,omitzero"     doc:"A saved prompt: name, name@3 or name@label. For an owner, also provider/model-id. Required unless prompt.id is given."`
	Prompt    Prompt           `json:"prompt,omitzero"`
	Input     Input            `json:"input,omitzero"     doc:"It follows the prompt's own messages."`
	Variables prompt.Variables `json:"variables,omitzero"`
	Metadata  prompt.Variables `json:"metadata,omitzero"  doc:"Kept with the run, and read for the variables that variables lacks."`
	Include   []string         `json:"include,omitzero"   doc:"It adds nothing. Logprobs are refused."`
	Options

	Stream        bool           `json:"stream,omitzero"`
	StreamOptions jsontext.Value `json:"stream_options,omitzero" hidden:"true"` // ignored, also in telling a repeat

	FrequencyPenalty *float64 `json:"frequency_penalty,omitzero"`
	PresencePenalty  *float64 `json:"presence_penalty,omitzero"`
	TopK             *int     `json:"top_k,omitzero"`

	openai.Identifiers
	served.OtherMembers
}

// UnmarshalJSON passes over unknown members below the top.
func (r *Request) UnmarshalJSON(data []byte) error {
	type members Request
	return served.DecodeOpen(data, (*members)(r))
}

// Options are the parameters that a response repeats. Their JSON form is stored.
type Options struct {
	Instructions       string     `json:"instructions,omitzero" doc:"A system message, which a later request does not inherit."`
	PreviousResponseID string     `json:"previous_response_id,omitzero"`
	Tools              []Tool     `json:"tools,omitzero" doc:"Their calls come back to you."`
	ToolChoice         ToolChoice `json:"tool_choice,omitzero"`
	ParallelToolCalls  *bool      `json:"parallel_tool_calls,omitzero"`
	Temperature        *float64   `json:"temperature,omitzero"`
	TopP               *float64   `json:"top_p,omitzero"`
	MaxOutputTokens    *int       `json:"max_output_tokens,omitzero"`
	Reasoning          Reasoning  `json:"reasoning,omitzero"`
	Text               Text       `json:"text,omitzero"`
}

// A Prompt names a saved prompt in OpenAI's own way.
type Prompt struct {
	ID        string           `json:"id,omitzero"      doc:"The name of a saved prompt, in place of model."`
	Version   string           `json:"version,omitzero" doc:"A number or a label."`
	Variables prompt.Variables `json:"variables,omitzero"`
}

// A Tool is a function of the caller's.
type Tool struct {
	Type string `json:"type" enum:"function"`
	openai.Function
	Request jsontext.Value `json:"request,omitzero" hidden:"true"` // only to be refused
}

// A ToolChoice is written as a mode, or as a NamedChoice.
type ToolChoice struct{ prompt.ToolChoice }

// A NamedChoice forces a call of one tool.
type NamedChoice struct {
	Type string `json:"type" enum:"function"`
	Name string `json:"name"`
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *ToolChoice) UnmarshalJSON(data []byte) (err error) {
	c.ToolChoice, err = openai.DecodeToolChoice(data, "name", `{"type": "function", "name": …}`)
	return err
}

// MarshalJSON implements json.Marshaler.
func (c ToolChoice) MarshalJSON() ([]byte, error) {
	if c.Name != "" {
		return json.Marshal(NamedChoice{Type: "function", Name: c.Name})
	}
	return json.Marshal(cmp.Or(c.Mode, "auto"))
}

// Reasoning asks the model to think before it answers. No summary of that is ever given.
type Reasoning struct {
	Effort string `json:"effort,omitzero" enum:"none,minimal,low,medium,high,xhigh,max"`
	served.OtherMembers
}

// Text says what form the answer is to take.
type Text struct {
	Format    Format `json:"format,omitzero"`
	Verbosity string `json:"verbosity,omitzero" enum:"low,medium,high"`
}

// A Format asks for structured output.
type Format struct {
	Type        llm.FormatType `json:"type" enum:"text,json_object,json_schema"`
	Name        string         `json:"name,omitzero"`
	Description string         `json:"description,omitzero"`
	Schema      jsontext.Value `json:"schema,omitzero"`
	Strict      bool           `json:"strict,omitzero"`
}

var unused = served.Unused{
	Ignored: []string{
		"store", "service_tier", "truncation", "context_management",
		"prompt_cache_key", "prompt_cache_options", "prompt_cache_retention",
	},
	Neutral: map[string]string{"background": "false", "top_logprobs": "0"},
}

var unusedInReasoning = served.Unused{
	Ignored: []string{"summary", "generate_summary", "context"},
	Neutral: map[string]string{"mode": `"standard"`},
}

// emptyInclusions are the values of include that would add nothing to a response. They are
// about tools and items that none has, and about reasoning, which stays on the server.
var emptyInclusions = []string{
	"reasoning.encrypted_content", "message.input_image.image_url", "file_search_call.results", "web_search_call.results",
	"web_search_call.action.sources", "computer_call_output.output.image_url", "code_interpreter_call.outputs",
}

// Translate returns the request in the form that all protocols share, or the fault of what
// has no such form.
func (r Request) Translate() (req served.Request, err error) {
	if err := r.validate(); err != nil {
		return req, err
	}
	r.Stream, r.StreamOptions = false, nil
	req = served.Request{
		Protocol: Protocol, Identity: []any{Protocol.Path, r}, Echo: r.Options,
		Previous: r.PreviousResponseID, Metadata: r.Metadata, Settings: r.settings(),
		ToolChoice: r.ToolChoice.ToolChoice, ParallelCalls: r.ParallelToolCalls,
	}
	r.Identify(&req)
	if r.Instructions != "" {
		instructions := served.NewMessage(llm.RoleSystem, "instructions")
		instructions.Content = llm.Text(r.Instructions)
		req.Instructions = []served.Message{instructions}
	}
	for i, t := range r.Tools {
		if err := openai.ValidateTool(t.Type, t.Request); err != nil {
			return req, fault.At("tools", i, err)
		}
		req.Tools = append(req.Tools, prompt.Function(t.Function))
	}
	var modelErr, variablesErr error
	req.Model, modelErr = r.model()
	req.Variables, variablesErr = r.variables()
	req.Messages, err = r.Input.messages()
	return req, cmp.Or(modelErr, variablesErr, err)
}

func (r Request) validate() error {
	for i, name := range r.Include {
		if !slices.Contains(emptyInclusions, name) {
			return fault.At("include", i, fault.Invalid("", "is not supported"))
		}
	}
	return cmp.Or(unused.Validate(r.Other), fault.Under("reasoning", unusedInReasoning.Validate(r.Reasoning.Other)))
}

// model returns what the request calls, which it may name in two places.
func (r Request) model() (string, error) {
	named := r.Prompt.ID
	if r.Prompt.Version != "" {
		named = cmp.Or(named, r.Model) + "@" + r.Prompt.Version
	}
	if named != "" && !slices.Contains([]string{"", named, versions.ParseRef(named).Name}, r.Model) {
		return "", fault.Invalid("prompt", "names another prompt or version than model does; give only one of the two")
	}
	return cmp.Or(named, r.Model), nil
}

// variables returns those of prompt.variables and of variables, which wins. In the first, a
// value may be a part.
func (r Request) variables() (prompt.Variables, error) {
	variables := prompt.Variables{}
	for _, name := range slices.Sorted(maps.Keys(r.Prompt.Variables)) {
		value := r.Prompt.Variables[name]
		var part Part
		_ = json.Unmarshal(value, &part) // any other value stands for itself
		switch part.Type {
		case "input_text":
			value = rawjson.Quote(part.Text)
		case "input_image", "input_file":
			return nil, fault.Invalid("prompt.variables."+name, "cannot be an image or a file; put that in input")
		}
		variables[name] = value
	}
	maps.Copy(variables, r.Variables)
	return variables, nil
}

func (r Request) settings() prompt.Settings {
	format := r.Text.Format
	return prompt.Settings{
		Temperature: r.Temperature, TopP: r.TopP, MaxTokens: r.MaxOutputTokens,
		FrequencyPenalty: r.FrequencyPenalty, PresencePenalty: r.PresencePenalty, TopK: r.TopK, Verbosity: r.Text.Verbosity,
		Reasoning: prompt.Reasoning{Effort: r.Reasoning.Effort},
		ResponseFormat: prompt.ResponseFormat{
			Type: format.Type, Name: format.Name, Schema: prompt.Described(format.Schema, format.Description), Strict: format.Strict,
		},
	}
}
