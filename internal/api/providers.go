package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/provider"
)

func (s *server) addProviderRoutes() {
	g := group{s, "Providers", inOrg}
	handleBody(g, route{"POST /providers", "createProvider", "Add a provider", http.StatusCreated},
		func(ctx context.Context, scope auth.Scope, _ noParams, draft provider.Draft) (provider.Provider, error) {
			return s.Providers.Create(ctx, scope.OrgID, draft)
		})
	handle(g, route{"GET /providers", "listProviders", "List providers", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, page db.Page) (db.List[provider.Provider], error) {
			return s.Providers.List(ctx, scope.OrgID, page)
		})
	handle(g, route{"GET /providers/{ref}", "getProvider", "Get a provider", http.StatusOK}, inOrgByRef(s.Providers.Get))
	handleBody(g, route{"PATCH /providers/{ref}", "updateProvider", "Change a provider's connection, quotas or prices", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByRef, patch provider.Patch) (provider.Provider, error) {
			return s.Providers.Update(ctx, scope.OrgID, p.Ref, patch)
		})
	handleDelete(g, route{"DELETE /providers/{ref}", "deleteProvider", "Delete a provider", http.StatusNoContent},
		func(ctx context.Context, scope auth.Scope, p ByRef) error {
			return s.Providers.Delete(ctx, scope.OrgID, p.Ref)
		})
	handle(g, route{"GET /providers/{ref}/models", "listModels", "Ask a provider for the ids of its models", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByRef) (db.List[string], error) {
			ids, err := s.Providers.ListModels(ctx, scope.OrgID, p.Ref)
			return db.List[string]{Items: ids}, err
		})
}
