// Package registry is where an org's endpoints are added, changed, shown and removed,
// whether by an admin or by the config file.
//
// A change that may alter an endpoint's tools is tried against the server first, and is then
// saved in one write with those tools, the login and the audit log. If the server cannot be
// reached, nothing changes.
package registry

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/catalog"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/connection"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/login"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Service manages the endpoints of all orgs. It keeps no state of its own.
type Service struct {
	DB          *db.DB
	Vault       *vault.Vault
	Auth        *auth.Service
	Records     *record.Store
	Logins      *login.Service
	Connections *connection.Pool
	Catalog     *catalog.Service
	History     History
	Limits      endpoint.Limits
}

// A History holds what runs have stored of endpoints: their targets, and their replies.
type History interface {
	// HideEndpointKey calls Target.HideKey on each stored target of the endpoint, and
	// redacts the key wherever a reply has echoed it.
	HideEndpointKey(ctx context.Context, orgID, endpointID, key string) error
}

// Get returns the endpoint with that id or name.
func (s *Service) Get(ctx context.Context, orgID, ref string) (endpoint.Endpoint, error) {
	r, err := s.Records.LookUp(ctx, orgID, ref)
	if err != nil {
		return endpoint.Endpoint{}, err
	}
	return s.view(s.DB.Read(ctx), r)
}

// List returns a page of an org's endpoints, by name.
func (s *Service) List(ctx context.Context, orgID string, page db.Page) (list db.List[endpoint.Endpoint], err error) {
	records, err := s.Records.Page(ctx, orgID, page)
	if err != nil {
		return list, err
	}
	endpoints := make([]endpoint.Endpoint, len(records))
	for i, r := range records {
		if endpoints[i], err = s.view(s.DB.Read(ctx), r); err != nil {
			return list, err
		}
	}
	return db.Paged(page, endpoints, func(e endpoint.Endpoint) string { return e.Name }), nil
}

// view gathers all that is shown of an endpoint.
func (s *Service) view(reader db.Reader, r record.Record) (e endpoint.Endpoint, err error) {
	e = r.View()
	e.ID = r.ID
	e.Source = r.Source
	e.Active = r.Unusable() == nil
	e.CreatedAt = r.CreatedAt
	if err := s.Logins.Describe(reader, r, &e.Auth); err != nil {
		return e, err
	}
	if e.Report, err = r.ReadReport(reader); err != nil {
		return e, err
	}
	if e.Projects, err = auth.ProjectNames(reader, r.OrgID, r.ProjectIDs); err != nil {
		return e, err
	}
	if e.LatestChange, err = r.Changes().Latest(reader); err != nil {
		return e, err
	}
	warnings, err := catalog.OverrideWarnings(reader, r)
	e.Warnings = slices.Concat(warnings, e.Warnings)
	return e, err
}
