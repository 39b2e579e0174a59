package impact

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/catalog"
	"github.com/toolroom-dev/toolroom/internal/org/toolchange"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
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

// A Use says how a prompt or a toolset gets a tool, and what the change does to it.
type Use struct {
	By     string `json:"by"     enum:"name,pattern,all,read_only,link"`
	Effect Effect `json:"effect" enum:"gains,loses,changes,breaks,pinned"`
	Reason string `json:"reason,omitzero" doc:"With breaks: the refusal that a new run gets, or why a toolset's entry is left out."`
}

// An Effect is what a change does to a prompt's new runs, or to a toolset's clients.
type Effect string

// The effects.
const (
	Gains   Effect = "gains"
	Loses   Effect = "loses"
	Changes Effect = "changes"
	Breaks  Effect = "breaks" // the runs are refused; the clients lose the tools of that entry of a binding
	Pinned  Effect = "pinned" // none, until the document is saved or published again
)

// findUses adds to each tool the project's current prompts and live fields that use it.
func (a assessment) findUses(ctx context.Context, tools []ToolImpact) error {
	prompts, err := a.Prompts.Current(ctx, a.scope)
	if err != nil {
		return err
	}
	for _, p := range prompts {
		uses, err := a.usesOf(ctx, p.Pinned, journal.Filter{Prompt: p.Name}, tools)
		if err != nil {
			return err
		}
		for t, use := range uses {
			t.Prompts = append(t.Prompts, PromptUse{Project: a.project.Name, Prompt: p.Name, Version: p.Version, Labels: p.Labels, Use: use})
		}
	}

	fields, err := a.Pipelines.LiveFields(ctx, a.scope)
	if err != nil {
		return err
	}
	for _, f := range fields {
		uses, err := a.usesOf(ctx, f.Prompt, journal.Filter{Pipeline: f.PipelineID}, tools)
		if err != nil {
			return err
		}
		for t, use := range uses {
			t.PipelineFields = append(t.PipelineFields, FieldUse{Project: a.project.Name, Pipeline: f.Pipeline, Version: f.Version, Field: f.Field, Use: use})
		}
	}
	return nil
}

// usesOf returns how a prompt uses those of the tools that it does use. If the prompt
// cannot run after the change, every use has the effect Breaks. pastRuns finds the
// prompt's runs.
func (a assessment) usesOf(ctx context.Context, p prompt.Pinned, pastRuns journal.Filter, tools []ToolImpact) (map[*ToolImpact]Use, error) {
	uses := map[*ToolImpact]Use{}
	for i, t := range tools {
		if use, ok := a.use(p, t.Difference); ok {
			uses[&tools[i]] = use
		}
	}
	// An edit of a project tool breaks no prompt, because each has its own copy.
	if len(uses) == 0 || a.Endpoint == nil {
		return uses, nil
	}
	refusal := a.refusal(ctx, p)
	if refusal == nil && p.FixesVariables() {
		refusal = a.refusalOfVariables(ctx, p, pastRuns)
	}
	if _, isFault := errors.AsType[*fault.Error](refusal); !isFault {
		return uses, refusal // nil, or a failure of our own, such as the database's
	}
	for t, use := range uses {
		use.Effect = Breaks
		use.Reason = refusal.Error()
		uses[t] = use
	}
	return uses, nil
}

// refusal returns the fault that starting a run of the prompt would meet after the change,
// or nil. It takes the same steps as a start does. A model that refuses even a run with no
// tools, as when its provider has not been added yet, says nothing about the change and is
// ignored.
func (a assessment) refusal(ctx context.Context, p prompt.Pinned) error {
	after, err := a.Prompts.DryRun(ctx, a.scope, p, a.changed)
	if err != nil {
		return err
	}
	refusal := a.modelRefusal(ctx, after)
	if refusal == nil {
		return nil
	}
	withoutTools := after
	withoutTools.Plan = prompt.Plan{}
	if changeIsToBlame := a.modelRefusal(ctx, withoutTools) == nil; changeIsToBlame {
		return refusal
	}
	return nil
}

// runsTried is how many of a prompt's latest runs have their variables tried.
const runsTried = 20

// refusalOfVariables is refusal for a prompt whose fixed arguments hold variables. It
// tries the variables of the prompt's latest runs, and returns a fault only if none of
// them would be accepted.
func (a assessment) refusalOfVariables(ctx context.Context, p prompt.Pinned, pastRuns journal.Filter) (refusal error) {
	latest, err := journal.List(a.DB.Read(ctx), a.scope, pastRuns, db.Page{Limit: runsTried})
	if err != nil {
		return err
	}
	for _, r := range latest.Items {
		origin, err := journal.ReadOrigin(a.DB.Read(ctx), a.scope, r.ID)
		if err != nil && !fault.Is(err, fault.KindNotFound) {
			return err
		}
		tried, err := a.Prompts.DryRunFixed(ctx, a.scope, p, a.changed, origin.Variables)
		if !tried {
			continue
		}
		if err == nil {
			return nil
		}
		refusal = fmt.Errorf("with the variables of its latest runs, %w", err)
	}
	return refusal
}

// modelRefusal returns the fault that the prompt's model would give a run, such as for too
// many tools. It does not call the model.
func (a assessment) modelRefusal(ctx context.Context, prepared prompt.Prepared) error {
	_, err := a.Runs.Prepare(ctx, a.scope, engine.Params{Prompt: prepared})
	return err
}

// use returns how the prompt uses one changed tool. ok is false if it does not.
func (a assessment) use(p prompt.Pinned, d toolchange.Difference) (use Use, ok bool) {
	if a.Endpoint == nil {
		return Use{By: "link", Effect: Pinned}, p.LinksLatest(d.Name)
	}
	for _, binding := range p.Document.Bindings {
		for _, bound := range binding.Endpoints {
			if !bound.Is(*a.Endpoint) {
				continue
			}
			if use, ok := a.boundUse(catalog.Choice(bound.Tools), d); ok {
				return use, true
			}
		}
	}
	return Use{}, false
}

// boundUse is use for one entry of a binding. ok is false if the entry chooses the tool
// neither before nor after the change.
func (a assessment) boundUse(choice catalog.Choice, d toolchange.Difference) (use Use, ok bool) {
	before := d.Before != nil && choice.Includes(d.Name, d.Before.ReadOnly, a.starred.before)
	after := d.After != nil && choice.Includes(d.Name, d.After.ReadOnly, a.starred.after)
	switch {
	case slices.Contains(choice.Names, d.Name):
		use.By = "name"
	case choice.Names != nil:
		use.By = "pattern"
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
	default:
		use.Effect = Loses
	}
	return use, before || after
}
