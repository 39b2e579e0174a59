package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/db"
)

type named struct {
	Name string `json:"name"`
}

func (s *server) addOrgRoutes() {
	projects := group{s, "Projects", inOrg}
	handleBody(projects, route{"POST /projects", "createProject", "Add a project", http.StatusCreated},
		func(ctx context.Context, scope auth.Scope, _ noParams, body named) (auth.Project, error) {
			return s.Auth.CreateProject(ctx, scope.OrgID, body.Name)
		})
	handle(projects, route{"GET /projects", "listProjects", "List projects", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, page db.Page) (db.List[auth.Project], error) {
			return s.Auth.Projects(ctx, scope.OrgID, page)
		})

	tokens := group{s, "Tokens", inOrg}
	handleBody(tokens, route{"POST /tokens", "createToken", "Make an API token", http.StatusCreated},
		func(ctx context.Context, scope auth.Scope, _ noParams, body named) (auth.Token, error) {
			return s.Auth.CreateToken(ctx, scope.OrgID, body.Name)
		})
	handle(tokens, route{"GET /tokens", "listTokens", "List API tokens", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, page db.Page) (db.List[auth.Token], error) {
			return s.Auth.Tokens(ctx, scope.OrgID, page)
		})
	handleDelete(tokens, route{"DELETE /tokens/{ref}", "deleteToken", "Revoke an API token", http.StatusNoContent},
		func(ctx context.Context, scope auth.Scope, p ByRef) error {
			return s.Auth.DeleteToken(ctx, scope.OrgID, p.Ref)
		})
}
