package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/audit"
	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/vault"
)

func (s *server) addSecretRoutes() {
	g := group{s, "Secrets", inProject}
	handleBody(g, route{"POST /secrets", owners, "createSecret", "Add a secret", http.StatusCreated},
		func(ctx context.Context, scope auth.Scope, _ noParams, draft vault.Draft) (vault.Secret, error) {
			secret, err := s.Vault.Create(ctx, scope, draft)
			return secret, s.record(ctx, secretChange(audit.Create, secret), err)
		})
	handle(g, route{"GET /secrets", viewers, "listSecrets", "List secrets, without their values", http.StatusOK}, s.Vault.List)
	handle(g, route{"GET /secrets/{ref}", viewers, "getSecret", "Get a secret, without its value", http.StatusOK}, byRef(s.Vault.Get))
	handleBody(g, route{"PATCH /secrets/{ref}", owners, "updateSecret", "Rotate a secret or change its origins", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByRef, patch vault.Patch) (vault.Secret, error) {
			secret, err := s.Vault.Update(ctx, scope, p.Ref, patch)
			return secret, s.record(ctx, withFields(secretChange(audit.Update, secret), patch), err)
		})
	handleNoContent(g, route{"DELETE /secrets/{ref}", owners, "deleteSecret", "Delete a secret", http.StatusNoContent},
		func(ctx context.Context, scope auth.Scope, p ByRef) error {
			secret, err := s.Vault.Get(ctx, scope, p.Ref)
			if err == nil {
				err = s.Vault.Delete(ctx, scope, secret.ID)
			}
			return s.record(ctx, secretChange(audit.Delete, secret), err)
		})
}
