package api

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Providers and endpoints are an admin's. Others read them only to pick models
// and bind tools, and this file cuts them down to that.

func providerFor(c auth.Caller, p provider.Provider) provider.Provider {
	if !c.IsAdmin() {
		p.APIKeyPreview, p.BaseURL = "", originOnly(p.BaseURL)
	}
	return p
}

// originOnly is for addresses, as some services put the key in the path.
func originOnly(address string) string {
	u, err := egress.ParseURL(address)
	if err != nil {
		return ""
	}
	return egress.Origin(u)
}

// endpointFor returns what the caller is shown of an endpoint, if it is open to
// a project that they may view.
func endpointFor(c auth.Caller, e endpoint.Endpoint) (shown endpoint.Endpoint, open bool) {
	if c.IsAdmin() {
		return e, true
	}
	var theirs []string
	for i, id := range e.ProjectIDs {
		if c.Holds(auth.Viewer, id) {
			theirs = append(theirs, e.Projects[i])
		}
	}
	e.Projects, e.Headers, e.Marks, e.Redacted = theirs, nil, nil, nil
	e.URL, e.SpecURL, e.Command = originOnly(e.URL), "", ""
	e.Auth = endpoint.AuthView{Scheme: endpoint.Scheme{Type: e.Auth.Type}, NeedsLogin: e.Auth.NeedsLogin}
	if e.Error != "" { // it may quote the address
		e.Error = "an admin can see why it failed"
	}
	return e, len(e.ProjectIDs) == 0 || len(theirs) > 0
}

func (s *server) getEndpoint(ctx context.Context, c auth.Caller, ref string) (endpoint.Endpoint, error) {
	e, err := s.Endpoints.Get(ctx, c.OrgID, ref)
	if shown, open := endpointFor(c, e); open {
		return shown, err
	}
	return endpoint.Endpoint{}, fault.NotFound("endpoint", ref)
}

func (s *server) listEndpoints(ctx context.Context, c auth.Caller, page db.Page) (db.List[endpoint.Endpoint], error) {
	var found []endpoint.Endpoint
	for next := page; ; {
		list, err := s.Endpoints.List(ctx, c.OrgID, next)
		for _, e := range list.Items {
			if shown, open := endpointFor(c, e); open {
				found = append(found, shown)
			}
		}
		if err != nil || list.NextCursor == nil || len(found) >= page.Fetch() {
			return db.Paged(page, found, func(e endpoint.Endpoint) string { return e.Name }), err
		}
		next.Cursor = *list.NextCursor
	}
}

// checkNoEndpointNames refuses a project to which an endpoint is limited.
func (s *server) checkNoEndpointNames(ctx context.Context, orgID string, project auth.Project) error {
	for page := (db.Page{}); ; {
		list, err := s.Endpoints.List(ctx, orgID, page)
		for _, e := range list.Items {
			if slices.Contains(e.ProjectIDs, project.ID) {
				return fault.Conflict("the endpoint %q lists %s among its projects; take it out there first", e.Name, project.Name)
			}
		}
		if err != nil || list.NextCursor == nil {
			return err
		}
		page.Cursor = *list.NextCursor
	}
}
