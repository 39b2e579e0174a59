package impact

import (
	"context"
	"errors"
	"fmt"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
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

// A Use says how a prompt comes by a tool, and what the change does to it.
type Use struct {
	By     string `json:"by"     enum:"name,all,read_only,link"`
	Effect Effect `json:"effect" enum:"gains,loses,changes,breaks,pinned"`
	Reason string `json:"reason,omitzero" doc:"With breaks: the refusal that a new run gets."`
}

// An Effect is what a change does to a prompt's new runs.
type Effect string

// The effects.
const (
	Gains   Effect = "gains"
	Loses   Effect = "loses"
	Changes Effect = "changes"
	Breaks  Effect = "breaks" // they are refused
	Pinned  Effect = "pinned" // none, until the prompt is saved or published again
)

func (a assessment) findUses(ctx context.Context, tools []ToolImpact) error {
	prompts, err := a.Prompts.Current(ctx, a.scope)
	for i := 0; i < len(prompts) && err == nil; i++ {
		p := prompts[i]
		err = a.eachUse(ctx, p.Pinned, journal.Filter{Prompt: p.Name}, tools, func(t *ToolImpact, use Use) {
			t.Prompts = append(t.Prompts, PromptUse{a.project.Name, p.Name, p.Version, p.Labels, use})
		})
	}
	if err != nil {
		return err
	}
	fields, err := a.Pipelines.LiveFields(ctx, a.scope)
	for i := 0; i < len(fields) && err == nil; i++ {
		f := fields[i]
		err = a.eachUse(ctx, f.Prompt, journal.Filter{Pipeline: f.PipelineID}, tools, func(t *ToolImpact, use Use) {
			t.PipelineFields = append(t.PipelineFields, FieldUse{a.project.Name, f.Pipeline, f.Version, f.Field, use})
		})
	}
	return err
}

// eachUse calls add for each of the tools that a prompt uses. If the prompt cannot
// run after the change, that is the effect of them all. pastRuns finds the prompt's runs.
func (a assessment) eachUse(ctx context.Context, p prompt.Pinned, pastRuns journal.Filter, tools []ToolImpact, add func(*ToolImpact, Use)) error {
	uses := map[*ToolImpact]Use{}
	for i, t := range tools {
		if use, ok := a.use(p, t.Difference); ok {
			uses[&tools[i]] = use
		}
	}
	var refusal error
	if len(uses) > 0 && a.Endpoint != nil {
		if refusal = a.refusal(ctx, p); refusal == nil && p.FixesVariables() {
			refusal = a.refusalOfVariables(ctx, p, pastRuns)
		}
	}
	if _, isFault := errors.AsType[*fault.Error](refusal); refusal != nil && !isFault {
		return refusal
	}
	for t, use := range uses {
		if refusal != nil {
			use.Effect, use.Reason = Breaks, refusal.Error()
		}
		add(t, use)
	}
	return nil
}

// refusal returns what starting a run of the prompt would meet after the change, by
// taking the same steps. A model that refuses even a run with no tools, as when its
// provider is yet to be added, says nothing about the change and is passed over.
func (a assessment) refusal(ctx context.Context, p prompt.Pinned) error {
	after, err := a.Prompts.Rehearse(ctx, a.scope, p, a.after)
	if err != nil {
		return err
	}
	unbound := after
	unbound.Plan = prompt.Plan{}
	if refusal := a.checkModel(ctx, after); refusal != nil && a.checkModel(ctx, unbound) == nil {
		return refusal
	}
	return nil
}

// runsRehearsed is how many of a prompt's latest runs lend their variables.
const runsRehearsed = 20

// refusalOfVariables returns what the prompt's fixed arguments would meet after the
// change, if they would be refused with the variables of each of its latest runs.
func (a assessment) refusalOfVariables(ctx context.Context, p prompt.Pinned, pastRuns journal.Filter) (refusal error) {
	latest, err := journal.List(a.Runs.DB.Read(ctx), a.scope, pastRuns, db.Page{Limit: runsRehearsed})
	if err != nil {
		return err
	}
	for _, r := range latest.Items {
		origin, err := journal.ReadOrigin(a.Runs.DB.Read(ctx), a.scope, r.ID)
		if err != nil && !fault.Is(err, fault.KindNotFound) {
			return err
		}
		tried, err := a.Prompts.RehearseFixed(ctx, a.scope, p, a.after, origin.Variables)
		if tried && err == nil {
			return nil
		}
		if tried {
			refusal = fmt.Errorf("with the variables of its latest runs, %w", err)
		}
	}
	return refusal
}

func (a assessment) checkModel(ctx context.Context, prepared prompt.Prepared) error {
	_, err := a.Runs.PrepareForTask(ctx, a.scope, prepared, nil, engine.Commission{})
	return err
}

func (a assessment) use(p prompt.Pinned, d toolchange.Difference) (use Use, ok bool) {
	if a.Endpoint == nil {
		return Use{By: "link", Effect: Pinned}, p.LinksLatest(d.Name)
	}
	for _, binding := range p.Document.Bindings {
		for _, bound := range binding.Endpoints {
			if use, ok := boundUse(endpoint.Choice(bound.Tools), d); ok && bound.Is(*a.Endpoint) {
				return use, true
			}
		}
	}
	return Use{}, false
}

func boundUse(choice endpoint.Choice, d toolchange.Difference) (use Use, ok bool) {
	includes := func(t *toolchange.Tool) bool { return t != nil && choice.Includes(d.Name, t.ReadOnly) }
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
	default:
		use.Effect = Loses
	}
	return use, before || after
}
