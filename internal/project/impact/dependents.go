package impact

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A Dependent is a version that cannot run without a certain secret or provider.
type Dependent struct {
	Kind    string `json:"kind" enum:"tool,toolset,prompt,pipeline,suite"`
	Project string `json:"project"`
	Name    string `json:"name"`
	Version int    `json:"version,omitzero" doc:"The latest, one that has a label, or one of a pipeline's that unfinished tasks are on."`
	Field   string `json:"field,omitzero"   doc:"The pipeline's LLM field."`
}

// SecretDependents returns the tools, toolsets, prompts, pipelines and suites that send a project's secret.
func (a Assessor) SecretDependents(ctx context.Context, orgID string, project auth.Project, name string) ([]Dependent, error) {
	scope := auth.Scope{OrgID: orgID, ProjectID: project.ID}
	tools, err := a.Prompts.ToolsUsingSecret(ctx, scope, name)
	if err != nil {
		return nil, err
	}
	var found []Dependent
	for _, tool := range tools {
		found = append(found, Dependent{Kind: "tool", Project: project.Name, Name: tool.Name, Version: tool.Version})
	}
	toolsets, err := a.Toolsets.Current(ctx, scope)
	if err != nil {
		return nil, err
	}
	for _, t := range toolsets {
		if t.UsesSecret(name) {
			found = append(found, Dependent{Kind: "toolset", Project: project.Name, Name: t.Name, Version: t.Version})
		}
	}
	others, err := a.dependents(ctx, orgID, project, func(p prompt.Pinned) bool { return p.UsesSecret(name) })
	return append(found, others...), err
}

// ProviderDependents returns the prompts, pipelines and suites of some projects that name a provider's models.
func (a Assessor) ProviderDependents(ctx context.Context, orgID string, projects []auth.Project, name string) ([]Dependent, error) {
	var found []Dependent
	for _, project := range projects {
		own, err := a.dependents(ctx, orgID, project, func(p prompt.Pinned) bool { return p.UsesProvider(name) })
		if err != nil {
			return nil, err
		}
		found = append(found, own...)
	}
	return found, nil
}

// dependents returns those of a project's prompts, LLM fields and suites that are in use,
// and for whose prompt depends returns true.
func (a Assessor) dependents(ctx context.Context, orgID string, project auth.Project, depends func(prompt.Pinned) bool) ([]Dependent, error) {
	scope := auth.Scope{OrgID: orgID, ProjectID: project.ID}
	prompts, err := a.Prompts.Current(ctx, scope)
	if err != nil {
		return nil, err
	}
	var found []Dependent
	for _, p := range prompts {
		if depends(p.Pinned) {
			found = append(found, Dependent{Kind: "prompt", Project: project.Name, Name: p.Name, Version: p.Version})
		}
	}
	fields, err := a.Pipelines.LiveFields(ctx, scope)
	if err != nil {
		return nil, err
	}
	for _, f := range fields {
		if depends(f.Prompt) {
			found = append(found, Dependent{Kind: "pipeline", Project: project.Name, Name: f.Pipeline, Version: f.Version, Field: f.Field})
		}
	}
	suites, err := a.Suites.Testing(ctx, scope, func(p prompt.Pinned) bool {
		p.Document.Monitor = nil // it does not score a check's tries
		return depends(p)
	})
	for _, suite := range suites {
		found = append(found, Dependent{Kind: "suite", Project: project.Name, Name: suite.Name, Version: suite.Version})
	}
	return found, err
}
