package api

import (
	"context"
	"net/http"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/login"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file has the routes of people's own logins, for the endpoints that have per_person. A
// member changes theirs only while signed in: a token may be in other hands, and could
// otherwise attach another's account to them.

type (
	// ForUser is the parameter of a route for one of an application's users.
	ForUser struct {
		OnBehalfOf string `query:"on_behalf_of" required:"true" doc:"Your application's name for the user."`
	}
	userPage struct {
		ForUser
		db.Page
	}
	userByRef struct {
		ForUser
		ByRef
	}
	connectionByID struct {
		ByRef
		ByID
	}

	confirmation struct {
		Code       string `json:"code"         doc:"From the query of your token's return_url."`
		OnBehalfOf string `json:"on_behalf_of" doc:"The user who is signed in to your application in the browser that brought the code."`
	}
)

// actingFor returns the scope of a request whose on_behalf_of has that name, which may be empty.
func actingFor(ctx context.Context, scope auth.Scope, name string) (_ auth.Scope, err error) {
	scope.Person, err = callerOf(ctx).ActingFor(name)
	return scope, fault.Under("on_behalf_of", err)
}

// actingForUser is actingFor where the name is required.
func actingForUser(ctx context.Context, scope auth.Scope, name string) (auth.Scope, error) {
	if name == "" {
		return scope, fault.Invalid("on_behalf_of", "is required")
	}
	return actingFor(ctx, scope, name)
}

func (s *server) addConnectionRoutes() {
	g := group{s, "Connections", inOrg}
	handle(g, route{"GET /connections", signedIn, "listConnections", "List the endpoints that take your own login, and how yours stands", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, page db.Page) (db.List[login.Connection], error) {
			mayUse := func(r record.Record) bool { return !scope.Person.IsNobody() && mayCall(callerOf(ctx), r) }
			return s.Logins.Connections(ctx, scope.OrgID, login.OwnerIn(scope), mayUse, page)
		})
	handle(g, route{"POST /connections/{ref}/oauth/start", people, "startOwnSignIn", "Begin your own OAuth sign-in, in this browser", http.StatusOK},
		func(ctx context.Context, _ auth.Scope, p ByRef) (login.SignIn, error) {
			r, err := s.findCallable(ctx, p.Ref)
			if err != nil {
				return login.SignIn{}, err
			}
			return s.Logins.BeginOwnSignIn(ctx, r, s.markVisitor(requestOf(ctx)))
		})
	handleBody(g, route{"PUT /connections/{ref}", people, "setOwnKey", "Give your own key", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByRef, key endpoint.Key) (login.Connection, error) {
			r, err := s.findCallable(ctx, p.Ref)
			if err != nil {
				return login.Connection{}, err
			}
			connection, err := s.Logins.SetKey(ctx, r, login.OwnerIn(scope), key)
			if err != nil {
				return connection, err
			}
			return connection, s.Endpoints.DiscoverWithNewLogin(ctx, r, callerOf(ctx))
		})
	handleNoContent(g, route{"DELETE /connections/{ref}", people, "deleteOwnConnection", "Forget your own login or key", http.StatusNoContent},
		func(ctx context.Context, scope auth.Scope, p ByRef) error {
			return s.disconnect(ctx, scope, p.Ref)
		})
	s.openToToolsetTokens("GET /connections")

	s.addUserConnectionRoutes()
	s.addLoginLinkRoutes(g)

	handle(g, route{"GET /endpoints/{ref}/connections", admins, "listEndpointConnections", "List who has a login of their own", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p pageByRef) (db.List[login.ConnectedPerson], error) {
			return s.Logins.ConnectedPeople(ctx, scope.OrgID, p.Ref, p.Page)
		})
	handleNoContent(g, route{"DELETE /endpoints/{ref}/connections/{id}", admins, "deleteEndpointConnection", "Forget one person's login", http.StatusNoContent},
		func(ctx context.Context, scope auth.Scope, p connectionByID) error {
			owner, err := s.Logins.FindOwner(ctx, scope.OrgID, p.Ref, p.ID)
			if err != nil {
				return err
			}
			_, err = s.Endpoints.Disconnect(ctx, scope.OrgID, p.Ref, owner)
			return err
		})
}

// mayCall reports whether the caller can start runs in a project that may use the endpoint.
func mayCall(c auth.Caller, r record.Record) bool {
	if len(r.ProjectIDs) == 0 || c.IsAdmin() {
		return c.HoldsAnywhere(auth.Runner)
	}
	return slices.ContainsFunc(r.ProjectIDs, func(id string) bool { return c.Holds(auth.Runner, id) })
}

// findCallable does not let a caller tell an endpoint that they may not call, in the request's
// project if it has one, from one that does not exist.
func (s *server) findCallable(ctx context.Context, ref string) (record.Record, error) {
	req := requestOf(ctx)
	r, err := s.Endpoints.Records.LookUp(ctx, req.scope.OrgID, ref)
	if err != nil {
		return r, err
	}
	isForOtherProjects := req.scope.ProjectID != "" && !r.Allows(req.scope.ProjectID)
	if isForOtherProjects || !mayCall(req.caller, r) {
		return record.Record{}, fault.NotFound("endpoint", ref)
	}
	return r, nil
}

// disconnect forgets the login of the scope's person. One that they have can always be
// withdrawn, even from an endpoint that the caller may no longer call.
func (s *server) disconnect(ctx context.Context, scope auth.Scope, ref string) error {
	had, err := s.Endpoints.Disconnect(ctx, scope.OrgID, ref, login.OwnerIn(scope))
	if err == nil && !had {
		_, err = s.findCallable(ctx, ref)
	}
	return err
}

// addUserConnectionRoutes adds the routes by which a delegate token keeps its users' logins.
func (s *server) addUserConnectionRoutes() {
	g := group{s, "Connections", inProject}
	handle(g, route{"GET /user-connections", runners, "listUserConnections", "List the endpoints that take a user's own login, and how theirs stands", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p userPage) (db.List[login.Connection], error) {
			scope, err := actingForUser(ctx, scope, p.OnBehalfOf)
			if err != nil {
				return db.List[login.Connection]{}, err
			}
			mayUse := func(r record.Record) bool { return r.Allows(scope.ProjectID) }
			return s.Logins.Connections(ctx, scope.OrgID, login.OwnerIn(scope), mayUse, p.Page)
		})
	handle(g, route{"POST /user-connections/{ref}/link", runners, "createLoginLink", "Get a link at which a user connects", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p userByRef) (login.Link, error) {
			scope, r, err := s.findForUser(ctx, scope, p)
			if err != nil {
				return login.Link{}, err
			}
			return s.Logins.NewLink(scope, r)
		})
	handleBody(g, route{"POST /user-connections/confirm", runners, "confirmUserConnection", "Say which user has come back with a code", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, _ noParams, body confirmation) (login.Connection, error) {
			scope, err := actingForUser(ctx, scope, body.OnBehalfOf)
			if err != nil {
				return login.Connection{}, err
			}
			return s.Logins.Confirm(ctx, scope, body.Code)
		})
	handleBody(g, route{"PUT /user-connections/{ref}", runners, "setUserKey", "Give a user's own key", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p userByRef, key endpoint.Key) (login.Connection, error) {
			scope, r, err := s.findForUser(ctx, scope, p)
			if err != nil {
				return login.Connection{}, err
			}
			return s.Logins.SetKey(ctx, r, login.OwnerIn(scope), key)
		})
	handleNoContent(g, route{"DELETE /user-connections/{ref}", runners, "deleteUserConnection", "Forget a user's login or key", http.StatusNoContent},
		func(ctx context.Context, scope auth.Scope, p userByRef) error {
			scope, err := actingForUser(ctx, scope, p.OnBehalfOf)
			if err != nil {
				return err
			}
			return s.disconnect(ctx, scope, p.Ref)
		})
	s.openToToolsetTokens("GET /user-connections", "POST /user-connections/{ref}/link", "POST /user-connections/confirm",
		"PUT /user-connections/{ref}", "DELETE /user-connections/{ref}")
}

// findForUser returns the scope of the user whom a request names, and the endpoint.
func (s *server) findForUser(ctx context.Context, scope auth.Scope, p userByRef) (auth.Scope, record.Record, error) {
	scope, err := actingForUser(ctx, scope, p.OnBehalfOf)
	if err != nil {
		return scope, record.Record{}, err
	}
	r, err := s.findCallable(ctx, p.Ref)
	return scope, r, err
}
