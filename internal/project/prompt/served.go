package prompt

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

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

// IsBareModel reports whether a call names a provider's model, and no saved prompt.
func IsBareModel(ref string) bool { return strings.Contains(ref, "/") }

// PrepareServed is Prepare for a call of the saved prompt that ref names, or of a bare model,
// which is a prompt that leaves everything open. The caller must have checked who may call
// one of those. The input ends with one message for each of the call's. Faults name the
// call's fields as OpenAI's Chat Completions API has them.
func (s *Service) PrepareServed(ctx context.Context, scope auth.Scope, ref string, call ModelCall) (_ Prepared, err error) {
	pinned := Pinned{Document: Document{Model: ref}}
	if !IsBareModel(ref) {
		pinned, err = s.findPinned(ctx, scope, ref)
	}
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

// Overruled is called on the settings of a run. It returns the name of each setting that
// the program asked for and did not get.
func (s Settings) Overruled(asked Settings) (names []string) {
	addIf := func(overruled bool, name string) {
		if overruled {
			names = append(names, name)
		}
	}
	addIf(differs(asked.Temperature, s.Temperature), "temperature")
	addIf(differs(asked.TopP, s.TopP), "top_p")
	addIf(differs(asked.Seed, s.Seed), "seed")
	addIf(len(asked.Stop) > 0 && !slices.Equal(asked.Stop, s.Stop), "stop")
	addIf(asked.Reasoning != Reasoning{} && asked.Reasoning != s.Reasoning, "reasoning")
	addIf(differs(asked.FrequencyPenalty, s.FrequencyPenalty), "frequency_penalty")
	addIf(differs(asked.PresencePenalty, s.PresencePenalty), "presence_penalty")
	addIf(differs(asked.TopK, s.TopK), "top_k")
	addIf(len(asked.LogitBias) > 0 && !maps.Equal(asked.LogitBias, s.LogitBias), "logit_bias")
	addIf(asked.Verbosity != "" && asked.Verbosity != s.Verbosity, "verbosity")
	return names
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
