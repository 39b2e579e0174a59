package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/answer"
	"github.com/toolroom-dev/toolroom/internal/project/run/inbox"
)

type (
	toolResults struct {
		Results []answer.Result `json:"results"`
	}
	decisions struct {
		Decisions []answer.Decision `json:"decisions"`
	}
	bulkAnswer struct {
		inbox.Selection
		answer.Answer
	}
	bulkResults struct {
		Answered int          `json:"answered"`
		Refused  int          `json:"refused"`
		Results  []bulkResult `json:"results"`
	}
	bulkResult struct {
		ID     string `json:"id"`
		Status int    `json:"status" doc:"That the answer would have got by itself: 200, or 409 for a call that no longer waits."`
		Error  string `json:"error,omitzero"`
	}
)

// addAnswerRoutes adds the routes that approve a waiting call, deny it or give its result.
// They differ in how they name calls, and all come to the same core in package answer.
func (s *server) addAnswerRoutes() {
	g := group{s, "Runs", inProject}
	handleRunAction(g, route{"POST /runs/{id}/tool-results", runners, "addToolResults", "Give open calls their results", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, id string, body toolResults) error {
			return s.answers.Respond(ctx, scope, id, body.Results)
		})
	handleRunAction(g, route{"POST /runs/{id}/decisions", owners, "addDecisions", "Approve or deny held calls", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, id string, body decisions) error {
			return s.answers.Decide(ctx, scope, id, body.Decisions)
		})

	g = group{s, "Inbox", inProject}
	handleBody(g, route{"POST /inbox/{id}/answer", owners, "answerOpenCall", "Approve it, deny it or give its response", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByID, a answer.Answer) (run.Call, error) {
			return s.answers.One(ctx, scope, p.ID, a)
		})
	handleBody(g, route{"POST /inbox/answers", owners, "answerOpenCalls", "Answer many alike, with a result for each", http.StatusOK}, s.answerMany)
}

// answerMany succeeds even if some calls refuse the answer. Each result has the status that
// its call would have got by itself.
func (s *server) answerMany(ctx context.Context, scope auth.Scope, _ noParams, body bulkAnswer) (bulkResults, error) {
	if body.Filter != nil {
		if err := s.resolveFilter(ctx, scope, body.Filter.Prompt, body.Filter.Toolset, &body.Filter.Pipeline); err != nil {
			return bulkResults{}, fault.Under("filter", err)
		}
	}
	outcomes, err := s.answers.Many(ctx, scope, body.Selection, body.Answer)
	if err != nil {
		return bulkResults{}, err
	}
	var bulk bulkResults
	for _, outcome := range outcomes {
		result := bulkResult{ID: outcome.ItemID, Status: http.StatusOK}
		if outcome.Err == nil {
			bulk.Answered++
		} else {
			problem := s.problem(requestOf(ctx).r, outcome.Err)
			result.Status = problem.Status
			result.Error = problem.Detail
			bulk.Refused++
		}
		bulk.Results = append(bulk.Results, result)
	}
	return bulk, nil
}
