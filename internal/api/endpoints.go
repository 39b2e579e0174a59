package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/catalog"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/gallery"
	"github.com/toolroom-dev/toolroom/internal/project/eval"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/toolset"
	"github.com/toolroom-dev/toolroom/internal/store/db"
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
		BoundBy  []prompt.Use   `json:"bound_by" doc:"The saved prompts that bind the endpoint, and cannot run without it."`
		Fields   []pipeline.Use `json:"pipeline_fields" doc:"The same, of each pipeline's latest version and of those that unfinished tasks are on."`
		Suites   []eval.Use     `json:"suites" doc:"The same, of the suites that hold a prompt of their own."`
		Toolsets []toolset.Use  `json:"toolsets" doc:"The toolsets that bind the endpoint, whose clients lose its tools without it."`
	}
)

func (s *server) addEndpointRoutes() {
	g := group{s, "Endpoints", inOrg}
	handleBody(g, route{"POST /endpoints", admins, "createEndpoint", "Add an endpoint, and discover its tools", http.StatusCreated},
		func(ctx context.Context, scope auth.Scope, _ noParams, params endpoint.Params) (endpoint.Endpoint, error) {
			return s.Endpoints.Create(ctx, scope.OrgID, params)
		})
	handle(g, route{"GET /endpoints", viewers, "listEndpoints", "List endpoints", http.StatusOK}, forCaller(s.listEndpoints))
	handle(g, route{"GET /endpoints/{ref}", viewers, "getEndpoint", "Get an endpoint", http.StatusOK},
		func(ctx context.Context, _ auth.Scope, p ByRef) (endpoint.Endpoint, error) {
			return s.getEndpoint(ctx, callerOf(ctx), p.Ref)
		})
	handleBody(g, route{"PATCH /endpoints/{ref}", admins, "updateEndpoint", "Change an endpoint, or switch it on or off", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByRef, patch endpoint.Patch) (endpoint.Endpoint, error) {
			return s.Endpoints.Update(ctx, scope, p.Ref, patch)
		})
	handle(g, route{"GET /endpoints/{ref}/uses", admins, "getEndpointUses", "Name all that binds an endpoint", http.StatusOK}, inOrgByRef(s.endpointUses))
	handle(g, route{"DELETE /endpoints/{ref}", admins, "deleteEndpoint", "Delete an endpoint, and name all that binds it", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByRef) (endpointUses, error) {
			uses, err := s.endpointUses(ctx, scope.OrgID, p.Ref)
			if err != nil {
				return uses, err
			}
			return uses, s.Endpoints.Delete(ctx, scope.OrgID, p.Ref)
		})
	handle(g, route{"POST /endpoints/{ref}/test", admins, "testEndpoint", "Test the connection, stage by stage", http.StatusOK}, byRef(s.Connections.Test))
	handle(g, route{"POST /endpoints/{ref}/refresh", admins, "refreshEndpoint", "Discover the tools again", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByRef) (endpoint.Endpoint, error) {
			if err := s.Catalog.Refresh(ctx, scope, p.Ref); err != nil {
				return endpoint.Endpoint{}, err
			}
			return s.Endpoints.Get(ctx, scope.OrgID, p.Ref)
		})
}

func (s *server) addEndpointToolRoutes() {
	g := group{s, "Endpoints", inOrg}
	handle(g, route{"GET /endpoints/{ref}/tools", viewers, "listEndpointTools", "List the discovered tools", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p pageByRef) (db.List[catalog.Tool], error) {
			e, err := s.getEndpoint(ctx, callerOf(ctx), p.Ref)
			if err != nil {
				return db.List[catalog.Tool]{}, err
			}
			return s.Catalog.List(ctx, scope.OrgID, e.ID, p.Page)
		})
	handleBody(g, route{"POST /endpoints/{ref}/tools/{tool}/try", admins, "tryEndpointTool", "Call a tool once, as a run would", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p endpointToolParams, body trialRequest) (tool.Trial, error) {
			return s.Catalog.Try(ctx, scope, p.Ref, p.Tool, body.Arguments.JSON())
		})
}

func (s *server) addGalleryRoutes() {
	g := group{s, "Endpoints", inOrg}
	handle(g, route{"GET /gallery", admins, "listGallery", "List well-known MCP servers", http.StatusOK},
		func(context.Context, auth.Scope, noParams) (db.List[gallery.Listing], error) {
			listings, err := gallery.List()
			return db.List[gallery.Listing]{Items: listings}, err
		})
	handleBody(g, route{"POST /gallery/{id}/connect", admins, "connectListing", "Add the endpoint of a listing", http.StatusCreated},
		func(ctx context.Context, scope auth.Scope, p ByID, body gallery.Connect) (endpoint.Endpoint, error) {
			params, err := body.Params(p.ID)
			if err != nil {
				return endpoint.Endpoint{}, err
			}
			return s.Endpoints.Create(ctx, scope.OrgID, params)
		})
}

// endpointUses names all that binds an endpoint, in any project.
func (s *server) endpointUses(ctx context.Context, orgID, ref string) (uses endpointUses, err error) {
	e, err := s.Endpoints.Get(ctx, orgID, ref)
	if err != nil {
		return uses, err
	}
	uses.BoundBy, err = s.Prompts.Uses(ctx, orgID, e)
	if err != nil {
		return uses, err
	}
	uses.Fields, err = s.Pipelines.Uses(ctx, orgID, e)
	if err != nil {
		return uses, err
	}
	uses.Toolsets, err = s.Toolsets.Uses(ctx, orgID, e)
	if err != nil {
		return uses, err
	}
	uses.Suites, err = s.Suites.Uses(ctx, orgID, e)
	return uses, err
}
