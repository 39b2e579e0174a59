package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/search"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

func (s *server) addToolSearchRoute() {
	g := group{s, "Endpoints", inProject}
	handle(g, route{"GET /tool-search", viewers, "searchTools", "Search the tools that the project may bind", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, q search.Query) (db.List[search.Found], error) {
			found, err := s.Search.InProject(ctx, scope, q)
			return db.List[search.Found]{Items: found}, err
		})
}
