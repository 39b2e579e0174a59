package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

type (
	queueParams struct {
		pipeline.QueueFilter
		Status pipeline.AssignmentStatus `query:"status" enum:"available,claimed,submitted" doc:"By default, both available and claimed."`
		db.Page
	}
	nextParams struct {
		pipeline.QueueFilter
		After string `query:"after" doc:"An assignment's id, to pass over it and all before it."`
	}
	nextAssignment struct {
		Assignment *pipeline.Assignment `json:"assignment,omitzero" doc:"Absent if none is available."`
	}
)

// contributor returns the request's caller as a tasker or reviewer of its project.
func contributor(ctx context.Context) pipeline.Contributor {
	return pipeline.ContributorOf(callerOf(ctx), requestOf(ctx).scope)
}

func (s *server) addAssignmentRoutes(g group) {
	handle(g, route{"GET /assignments", contributors, "listAssignments", "List your queue", http.StatusOK},
		func(ctx context.Context, _ auth.Scope, p queueParams) (db.List[pipeline.AssignmentSummary], error) {
			return s.Pipelines.Assignments(ctx, contributor(ctx), p.QueueFilter, p.Status, p.Page)
		})
	handle(g, route{"GET /assignments/pipelines", contributors, "listQueuePipelines", "List the pipelines that have open work", http.StatusOK},
		func(ctx context.Context, _ auth.Scope, page db.Page) (db.List[pipeline.QueuePipeline], error) {
			return s.Pipelines.QueuePipelines(ctx, contributor(ctx), page)
		})
	handle(g, route{"POST /assignments/next", contributors, "claimNextAssignment", "Claim the oldest available assignment", http.StatusOK}, s.claimNext)
	handleAssignment(g, route{"GET /assignments/{id}", contributors, "getAssignment", "Get an assignment", http.StatusOK},
		func(context.Context, pipeline.Contributor, string) error { return nil })
	handleAssignment(g, route{"POST /assignments/{id}/claim", contributors, "claimAssignment", "Claim an assignment, or renew your claim", http.StatusOK}, s.Pipelines.Claim)
	handleAssignmentBody(g, route{"PUT /assignments/{id}/draft", contributors, "saveDraft", "Keep an unfinished answer, and renew your claim", http.StatusOK}, s.Pipelines.SaveDraft)
	handleAssignmentBody(g, route{"POST /assignments/{id}/submit", contributors, "submitAssignment", "Submit fields, or a review's verdict", http.StatusOK}, s.Pipelines.Submit)
	handleAssignmentBody(g, route{"POST /assignments/{id}/regenerate", contributors, "regenerateAssignmentField", "Have a kept correction or a stale value generated anew", http.StatusOK},
		s.Pipelines.RequestRegeneration)
	handleNoContent(g, route{"POST /assignments/{id}/release", contributors, "releaseAssignment", "Give an assignment back", http.StatusNoContent},
		func(ctx context.Context, _ auth.Scope, p ByID) error {
			return s.Pipelines.Release(ctx, contributor(ctx), p.ID)
		})
}

func (s *server) claimNext(ctx context.Context, _ auth.Scope, p nextParams) (nextAssignment, error) {
	id, err := s.Pipelines.ClaimNext(ctx, contributor(ctx), p.QueueFilter, p.After)
	if id == "" || err != nil {
		return nextAssignment{}, err
	}
	assignment, err := s.Pipelines.Assignment(ctx, contributor(ctx), id)
	return nextAssignment{&assignment}, err
}

// handleAssignment adds a route that acts on an assignment and answers with it.
func handleAssignment(g group, r route, act func(context.Context, pipeline.Contributor, string) error) {
	handle(g, r, func(ctx context.Context, _ auth.Scope, p ByID) (pipeline.Assignment, error) {
		return g.assignmentAfter(ctx, p.ID, act(ctx, contributor(ctx), p.ID))
	})
}

// handleAssignmentBody is handleAssignment for an action that takes a body.
func handleAssignmentBody[B any](g group, r route, act func(context.Context, pipeline.Contributor, string, B) error) {
	handleBody(g, r, func(ctx context.Context, _ auth.Scope, p ByID, body B) (pipeline.Assignment, error) {
		return g.assignmentAfter(ctx, p.ID, act(ctx, contributor(ctx), p.ID, body))
	})
}

// assignmentAfter returns an assignment as an action has left it, unless that has failed.
func (s *server) assignmentAfter(ctx context.Context, id string, failure error) (pipeline.Assignment, error) {
	if failure != nil {
		return pipeline.Assignment{}, failure
	}
	return s.Pipelines.Assignment(ctx, contributor(ctx), id)
}
