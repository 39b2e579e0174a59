package api

import (
	"context"
	"net/http"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/toolchange"
	"github.com/toolroom-dev/toolroom/internal/project/impact"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// ByChange is the parameters of a route for one change of tools.
type ByChange struct {
	ByRef
	Change string `path:"change"`
}

type reportParams struct {
	ByChange
	db.Page
}

func (s *server) addChangeRoutes() {
	g := group{s, "Endpoints", inOrg}
	handleChanges(g, s.changedEndpoint,
		route{"GET /endpoints/{ref}/changes", viewers, "listEndpointChanges", "List the changes of its tools, newest first", http.StatusOK},
		route{"GET /endpoints/{ref}/changes/{change}", viewers, "getEndpointImpact", "Get the impact report of a change", http.StatusOK})
	handle(g, route{"POST /endpoints/{ref}/changes/{change}/accept", admins, "acceptChange", "Accept a held change", http.StatusOK},
		s.decideChange(s.Catalog.Accept))
	handle(g, route{"POST /endpoints/{ref}/changes/{change}/dismiss", admins, "dismissChange", "Dismiss a held change", http.StatusOK},
		s.decideChange(s.Catalog.Dismiss))

	handleChanges(group{s, "Tools", inProject}, s.changedTool,
		route{"GET /tools/{ref}/changes", viewers, "listToolChanges", "List a project tool's edits, newest first", http.StatusOK},
		route{"GET /tools/{ref}/changes/{change}", viewers, "getToolImpact", "Get the impact report of an edit", http.StatusOK})
}

// handleChanges adds the two routes that read the changes of an endpoint or of a project
// tool. find looks that up by its id or name.
func handleChanges(g group, find func(context.Context, auth.Scope, string) (impact.Subject, error), list, report route) {
	handle(g, list, func(ctx context.Context, scope auth.Scope, p pageByRef) (db.List[toolchange.Change], error) {
		subject, err := find(ctx, scope, p.Ref)
		if err != nil {
			return db.List[toolchange.Change]{}, err
		}
		return subject.Log.List(g.DB.Read(ctx), p.Page)
	})
	handle(g, report, func(ctx context.Context, scope auth.Scope, p reportParams) (impact.Report, error) {
		subject, err := find(ctx, scope, p.Ref)
		if err != nil {
			return impact.Report{}, err
		}
		return g.assessor().Report(ctx, subject, p.Change, p.Page)
	})
}

// changedEndpoint returns an endpoint with the projects that may bind it and that the caller may view.
func (s *server) changedEndpoint(ctx context.Context, scope auth.Scope, ref string) (impact.Subject, error) {
	c := callerOf(ctx)
	e, err := s.getEndpoint(ctx, c, ref)
	if err != nil {
		return impact.Subject{}, err
	}
	projects, err := s.Auth.ProjectsWith(ctx, c, auth.Viewer)
	if err != nil {
		return impact.Subject{}, err
	}
	if isLimited := len(e.ProjectIDs) > 0; isLimited {
		projects = slices.DeleteFunc(projects, func(p auth.Project) bool { return !slices.Contains(e.ProjectIDs, p.ID) })
	}
	return impact.Subject{Log: e.Changes(scope.OrgID), Endpoint: &e, Projects: projects}, nil
}

// changedTool returns a project tool, whose changes touch only its own project.
func (s *server) changedTool(ctx context.Context, scope auth.Scope, ref string) (impact.Subject, error) {
	log, err := s.Prompts.ToolChanges(ctx, scope, ref)
	return impact.Subject{Log: log, Projects: []auth.Project{requestOf(ctx).project}}, err
}

type changeDecider func(ctx context.Context, scope auth.Scope, ref, changeID string) error

// decideChange makes a handler that decides on a held change, and answers with the endpoint.
func (s *server) decideChange(decide changeDecider) func(context.Context, auth.Scope, ByChange) (endpoint.Endpoint, error) {
	return func(ctx context.Context, scope auth.Scope, p ByChange) (endpoint.Endpoint, error) {
		if err := decide(ctx, scope, p.Ref, p.Change); err != nil {
			return endpoint.Endpoint{}, err
		}
		return s.Endpoints.Get(ctx, scope.OrgID, p.Ref)
	}
}
