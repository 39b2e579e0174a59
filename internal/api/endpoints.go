package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/audit"
	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/endpoint"
	"github.com/toolroom-dev/toolroom/internal/pipeline"
	"github.com/toolroom-dev/toolroom/internal/prompt"
	"github.com/toolroom-dev/toolroom/internal/tool"
)

type (
	endpointToolParams struct {
		ByRef
		Tool string `path:"tool"`
	}
	trialRequest struct {
		Arguments prompt.Arguments `json:"arguments,omitzero"`
	}
	endpointUses struct {
		BoundBy []prompt.Use   `json:"bound_by" doc:"The saved prompts that bind the endpoint, and cannot run without it."`
		Fields  []pipeline.Use `json:"pipeline_fields" doc:"The same, of the latest version of each pipeline."`
	}
)

func (s *server) addEndpointRoutes() {
	g := group{s, "Endpoints", inOrg}
	handleBody(g, route{"POST /endpoints", admins, "createEndpoint", "Add an endpoint, and discover its tools", http.StatusCreated},
		func(ctx context.Context, scope auth.Scope, _ noParams, draft endpoint.Draft) (endpoint.Endpoint, error) {
			e, err := s.Endpoints.Create(ctx, scope.OrgID, draft)
			return e, s.record(ctx, endpointChange(audit.Create, e), err)
		})
	handle(g, route{"GET /endpoints", viewers, "listEndpoints", "List endpoints", http.StatusOK}, forCaller(s.listEndpoints))
	handle(g, route{"GET /endpoints/{ref}", viewers, "getEndpoint", "Get an endpoint", http.StatusOK},
		func(ctx context.Context, _ auth.Scope, p ByRef) (endpoint.Endpoint, error) {
			return s.getEndpoint(ctx, callerOf(ctx), p.Ref)
		})
	handleBody(g, route{"PATCH /endpoints/{ref}", admins, "updateEndpoint", "Change an endpoint, or switch it on or off", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByRef, patch endpoint.Patch) (endpoint.Endpoint, error) {
			e, err := s.Endpoints.Update(ctx, scope.OrgID, p.Ref, patch)
			return e, s.record(ctx, withFields(endpointChange(audit.Update, e), patch), err)
		})
	handle(g, route{"GET /endpoints/{ref}/uses", admins, "getEndpointUses", "Name the prompts that bind an endpoint", http.StatusOK}, inOrgByRef(s.endpointUses))
	handle(g, route{"DELETE /endpoints/{ref}", admins, "deleteEndpoint", "Delete an endpoint, and name the prompts that bind it", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByRef) (endpointUses, error) {
			uses, err := s.endpointUses(ctx, scope.OrgID, p.Ref)
			if err != nil {
				return uses, err
			}
			return uses, s.actOnEndpoint(ctx, audit.Delete, p.Ref, func(id string) error { return s.Endpoints.Delete(ctx, scope.OrgID, id) })
		})
	handle(g, route{"POST /endpoints/{ref}/test", admins, "testEndpoint", "Test the connection, stage by stage", http.StatusOK}, inOrgByRef(s.Endpoints.Test))
	handle(g, route{"POST /endpoints/{ref}/refresh", admins, "refreshEndpoint", "Discover the tools again", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByRef) (refreshed endpoint.Endpoint, err error) {
			err = s.actOnEndpoint(ctx, audit.Refresh, p.Ref, func(id string) error {
				refreshed, err = s.Endpoints.Refresh(ctx, scope.OrgID, id)
				return err
			})
			return refreshed, err
		})
}

func (s *server) addEndpointToolRoutes() {
	g := group{s, "Endpoints", inOrg}
	handle(g, route{"GET /endpoints/{ref}/tools", viewers, "listEndpointTools", "List the discovered tools", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p pageByRef) (db.List[endpoint.Tool], error) {
			e, err := s.getEndpoint(ctx, callerOf(ctx), p.Ref)
			if err != nil {
				return db.List[endpoint.Tool]{}, err
			}
			return s.Endpoints.Tools(ctx, scope.OrgID, e.ID, p.Page)
		})
	handleBody(g, route{"POST /endpoints/{ref}/tools/{tool}/try", admins, "tryEndpointTool", "Call a tool once, as a run would", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p endpointToolParams, body trialRequest) (tool.Trial, error) {
			return s.Endpoints.Try(ctx, scope.OrgID, p.Ref, p.Tool, body.Arguments.JSON())
		})
}

func (s *server) addGalleryRoutes() {
	g := group{s, "Endpoints", inOrg}
	handle(g, route{"GET /gallery", admins, "listGallery", "List well-known MCP servers", http.StatusOK},
		func(context.Context, auth.Scope, noParams) (db.List[endpoint.Listing], error) {
			listings, err := endpoint.Gallery()
			return db.List[endpoint.Listing]{Items: listings}, err
		})
	handleBody(g, route{"POST /gallery/{id}/connect", admins, "connectListing", "Add the endpoint of a listing", http.StatusCreated},
		func(ctx context.Context, scope auth.Scope, p ByID, body endpoint.Connect) (endpoint.Endpoint, error) {
			e, err := s.Endpoints.Connect(ctx, scope.OrgID, p.ID, body)
			return e, s.record(ctx, endpointChange(audit.Create, e), err)
		})
}

// actOnEndpoint calls act with an endpoint's id, and records the action.
func (s *server) actOnEndpoint(ctx context.Context, action audit.Action, ref string, act func(id string) error) error {
	e, err := s.Endpoints.Get(ctx, callerOf(ctx).OrgID, ref)
	if err == nil {
		err = act(e.ID)
	}
	return s.record(ctx, endpointChange(action, e), err)
}

func (s *server) endpointUses(ctx context.Context, orgID, ref string) (uses endpointUses, err error) {
	e, err := s.Endpoints.Get(ctx, orgID, ref)
	if err == nil {
		uses.BoundBy, err = s.Prompts.Uses(ctx, orgID, e)
	}
	if err == nil {
		uses.Fields, err = s.Pipelines.Uses(ctx, orgID, e)
	}
	return uses, err
}
