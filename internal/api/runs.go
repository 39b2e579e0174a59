package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

type (
	startParams struct {
		Waiting
		IdempotencyKey string `header:"Idempotency-Key" doc:"Requests with the same key start one run."`
	}
	waitByID struct {
		ByID
		Waiting
	}
	turnParams struct {
		ByID
		Turn int `path:"turn" minimum:"1" doc:"From 1. One past the last is the turn that is due, or has failed."`
	}
	runListParams struct {
		journal.Filter
		ByMetadata
		db.Page
	}

	retryOptions struct {
		Model string `json:"model,omitzero" doc:"Another model to go on with."`
		engine.Acting
	}
)

// ByMetadata puts in the OpenAPI document the parameters that metadataFilter reads.
type ByMetadata struct {
	Any string `query:"metadata.KEY" doc:"With a key of the runs' metadata for KEY: the text of its value. Up to 10 keys may be given, and all must match."`
}

// metadataFilter returns the request's metadata.KEY parameters, which huma cannot bind, by key.
func metadataFilter(ctx context.Context) map[string]string {
	filter := map[string]string{}
	for name, values := range requestOf(ctx).r.URL.Query() {
		if key, ok := strings.CutPrefix(name, "metadata."); ok {
			filter[key] = values[0]
		}
	}
	return filter
}

func (s *server) addRunRoutes() {
	g := group{s, "Runs", inProject}
	handleBody(g, route{"POST /runs", runners, "startRun", "Start a run", http.StatusCreated},
		func(ctx context.Context, scope auth.Scope, p startParams, req engine.Request) (run.Run, error) {
			if err := requireSavedPrompt(scope, req.Prompt.Document, req.Model); err != nil {
				return run.Run{}, err
			}
			scope, err := actingFor(ctx, scope, req.OnBehalfOf)
			if err != nil {
				return run.Run{}, err
			}
			return s.runAfter(ctx, scope, p.Waiting, func(ctx context.Context) (string, error) {
				return s.Runs.Start(ctx, scope, req, p.IdempotencyKey)
			})
		})
	handle(g, route{"GET /runs", viewersOrRunners, "listRuns", "List runs, newest first", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p runListParams) (db.List[run.Summary], error) {
			if err := s.resolveFilter(ctx, scope, p.Prompt, p.Toolset, &p.Pipeline); err != nil {
				return db.List[run.Summary]{}, err
			}
			p.Metadata = metadataFilter(ctx)
			return journal.List(s.DB.Read(ctx), scope, p.Filter, p.Page)
		})
	handle(g, route{"GET /runs/{id}", viewersOrRunners, "getRun", "Get a run", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p waitByID) (run.Run, error) {
			return s.runAfter(ctx, scope, p.Waiting, only(p.ID))
		})
	handle(g, route{"GET /runs/{id}/origin", viewers, "getRunOrigin", "Get the document and variables that a run started from", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByID) (run.Origin, error) {
			return journal.ReadOrigin(s.DB.Read(ctx), scope, p.ID)
		})
	handle(g, route{"GET /runs/{id}/turns/{turn}/request", viewers, "getTurnRequest", "Get the body that the provider is sent for a turn", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p turnParams) (engine.ProviderRequest, error) {
			return s.Runs.ProviderRequest(ctx, scope, p.ID, p.Turn)
		})
	s.addEventsRoute(g)
	s.addRunFileRoutes(g)
	s.addRunActionRoutes(g)
	s.addAnswerRoutes()
	s.addForkRoutes(g)
	s.addRunSessionRoutes(g)
	s.openToToolsetTokens("GET /runs", "GET /runs/{id}", "GET /runs/{id}/events", "GET /runs/{id}/calls/{call}/result",
		"GET /runs/{id}/files/{name...}", "POST /runs/{id}/cancel")
}

func (s *server) addRunActionRoutes(g group) {
	handleRunAction(g, route{"POST /runs/{id}/messages", runners, "addMessage", "Continue a completed run", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, id string, body engine.FollowUp) error {
			if err := requireSavedPrompt(scope, nil, body.Model); err != nil {
				return err
			}
			scope, err := actingFor(ctx, scope, body.OnBehalfOf)
			if err != nil {
				return err
			}
			return s.Runs.Continue(ctx, scope, id, body)
		})
	handleRunAction(g, route{"POST /runs/{id}/retry", runners, "retryRun", "Resume a failed run", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, id string, body retryOptions) error {
			if err := requireSavedPrompt(scope, nil, body.Model); err != nil {
				return err
			}
			scope, err := actingFor(ctx, scope, body.OnBehalfOf)
			if err != nil {
				return err
			}
			return s.Runs.Retry(ctx, scope, id, body.Model)
		})
	handle(g, route{"POST /runs/{id}/cancel", runners, "cancelRun", "Cancel a run", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p waitByID) (run.Run, error) {
			return s.runAfter(ctx, scope, p.Waiting, func(ctx context.Context) (string, error) {
				return p.ID, s.Runs.Cancel(ctx, scope, p.ID)
			})
		})
}

// requireSavedPrompt refuses a runner's own document or model, as a runner may only run
// prompts as their owners have saved them.
func requireSavedPrompt(scope auth.Scope, doc *prompt.Document, model string) error {
	switch {
	case scope.RunnerID == "":
		return nil
	case doc != nil:
		return fault.Under("prompt", fault.Forbidden("a runner may start only saved prompts; give the name of one"))
	case model != "":
		return fault.Under("model", fault.Forbidden("a runner may not change a prompt's model"))
	default:
		return nil
	}
}

// handleRunAction adds a route that changes a run and answers with it.
func handleRunAction[B any](g group, r route, act func(ctx context.Context, scope auth.Scope, id string, body B) error) {
	handleBody(g, r, func(ctx context.Context, scope auth.Scope, p waitByID, body B) (run.Run, error) {
		return g.runAfter(ctx, scope, p.Waiting, func(ctx context.Context) (string, error) {
			return p.ID, act(ctx, scope, p.ID, body)
		})
	})
}

// runAfter is actAndWait for a run, with the request's key.
func (s *server) runAfter(ctx context.Context, scope auth.Scope, w Waiting, act action) (run.Run, error) {
	return actAndWait(ctx, scope, w, s.once(act), s.Runs.Wait)
}
