package prompt

import (
	"cmp"
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// A ModelCall is what a program adds to a saved prompt when it calls it as a model.
// It may fill in what the prompt leaves open, but overrules nothing, so that it
// takes no more than a runner's rights.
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
	v, err := s.findPinned(ctx, scope, ref)
	if err != nil {
		return Prepared{}, fault.Under("model", err)
	}
	if err := cmp.Or(CheckMessages(call.Messages), s.addTools(&v, call.Tools)); err != nil {
		return Prepared{}, err
	}
	if err := cmp.Or(s.addSettings(&v.Document.Settings, call.Settings), addToolChoice(&v, call.ToolChoice)); err != nil {
		return Prepared{}, err
	}
	prepared, err := s.PreparePinned(ctx, scope, v, call.Variables, call.Messages...)
	if err != nil {
		return Prepared{}, err
	}
	for t := range prepared.Plan.tools {
		if i := slices.IndexFunc(call.Tools, func(f Function) bool { return f.Name == t.OwnName }); i >= 0 {
			return Prepared{}, fault.At("tools", i, errServersTool)
		}
	}
	prepared.Plan.HandOver, prepared.Plan.SingleCalls = true, call.SingleCalls
	return prepared, nil
}

var errServersTool = fault.Invalid("function.name", "the prompt has a tool of this name that runs on the server; give yours another")

// addTools keeps the prompt's own definition of a tool that the program declares too.
func (s *Service) addTools(v *Pinned, functions []Function) error {
	own, seen := v.ownTools(), map[string]bool{}
	for i, f := range functions {
		f.Description = cmp.Or(f.Description, f.Name) // which OpenAI does not require
		t := everyForm{}.with(f, fieldPaths{"function", "parameters"})
		namesake, known := own[f.Name]
		err := s.checkTool(t)
		switch {
		case seen[f.Name]:
			err = fault.Invalid(t.nameField(), "the request has another tool named %q", f.Name)
		case namesake.Request != nil:
			err = errServersTool
		case !known:
			v.Document.Tools = append(v.Document.Tools, t)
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

// addSettings passes over a setting that the prompt has, as many clients send some
// unasked. Not so a format, in which the program is going to read the answer.
func (s *Service) addSettings(own *Settings, asked Settings) error {
	if err := asked.check(); err != nil {
		return err
	}
	own.Temperature = cmp.Or(own.Temperature, asked.Temperature)
	own.TopP = cmp.Or(own.TopP, asked.TopP)
	own.Seed = cmp.Or(own.Seed, asked.Seed)
	own.Reasoning = cmp.Or(own.Reasoning, asked.Reasoning)
	if own.Stop == nil {
		own.Stop = asked.Stop
	}
	if own.MaxTokens == nil || asked.MaxTokens != nil && *asked.MaxTokens < *own.MaxTokens {
		own.MaxTokens = asked.MaxTokens
	}
	return fault.Under("response_format", s.addFormat(&own.ResponseFormat, asked.ResponseFormat))
}

// ServedWarnings says what a served run passes over of the variables and settings that it was given.
func (p Prepared) ServedWarnings(variables Variables, asked Settings) []string {
	return slices.Concat(p.Document.Warnings(variables), p.Plan.warnings, p.Document.Settings.overruled(asked))
}

// overruled returns a warning for each setting that a program has asked for in vain, given those of its run.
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
	return warnings
}

func differs[T comparable](asked, used *T) bool { return asked != nil && *asked != valueOf(used) }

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

// addToolChoice lets a program force a call of its own tools, but of no other.
func addToolChoice(v *Pinned, asked ToolChoice) error {
	own, wanted := v.Document.ToolChoice.forModel(), asked.forModel()
	t, known := v.ownTools()[asked.Name]
	switch {
	case wanted.Mode == llm.ToolsAuto || wanted == own:
		return nil
	case own.Mode != llm.ToolsAuto:
		return fault.Invalid("tool_choice", "the prompt makes this choice itself; leave it out, or send auto")
	case asked.Name != "" && (!known || t.Request != nil):
		return fault.Invalid("tool_choice.function.name", "must be the name of a tool whose calls come back to you")
	default:
		v.Document.ToolChoice = asked
		return nil
	}
}
