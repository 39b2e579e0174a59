package impact

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/org/endpoint/catalog"
	"github.com/toolroom-dev/toolroom/internal/org/toolchange"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A ToolsetUse is a version of a toolset that a change of a tool concerns.
type ToolsetUse struct {
	Project string   `json:"project"`
	Toolset string   `json:"toolset"`
	Version int      `json:"version"`
	Labels  []string `json:"labels" doc:"That point at the version, with latest among them."`
	Use
}

// findToolsets adds to each tool the project's current toolsets that use it.
func (a assessment) findToolsets(ctx context.Context, tools []ToolImpact) error {
	toolsets, err := a.Toolsets.Current(ctx, a.scope)
	if err != nil {
		return err
	}
	for _, t := range toolsets {
		var misfits []prompt.Misfit
		if a.mayBreak(t.Pinned, tools) {
			if misfits, err = a.Prompts.DryRunOffer(ctx, a.scope, t.Pinned, a.changed); err != nil {
				return err
			}
		}
		for i := range tools {
			if use, ok := a.toolsetUse(t.Pinned, tools[i].Difference, misfits); ok {
				tools[i].Toolsets = append(tools[i].Toolsets, ToolsetUse{Project: a.project.Name, Toolset: t.Name, Version: t.Version, Labels: t.Labels, Use: use})
			}
		}
	}
	return nil
}

// mayBreak reports whether a toolset binds one of the changed tools. An edit of a project
// tool breaks no toolset, because each has its own copy.
func (a assessment) mayBreak(toolset prompt.Pinned, tools []ToolImpact) bool {
	return a.Endpoint != nil && slices.ContainsFunc(tools, func(t ToolImpact) bool {
		_, ok := a.use(toolset, t.Difference)
		return ok
	})
}

// toolsetUse is use for a toolset. Its clients lose only the entries that no longer fit, so
// the effect is Breaks only for a tool that one of those chooses.
func (a assessment) toolsetUse(toolset prompt.Pinned, d toolchange.Difference, misfits []prompt.Misfit) (Use, bool) {
	for _, misfit := range misfits {
		if use, ok := a.boundUse(catalog.Choice(misfit.Entry.Tools), d); ok && misfit.Entry.Is(*a.Endpoint) {
			use.Effect = Breaks
			use.Reason = misfit.Reason.Error()
			return use, true
		}
	}
	return a.use(toolset, d)
}
