package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/search"
)

func (s *server) addToolSearchRoutes() {
	handle(group{s, "Endpoints", inProject},
		route{"GET /tool-search", viewers, "searchTools", "Search the tools that the project may bind", http.StatusOK}, s.Search.InProject)
	handle(group{s, "Endpoints", inOrg},
		route{"POST /tool-search/test", admins, "testToolSearch", "Try the embedding model on one word", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, _ noParams) (search.Diagnosis, error) {
			return s.Search.Test(ctx, scope.OrgID), nil
		})
}
