package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

type (
	inboxParams struct {
		run.InboxFilter
		db.Page
	}
	projectInboxes struct {
		Items []run.ProjectInbox `json:"items" doc:"By name, and only those in which a call waits."`
	}
	bulkAnswer struct {
		run.Selection
		run.Answer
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

func (s *server) addInboxRoutes() {
	g := group{s, "Inbox", inProject}
	handle(g, route{"GET /inbox", viewers, "listInbox", "List the calls that wait for a person, oldest first", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p inboxParams) (run.Inbox, error) {
			if err := s.resolveFilter(ctx, scope, p.Prompt, &p.Pipeline); err != nil {
				return run.Inbox{}, err
			}
			return s.Runs.Inbox(ctx, scope, p.InboxFilter, p.Page)
		})
	handle(g, route{"GET /inbox/summary", viewers, "getInboxSummary", "Count them by status, tool, endpoint and batch", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, filter run.InboxFilter) (run.InboxSummary, error) {
			if err := s.resolveFilter(ctx, scope, filter.Prompt, &filter.Pipeline); err != nil {
				return run.InboxSummary{}, err
			}
			return s.Runs.InboxSummary(ctx, scope, filter)
		})
	handle(group{s, "Inbox", inOrg}, route{"GET /inbox/projects", signedIn, "getProjectInboxes", "Count them in each project that you can view", http.StatusOK}, s.projectInboxes)
	handle(g, route{"GET /inbox/{id}", viewers, "getOpenCall", "Get one, with its conversation and its request", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByID) (run.OpenCallDetail, error) {
			return s.Runs.OpenCall(ctx, scope, p.ID, "")
		})
	handleBody(g, route{"POST /inbox/{id}/preview", owners, "previewOpenCall", "Get it as it would be with other arguments", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByID, body trialRequest) (run.OpenCallDetail, error) {
			return s.Runs.OpenCall(ctx, scope, p.ID, body.Arguments)
		})
	handleBody(g, route{"POST /inbox/{id}/answer", owners, "answerOpenCall", "Approve it, deny it or give its response", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByID, answer run.Answer) (run.Call, error) {
			return s.Runs.AnswerOne(ctx, scope, p.ID, answer)
		})
	handleBody(g, route{"POST /inbox/answers", owners, "answerOpenCalls", "Answer many alike, with a result for each", http.StatusOK}, s.answerMany)
}

func (s *server) projectInboxes(ctx context.Context, scope auth.Scope, _ noParams) (projectInboxes, error) {
	projects, err := s.Auth.ProjectsWith(ctx, callerOf(ctx), auth.Viewer)
	if err != nil {
		return projectInboxes{}, err
	}
	items, err := s.Runs.ProjectInboxes(ctx, scope.OrgID, projects)
	return projectInboxes{items}, err
}

func (s *server) answerMany(ctx context.Context, scope auth.Scope, _ noParams, body bulkAnswer) (bulk bulkResults, err error) {
	if body.Filter != nil {
		if err := s.resolveFilter(ctx, scope, body.Filter.Prompt, &body.Filter.Pipeline); err != nil {
			return bulk, fault.Under("filter", err)
		}
	}
	answers, err := s.Runs.AnswerMany(ctx, scope, body.Selection, body.Answer)
	for _, answered := range answers {
		result := bulkResult{ID: answered.ID, Status: http.StatusOK}
		if answered.Err != nil {
			problem := s.problem(exchangeOf(ctx).r, answered.Err)
			result.Status, result.Error = problem.Status, problem.Detail
			bulk.Refused++
		}
		bulk.Results = append(bulk.Results, result)
	}
	bulk.Answered = len(answers) - bulk.Refused
	return bulk, err
}
