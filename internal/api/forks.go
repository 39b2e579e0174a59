package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/compare"
	"github.com/toolroom-dev/toolroom/internal/project/run/fork"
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
		func(ctx context.Context, scope auth.Scope, p forkParams, f fork.Fork) (run.Run, error) {
			scope, err := actingFor(ctx, scope, f.OnBehalfOf)
			if err != nil {
				return run.Run{}, err
			}
			return s.runAfter(ctx, scope, p.Waiting, func(ctx context.Context) (string, error) {
				return fork.Start(ctx, s.Runs, scope, p.ID, f, p.IdempotencyKey)
			})
		})
	handle(g, route{"GET /runs/{id}/compare/{other}", viewers, "compareRuns", "Find where two runs first differ", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p compareParams) (compare.Comparison, error) {
			return compare.Runs(s.DB.Read(ctx), scope, p.ID, p.Other)
		})
}
