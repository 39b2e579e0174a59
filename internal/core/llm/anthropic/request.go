package anthropic

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// A request is the body of a call to the API.
type request struct {
	Model       string       `json:"model"`
	MaxTokens   int          `json:"max_tokens"`
	System      string       `json:"system,omitzero"`
	Messages    []message    `json:"messages"`
	Tools       []tool       `json:"tools,omitzero"`
	ToolChoice  toolChoice   `json:"tool_choice,omitzero"`
	Stream      bool         `json:"stream,omitzero"`
	Temperature *float64     `json:"temperature,omitzero"`
	TopP        *float64     `json:"top_p,omitzero"`
	Stop        []string     `json:"stop_sequences,omitempty"`
	Thinking    thinking     `json:"thinking,omitzero"`
	Output      outputConfig `json:"output_config,omitzero"`
}

type tool struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitzero"`
	Schema      jsontext.Value `json:"input_schema"`
	Strict      bool           `json:"strict,omitzero"`
}

type toolChoice struct {
	Type string `json:"type"`
	Name string `json:"name,omitzero"`
}

type outputConfig struct {
	Effort string `json:"effort,omitzero"`
	Format format `json:"format,omitzero"`
}

type format struct {
	Type   llm.FormatType `json:"type"`
	Schema jsontext.Value `json:"schema"`
}

func newRequest(wire *llm.Wire) *request {
	settings, model := wire.Settings, releaseOf(wire.Model)
	system, turns := wire.Dialogue()
	if settings.Reasoning.Off() && model.bindsThinking() {
		// Only a request that thinks can have stale thinking dropped for it.
		for i := range turns {
			turns[i].Native = nil
		}
	}
	r := &request{
		Model:       wire.Model,
		System:      system,
		Messages:    messages(turns),
		Stream:      settings.Stream,
		Temperature: settings.Temperature,
		TopP:        settings.TopP,
		Stop:        settings.Stop,
	}
	r.setThinking(model, settings)
	if settings.Format.Type == llm.FormatSchema {
		r.Output.Format = format{Type: llm.FormatSchema, Schema: settings.Format.Schema}
	}
	for _, t := range wire.Tools {
		r.Tools = append(r.Tools, tool{Name: t.Name, Description: t.Description, Schema: t.Parameters, Strict: t.Strict})
	}
	if len(r.Tools) > 0 {
		r.ToolChoice = newToolChoice(wire.ToolChoice)
	}
	return r
}

func newToolChoice(choice llm.ToolChoice) toolChoice {
	switch {
	case choice.Name != "":
		return toolChoice{Type: "tool", Name: choice.Name}
	case choice.Mode == llm.ToolsRequired:
		return toolChoice{Type: "any"}
	}
	return toolChoice{Type: string(choice.Mode)}
}
