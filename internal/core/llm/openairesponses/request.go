package openairesponses

import (
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
	"github.com/toolroom-dev/toolroom/internal/core/llm/family"
)

// A request is the body of a call to the API.
type request struct {
	Model         string      `json:"model"`
	Input         []any       `json:"input"`
	Tools         []tool      `json:"tools,omitzero"`
	ToolChoice    any         `json:"tool_choice,omitzero"` // an llm.ToolMode, or a namedChoice
	ParallelCalls *bool       `json:"parallel_tool_calls,omitzero"`
	CacheKey      string      `json:"prompt_cache_key,omitzero"`
	Store         bool        `json:"store"` // always false
	Include       []string    `json:"include,omitzero"`
	Stream        bool        `json:"stream,omitzero"`
	Temperature   *float64    `json:"temperature,omitzero"`
	TopP          *float64    `json:"top_p,omitzero"`
	MaxTokens     int         `json:"max_output_tokens,omitzero"`
	Reasoning     reasoning   `json:"reasoning,omitzero"`
	Text          textOptions `json:"text,omitzero"`

	features []*adapter.Feature // the optional ones that it uses
}

type tool struct {
	Type        string         `json:"type"`
	Name        string         `json:"name"`
	Description string         `json:"description,omitzero"`
	Parameters  jsontext.Value `json:"parameters"`
	Strict      bool           `json:"strict"` // left out, it means true, and the model fills in every optional argument
}

func newTool(t llm.Tool) tool {
	return tool{Type: "function", Name: t.Name, Description: t.Description, Parameters: t.Parameters, Strict: t.Strict}
}

type namedChoice struct {
	Type string `json:"type"`
	Name string `json:"name"`
}

type reasoning struct {
	Effort  string `json:"effort"`
	Summary string `json:"summary,omitzero"`
}

type textOptions struct {
	Format    format `json:"format,omitzero"`
	Verbosity string `json:"verbosity,omitzero"`
}

type format struct {
	Type   llm.FormatType `json:"type"`
	Name   string         `json:"name,omitzero"`
	Schema jsontext.Value `json:"schema,omitzero"`
	Strict *bool          `json:"strict,omitzero"`
}

// newRequest encodes a prepared request. placed names the tools that its input declares.
func newRequest(wire *llm.Wire, placed map[string]bool) *request {
	settings := wire.Settings
	r := &request{
		Model:       wire.Model,
		Input:       input(wire),
		CacheKey:    wire.CacheKey,
		Stream:      settings.Stream,
		Temperature: settings.Temperature,
		TopP:        settings.TopP,
		MaxTokens:   settings.MaxTokens,
		Text:        textOptions{Format: newFormat(settings.Format), Verbosity: settings.Verbosity},
	}
	if !family.OpenAIModelOf(wire.Model).NeverReasons {
		r.setReasoning(settings.Reasoning)
	}
	for _, t := range wire.Tools {
		if !placed[t.Name] {
			r.Tools = append(r.Tools, newTool(t))
		}
	}
	setNamespaces(r.Input, placed)
	if wire.AsksForSingleCalls() {
		r.ParallelCalls = new(false)
	}
	switch choice := wire.ToolChoice; {
	case choice.Name != "":
		r.ToolChoice = namedChoice{Type: "function", Name: choice.Name}
	case len(r.Tools) > 0:
		r.ToolChoice = choice.Mode
	}
	return r
}

// reasoningModels matches OpenAI's own ids for models that may reason without being asked.
// It cannot know other hosts' names, or Azure's deployments.
var reasoningModels = regexp.MustCompile(`^(gpt-[5-9]|o[1-9](-|$)|codex-)`)

// setReasoning translates the setting for reasoning. As the provider stores nothing, it also
// asks for the reasoning in encrypted form, to send back with the next request.
func (r *request) setReasoning(asked llm.Reasoning) {
	r.Reasoning.Effort = asked.Effort
	if asked.On() {
		r.Reasoning.Summary = "auto"
	}
	if asked.On() || reasoningModels.MatchString(r.Model) {
		r.Include = []string{"reasoning.encrypted_content"}
	}
}

func newFormat(f llm.Format) format {
	if f.Type != llm.FormatSchema {
		return format{Type: f.Type}
	}
	return format{Type: f.Type, Name: f.Name, Schema: f.Schema, Strict: &f.Strict}
}
