package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

type (
	forkParams struct {
		ByID
		Waiting
		IdempotencyKey string `header:"Idempotency-Key" doc:"Requests with the same key start one fork."`
	}
	compareParams struct {
		ByID
		Other string `path:"other" doc:"The id of the run on the right."`
	}
)

func (s *server) addForkRoutes(g group) {
	handleBody(g, route{"POST /runs/{id}/fork", owners, "forkRun", "Start a new run from some of a run's rounds", http.StatusCreated},
		func(ctx context.Context, scope auth.Scope, p forkParams, fork run.Fork) (run.Run, error) {
			return s.runAfter(ctx, scope, p.Waiting, func(ctx context.Context) (string, error) {
				return s.Runs.Fork(ctx, scope, p.ID, fork, p.IdempotencyKey)
			})
		})
	handle(g, route{"GET /runs/{id}/compare/{other}", viewers, "compareRuns", "Find where two runs first differ", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p compareParams) (run.Comparison, error) {
			return s.Runs.Compare(ctx, scope, p.ID, p.Other)
		})
}
