package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
)

func (s *server) addSecretRoutes() {
	g := group{s, "Secrets", inProject}
	handleBody(g, route{"POST /secrets", owners, "createSecret", "Add a secret", http.StatusCreated},
		func(ctx context.Context, scope auth.Scope, _ noParams, params vault.Params) (vault.Secret, error) {
			return s.Vault.Create(ctx, scope, params)
		})
	handle(g, route{"GET /secrets", viewers, "listSecrets", "List secrets, without their values", http.StatusOK}, s.Vault.List)
	handle(g, route{"GET /secrets/{ref}", viewers, "getSecret", "Get a secret, without its value", http.StatusOK}, byRef(s.Vault.Get))
	handleBody(g, route{"PATCH /secrets/{ref}", owners, "updateSecret", "Rotate a secret or change its origins", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByRef, patch vault.Patch) (vault.Secret, error) {
			return s.Vault.Update(ctx, scope, p.Ref, patch)
		})
	handle(g, route{"GET /secrets/{ref}/uses", viewers, "getSecretUses", "Name the tools, toolsets, prompts, pipelines and suites that send a secret", http.StatusOK}, byRef(s.secretUses))
	handleNoContent(g, route{"DELETE /secrets/{ref}", owners, "deleteSecret", "Delete a secret", http.StatusNoContent},
		func(ctx context.Context, scope auth.Scope, p ByRef) error {
			return s.Vault.Delete(ctx, scope, p.Ref)
		})
}
