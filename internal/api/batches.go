package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

func (s *server) addBatchRoutes(g group) {
	handle(g, route{"GET /pipelines/{ref}/batches", viewers, "listBatches", "List a pipeline's batches, newest first", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p pageByRef) (db.List[pipeline.Batch], error) {
			return s.Pipelines.Batches(ctx, scope, p.Ref, p.Page)
		})
	handleBatchAction(g, route{"GET /batches/{id}", viewers, "getBatch", "Get a batch's progress", http.StatusOK},
		func(context.Context, auth.Scope, string) error { return nil })
	handleBatchPatch(g, route{"PATCH /batches/{id}", owners, "updateBatch", "Change a batch's budget or other settings", http.StatusOK}, s.Pipelines.Configure)
	handleBatchAction(g, route{"POST /batches/{id}/pause", owners, "pauseBatch", "Start no further runs", http.StatusOK}, s.Pipelines.Pause)
	handleBatchPatch(g, route{"POST /batches/{id}/resume", owners, "resumeBatch", "End a pause or a trial, with any new settings", http.StatusOK}, s.Pipelines.Resume)
	handleBatchPatch(g, route{"POST /batches/{id}/retry", owners, "retryBatch", "Take up the failed tasks again", http.StatusOK}, s.Pipelines.RetryBatch)
	handleBatchAction(g, route{"POST /batches/{id}/cancel", owners, "cancelBatch", "Cancel the unfinished tasks, for good", http.StatusOK}, s.Pipelines.Cancel)
	handleNoContent(g, route{"DELETE /batches/{id}", owners, "deleteBatch", "Delete a batch that has no open task", http.StatusNoContent},
		func(ctx context.Context, scope auth.Scope, p ByID) error {
			return s.Pipelines.DeleteBatch(ctx, scope, p.ID)
		})
}

// handleBatchAction adds a route that acts on a batch and answers with it.
func handleBatchAction(g group, r route, act func(ctx context.Context, scope auth.Scope, id string) error) {
	handle(g, r, func(ctx context.Context, scope auth.Scope, p waitByID) (pipeline.Batch, error) {
		return g.batchAfter(ctx, scope, p.Waiting, func(ctx context.Context) (string, error) { return p.ID, act(ctx, scope, p.ID) })
	})
}

// handleBatchPatch is handleBatchAction for an action that takes settings.
func handleBatchPatch[P any](g group, r route, act func(context.Context, auth.Scope, string, P) error) {
	handleBody(g, r, func(ctx context.Context, scope auth.Scope, p waitByID, patch P) (pipeline.Batch, error) {
		return g.batchAfter(ctx, scope, p.Waiting, func(ctx context.Context) (string, error) { return p.ID, act(ctx, scope, p.ID, patch) })
	})
}

// batchAfter is actAndWait for a batch, with the request's key.
func (s *server) batchAfter(ctx context.Context, scope auth.Scope, w Waiting, act action) (pipeline.Batch, error) {
	return actAndWait(ctx, scope, w, s.once(act), s.Pipelines.Batch)
}
