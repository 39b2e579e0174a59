package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/scoring"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// ByScoreName is the parameter of a route for the scores that have one name.
type ByScoreName struct {
	Name string `path:"name" doc:"A score's name."`
}

type (
	runScoresParams struct {
		ByID
		db.Page
	}
	ownScoreParams struct {
		ByID
		ByScoreName
	}
	scoreListParams struct {
		Name string `query:"name" doc:"A score's name."`
		scoring.Filter
		db.Page
	}
	agreementParams struct {
		ByScoreName
		scoring.Filter
		db.Page
	}
	scoredRunsParams struct {
		ByScoreName
		scoring.ListFilter
		db.Page
	}
	scoreQueueParams struct {
		ByScoreName
		scoring.QueueFilter
		db.Page
	}
)

func (s *server) addScoreRoutes() {
	g := group{s, "Scores", inProject}
	s.addRunScoreRoutes(g)
	handle(g, route{"GET /scores", viewers, "listScores", "Sum up the scores of each name, by source", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p scoreListParams) (db.List[scoring.Summary], error) {
			if err := versions.Prompt.RefuseSelector("prompt", p.Prompt); err != nil {
				return db.List[scoring.Summary]{}, err
			}
			return scoring.Summaries(s.DB.Read(ctx), scope, p.Name, p.Filter, p.Page)
		})
	handle(g, route{"GET /scores/{name}/runs", viewers, "listScoredRuns", "List the scores of a name, with their runs", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p scoredRunsParams) (db.List[scoring.Listed], error) {
			if err := versions.Prompt.RefuseSelector("prompt", p.Prompt); err != nil {
				return db.List[scoring.Listed]{}, err
			}
			return scoring.List(s.DB.Read(ctx), scope, p.Name, p.ListFilter, p.Page)
		})
	handle(g, route{"GET /scores/{name}/agreement", viewers, "getScoreAgreement", "Compare a judge with people, and list where they differ", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p agreementParams) (scoring.Agreement, error) {
			if err := versions.Prompt.RefuseSelector("prompt", p.Prompt); err != nil {
				return scoring.Agreement{}, err
			}
			return scoring.AgreementOn(s.DB.Read(ctx), scope, p.Name, p.Filter, p.Page)
		})
	handle(g, route{"GET /scores/{name}/queue", viewers, "listScoreQueue", "List the completed runs that no person has given a score", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p scoreQueueParams) (db.List[run.Summary], error) {
			if err := versions.Prompt.RefuseSelector("prompt", p.Prompt); err != nil {
				return db.List[run.Summary]{}, err
			}
			return scoring.Queue(s.DB.Read(ctx), scope, p.Name, p.QueueFilter, p.Page)
		})
}

func (s *server) addRunScoreRoutes(g group) {
	handleBody(g, route{"POST /runs/{id}/scores", scorers, "scoreRun", "Give a run a score, in place of your earlier one", http.StatusCreated},
		func(ctx context.Context, scope auth.Scope, p ByID, feedback scoring.Feedback) (scoring.RunScore, error) {
			source := scoring.FromApplication
			if callerOf(ctx).IsPerson() {
				source = scoring.FromPerson
			}
			return s.Scores.Give(ctx, scope, p.ID, source, feedback)
		})
	handle(g, route{"GET /runs/{id}/scores", viewersOrRunners, "listRunScores", "List a run's scores", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p runScoresParams) (db.List[scoring.RunScore], error) {
			return scoring.OfRun(s.DB.Read(ctx), scope, p.ID, p.Page)
		})
	handleNoContent(g, route{"DELETE /runs/{id}/scores/{name}", scorers, "withdrawScore", "Withdraw your own score", http.StatusNoContent},
		func(ctx context.Context, scope auth.Scope, p ownScoreParams) error {
			return s.Scores.Withdraw(ctx, scope, p.ID, p.Name)
		})
}
