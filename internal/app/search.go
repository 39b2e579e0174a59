package app

import (
	"context"
	"errors"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
)

// validateEmbeddingModel refuses an embedding model that the first org's provider can never
// serve. If there is no such provider, a server only warns, since an admin may yet add it. A
// stand-in leaves both to the doctor.
func (a *App) validateEmbeddingModel(ctx context.Context, opts Options) error {
	if opts.EmbeddingModel == "" || opts.isStandIn() {
		return nil
	}
	_, err := a.Providers.Embedder(ctx, a.Auth.Home().OrgID, opts.EmbeddingModel)
	isMissing := fault.Is(err, fault.KindInvalid)
	switch {
	case errors.Is(err, provider.ErrNoEmbeddings), isMissing && opts.OneCommand:
		return fault.Invalid("--embedding-model", "%v", err)
	case isMissing:
		a.Log.Warn("tools are searched by words alone until the embedding model's provider is added", "model", opts.EmbeddingModel, "error", err)
		return nil
	default:
		return err
	}
}

func (a *App) removeUnusedVectors(ctx context.Context) {
	if err := a.Search.RemoveUnusedVectors(ctx); err != nil && ctx.Err() == nil {
		a.Log.Warn("unused vectors of tools could not be removed", "error", err)
	}
}
