package prompt

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// A ModelCall is what a program adds to a saved prompt when it calls that prompt as a
// model. It may fill in what the prompt leaves open, but overrides nothing. That is why a
// runner, who may not edit prompts, may send one.
type ModelCall struct {
	Variables   Variables
	Messages    []Message
	Settings    Settings
	ToolChoice  ToolChoice
	Tools       []Function // which the program executes itself
	SingleCalls bool
}

// PrepareServed is Prepare for a call of the saved prompt that ref names. The input
// ends with one message for each of the call's. Faults name the call's fields as
// OpenAI's Chat Completions API has them.
func (s *Service) PrepareServed(ctx context.Context, scope auth.Scope, ref string, call ModelCall) (Prepared, error) {
	pinned, err := s.findPinned(ctx, scope, ref)
	if err != nil {
		return Prepared{}, fault.Under("model", err)
	}
	if err := cmp.Or(ValidateMessages(call.Messages), s.addTools(&pinned, call.Tools)); err != nil {
		return Prepared{}, err
	}
	if err := cmp.Or(s.addSettings(&pinned.Document.Settings, call.Settings), addToolChoice(&pinned, call.ToolChoice)); err != nil {
		return Prepared{}, err
	}
	prepared, err := s.PreparePinned(ctx, scope, pinned, call.Variables, call.Messages...)
	if err != nil {
		return Prepared{}, err
	}
	for t := range prepared.Plan.tools {
		if i := slices.IndexFunc(call.Tools, func(f Function) bool { return f.Name == t.OwnName }); i >= 0 {
			return Prepared{}, fault.At("tools", i, errServersTool)
		}
	}
	prepared.Plan.HandOver = true
	prepared.Plan.SingleCalls = call.SingleCalls
	return prepared, nil
}

var errServersTool = fault.Invalid("function.name", "the prompt has a tool of this name that runs on the server; give yours another")

// addTools adds the functions that the program executes itself. If the prompt has a tool
// of the same name that a person would answer, the prompt's definition is kept. One that
// runs on the server is refused.
func (s *Service) addTools(pinned *Pinned, functions []Function) error {
	own := pinned.ownTools()
	seen := map[string]bool{}
	for i, f := range functions {
		f.Description = cmp.Or(f.Description, f.Name) // which OpenAI does not require
		t := commonFields{}.with(f, writtenPaths{"function", "parameters"})
		existing, known := own[f.Name]
		err := s.validateTool(t)
		switch {
		case seen[f.Name]:
			err = fault.Invalid(t.nameField(), "the request has another tool named %q", f.Name)
		case existing.Request != nil:
			err = errServersTool
		case !known:
			pinned.Document.Tools = append(pinned.Document.Tools, t)
		}
		if err != nil {
			return fault.At("tools", i, err)
		}
		seen[f.Name] = true
	}
	return nil
}

// ownTools returns the tools that are not an endpoint's, by name.
func (p Pinned) ownTools() map[string]Tool {
	tools := make(map[string]Tool, len(p.Document.Tools))
	for _, t := range p.Standalone().Tools {
		tools[t.Name()] = t
	}
	return tools
}

// addSettings fills in the settings that the prompt lacks. It ignores one that the prompt
// has, with a warning, because many clients send some without being asked. There are two
// exceptions: the lower max_tokens wins, and addFormat decides the format, in which the
// program is going to read the answer.
func (s *Service) addSettings(own *Settings, asked Settings) error {
	if err := asked.validate(); err != nil {
		return err
	}
	own.Temperature = cmp.Or(own.Temperature, asked.Temperature)
	own.TopP = cmp.Or(own.TopP, asked.TopP)
	own.Seed = cmp.Or(own.Seed, asked.Seed)
	own.Reasoning = cmp.Or(own.Reasoning, asked.Reasoning)
	own.FrequencyPenalty = cmp.Or(own.FrequencyPenalty, asked.FrequencyPenalty)
	own.PresencePenalty = cmp.Or(own.PresencePenalty, asked.PresencePenalty)
	own.TopK = cmp.Or(own.TopK, asked.TopK)
	own.Verbosity = cmp.Or(own.Verbosity, asked.Verbosity)
	if own.LogitBias == nil {
		own.LogitBias = asked.LogitBias
	}
	if own.Stop == nil {
		own.Stop = asked.Stop
	}
	own.MaxTokens = cmp.Or(own.MaxTokens, asked.MaxTokens)
	if asked.MaxTokens != nil {
		own.MaxTokens = new(min(*own.MaxTokens, *asked.MaxTokens))
	}
	return fault.Under("response_format", s.addFormat(&own.ResponseFormat, asked.ResponseFormat))
}

