package api

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/impact"
)

type dependents struct {
	Items []impact.Dependent `json:"items"`
}

func (s *server) assessor() impact.Assessor {
	return impact.Assessor{DB: s.DB, Prompts: s.Prompts, Toolsets: s.Toolsets, Runs: s.Runs, Pipelines: s.Pipelines, Suites: s.Suites}
}

// secretUses names all in the project that sends a secret.
func (s *server) secretUses(ctx context.Context, scope auth.Scope, ref string) (dependents, error) {
	secret, err := s.Vault.Get(ctx, scope, ref)
	if err != nil {
		return dependents{}, err
	}
	items, err := s.assessor().SecretDependents(ctx, scope.OrgID, requestOf(ctx).project, secret.Name)
	return dependents{items}, err
}

// providerUses names all that uses a provider's models, in the projects that the caller can view.
func (s *server) providerUses(ctx context.Context, orgID, ref string) (dependents, error) {
	provider, err := s.Providers.Get(ctx, orgID, ref)
	if err != nil {
		return dependents{}, err
	}
	projects, err := s.Auth.ProjectsWith(ctx, callerOf(ctx), auth.Viewer)
	if err != nil {
		return dependents{}, err
	}
	items, err := s.assessor().ProviderDependents(ctx, orgID, projects, provider.Name)
	return dependents{items}, err
}
