package gemini

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/exchange"
)

// A request is the body of a call to the API. The model, and whether to stream,
// are in the URL.
type request struct {
	System     content    `json:"systemInstruction,omitzero"`
	Contents   []content  `json:"contents"`
	Tools      []toolSet  `json:"tools,omitzero"`
	ToolConfig toolConfig `json:"toolConfig,omitzero"`
	Generation generation `json:"generationConfig,omitzero"`
}

type toolSet struct {
	Functions []function `json:"functionDeclarations"`
}

type function struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitzero"`
	Parameters  jsontext.Value `json:"parametersJsonSchema"` // "parameters" takes only a subset of OpenAPI
}

type toolConfig struct {
	Calling calling `json:"functionCallingConfig"`
}

type calling struct {
	Mode    string   `json:"mode"`
	Allowed []string `json:"allowedFunctionNames,omitzero"`
}

type generation struct {
	Temperature *float64       `json:"temperature,omitzero"`
	TopP        *float64       `json:"topP,omitzero"`
	MaxTokens   int            `json:"maxOutputTokens,omitzero"`
	Stop        []string       `json:"stopSequences,omitempty"`
	Seed        *int64         `json:"seed,omitzero"`
	MediaType   string         `json:"responseMimeType,omitzero"`
	Schema      jsontext.Value `json:"responseJsonSchema,omitzero"`
	Thinking    thinking       `json:"thinkingConfig,omitzero"`
}

type thinking struct {
	Include bool   `json:"includeThoughts,omitzero"`
	Budget  *int   `json:"thinkingBudget,omitzero"`
	Level   string `json:"thinkingLevel,omitzero"`
}

func newRequest(wire *llm.Wire) *request {
	early := earlyModels.MatchString(wire.Model)
	system, turns := wire.Dialogue()
	r := &request{Contents: contents(turns, early), Generation: newGeneration(wire.Model, wire.Settings)}
	if system != "" {
		r.System.Parts = parts(llm.Text(system))
	}
	if len(wire.Tools) > 0 {
		functions := make([]function, len(wire.Tools))
		for i, t := range wire.Tools {
			functions[i] = function{Name: t.Name, Description: t.Description, Parameters: t.Parameters}
		}
		r.Tools, r.ToolConfig.Calling = []toolSet{{functions}}, newCalling(wire)
	}
	return r
}

func newCalling(wire *llm.Wire) calling {
	switch choice := wire.ToolChoice; {
	case choice.Name != "":
		return calling{Mode: "ANY", Allowed: []string{choice.Name}}
	case choice.Mode == llm.ToolsRequired:
		return calling{Mode: "ANY"}
	case choice.Mode == llm.ToolsNone:
		return calling{Mode: "NONE"}
	case slices.ContainsFunc(wire.Tools, func(t llm.Tool) bool { return t.Strict }):
		return calling{Mode: "VALIDATED"}
	}
	return calling{Mode: "AUTO"}
}

func newGeneration(model string, s llm.Settings) generation {
	g := generation{
		Temperature: s.Temperature,
		TopP:        s.TopP,
		MaxTokens:   s.MaxTokens,
		Stop:        s.Stop,
		Seed:        s.Seed,
		Thinking:    newThinking(model, s.Reasoning),
	}
	if s.Format.Type != "" {
		g.MediaType = "application/json"
	}
	if s.Format.Type == llm.FormatSchema {
		g.Schema = s.Format.Schema
	}
	return g
}

func newThinking(model string, asked llm.Reasoning) thinking {
	effort := exchange.GeminiEffort(model, asked)
	switch {
	case asked == llm.Reasoning{}:
		return thinking{}
	case earlyModels.MatchString(model), effort == "none", effort == "":
		return thinking{Include: asked.On(), Budget: new(asked.Budget())}
	}
	return thinking{Include: asked.On(), Level: strings.ToUpper(effort)}
}
