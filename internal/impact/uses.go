package impact

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/changelog"
	"github.com/toolroom-dev/toolroom/internal/prompt"
)

// A PromptUse is a version of a prompt that a change of a tool concerns.
type PromptUse struct {
	Project string   `json:"project"`
	Prompt  string   `json:"prompt"`
	Version int      `json:"version"`
	Labels  []string `json:"labels" doc:"That point at the version, with latest among them."`
	Use
}

// A FieldUse is an LLM field that a change of a tool concerns.
type FieldUse struct {
	Project  string `json:"project"`
	Pipeline string `json:"pipeline"`
	Version  int    `json:"version"`
	Field    string `json:"field"`
	Use
}

// A Use says how a prompt comes by a tool, and what the change does to it.
type Use struct {
	By     string `json:"by"     enum:"name,all,read_only,link"`
	Effect Effect `json:"effect" enum:"gains,loses,changes,breaks,pinned"`
}

// An Effect is what a change does to a prompt's new runs.
type Effect string

// The effects.
const (
	Gains   Effect = "gains"
	Loses   Effect = "loses"
	Changes Effect = "changes"
	Breaks  Effect = "breaks" // they are refused, as the prompt names a tool or fixes a parameter that is gone
	Pinned  Effect = "pinned" // none, until the prompt is saved or published again
)

func (a assessment) findUses(ctx context.Context, tools []ToolImpact) error {
	prompts, err := a.Prompts.Current(ctx, a.scope)
	if err != nil {
		return err
	}
	fields, err := a.Pipelines.LiveFields(ctx, a.scope)
	for i := range tools {
		t := &tools[i]
		for _, p := range prompts {
			if use, ok := a.use(p.Document, t.Difference); ok {
				t.Prompts = append(t.Prompts, PromptUse{a.project.Name, p.Name, p.Version, p.Labels, use})
			}
		}
		for _, f := range fields {
			if use, ok := a.use(f.Prompt.Document, t.Difference); ok {
				t.PipelineFields = append(t.PipelineFields, FieldUse{a.project.Name, f.Pipeline, f.Version, f.Field, use})
			}
		}
	}
	return err
}

func (a assessment) use(doc prompt.Document, d changelog.Difference) (use Use, ok bool) {
	if a.Endpoint == nil {
		return Use{"link", Pinned}, doc.Links(d.Name)
	}
	for _, binding := range doc.Bindings {
		for _, bound := range binding.Endpoints {
			if use, ok := boundUse(bound.Tools, d); ok && bound.Is(*a.Endpoint) {
				if use.Effect == Loses && doc.ToolChoice.Name == d.Name || a.losesFixed(bound, d) {
					use.Effect = Breaks
				}
				return use, true
			}
		}
	}
	return Use{}, false
}

// losesFixed reports whether the tool had a parameter that the binding fixes, and
// that none of its tools has after the change.
func (a assessment) losesFixed(bound prompt.BoundEndpoint, d changelog.Difference) bool {
	for parameter := range bound.Fixed {
		has := func(name string, t *changelog.Tool) bool {
			return t != nil && bound.Tools.Includes(name, t.ReadOnly) && prompt.HasParameter(t.Parameters, parameter)
		}
		lost := has(d.Name, d.Before)
		for name, t := range a.after {
			lost = lost && !has(name, t)
		}
		if lost {
			return true
		}
	}
	return false
}

func boundUse(choice prompt.BoundTools, d changelog.Difference) (use Use, ok bool) {
	includes := func(t *changelog.Tool) bool { return t != nil && choice.Includes(d.Name, t.ReadOnly) }
	before, after := includes(d.Before), includes(d.After)
	switch {
	case choice.Names != nil:
		use.By = "name"
	case choice.OnlyReadOnly:
		use.By = "read_only"
	default:
		use.By = "all"
	}
	switch {
	case before && after:
		use.Effect = Changes
	case after:
		use.Effect = Gains
	case choice.Names != nil:
		use.Effect = Breaks
	default:
		use.Effect = Loses
	}
	return use, before || after
}