// ServedWarnings says what a served run passes over of the variables and settings that it was given.
func (p Prepared) ServedWarnings(variables Variables, asked Settings) []string {
	return slices.Concat(p.Document.Warnings(variables), p.Plan.warnings, p.Document.Settings.overruled(asked))
}

// overruled is called on the settings of a run. It returns a warning for each setting that
// the program asked for and did not get.
func (s Settings) overruled(asked Settings) (warnings []string) {
	warnIf := func(overruled bool, name string) {
		if overruled {
			warnings = append(warnings, "the request's "+name+" is not used, as the prompt sets its own")
		}
	}
	warnIf(differs(asked.Temperature, s.Temperature), "temperature")
	warnIf(differs(asked.TopP, s.TopP), "top_p")
	warnIf(differs(asked.Seed, s.Seed), "seed")
	warnIf(len(asked.Stop) > 0 && !slices.Equal(asked.Stop, s.Stop), "stop")
	warnIf(asked.Reasoning != Reasoning{} && asked.Reasoning != s.Reasoning, "reasoning_effort")
	warnIf(differs(asked.FrequencyPenalty, s.FrequencyPenalty), "frequency_penalty")
	warnIf(differs(asked.PresencePenalty, s.PresencePenalty), "presence_penalty")
	warnIf(differs(asked.TopK, s.TopK), "top_k")
	warnIf(len(asked.LogitBias) > 0 && !maps.Equal(asked.LogitBias, s.LogitBias), "logit_bias")
	warnIf(asked.Verbosity != "" && asked.Verbosity != s.Verbosity, "verbosity")
	return warnings
}

// differs reports whether a value was asked for, and another is used.
func differs[T comparable](asked, used *T) bool { return asked != nil && *asked != valueOf(used) }

// addFormat gives the prompt the format that the program asks for, unless the prompt has a
// schema. Its answers are then JSON already, and a second schema is refused.
func (s *Service) addFormat(own *ResponseFormat, asked ResponseFormat) error {
	switch {
	case asked.Type == "" || asked.Type == freeText:
		return nil
	case own.Type == llm.FormatSchema && asked.Type == llm.FormatSchema:
		return fault.Invalid("", "the prompt has a schema of its own; leave this out, or ask for json_object")
	case own.Type == llm.FormatSchema:
		return nil
	}
	if _, err := s.Schemas.Compile(asked.Schema); err != nil {
		return fault.Invalid("json_schema.schema", "%v", err)
	}
	*own = asked
	return nil
}

// addToolChoice applies the program's choice if the prompt leaves that to the model. A
// program may force a call of a tool that it executes itself, but of no other.
func addToolChoice(pinned *Pinned, asked ToolChoice) error {
	own := pinned.Document.ToolChoice.forModel()
	wanted := asked.forModel()
	t, known := pinned.ownTools()[asked.Name]
	isProgramsTool := known && t.Request == nil
	switch {
	case wanted.Mode == llm.ToolsAuto || wanted == own:
		return nil
	case own.Mode != llm.ToolsAuto:
		return fault.Invalid("tool_choice", "the prompt makes this choice itself; leave it out, or send auto")
	case asked.Name != "" && !isProgramsTool:
		return fault.Invalid("tool_choice.function.name", "must be the name of a tool whose calls come back to you")
	default:
		pinned.Document.ToolChoice = asked
		return nil
	}
}
