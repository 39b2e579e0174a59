package registry

import (
	"cmp"
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/login"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
)

// Create adds an endpoint if its tools can be discovered. One that needs an admin to sign
// in first is added without them.
func (s *Service) Create(ctx context.Context, orgID string, params endpoint.Params) (endpoint.Endpoint, error) {
	if err := params.ValidateForAPI(); err != nil {
		return endpoint.Endpoint{}, err
	}
	r, err := s.normalize(ctx, record.New(orgID, endpoint.FromAPI, params))
	if err != nil {
		return endpoint.Endpoint{}, err
	}
	if err := cmp.Or(r.ValidateNoOverlap(), r.ValidateNameIsFree(s.DB.Read(ctx))); err != nil {
		return endpoint.Endpoint{}, err
	}
	if err := s.discoverAndSave(ctx, record.Record{}, r, r.Audited(audit.Create), login.Owner{}); err != nil {
		return endpoint.Endpoint{}, err
	}
	return s.Get(ctx, orgID, r.ID)
}

// normalize validates a record's params, and returns it with their defaults filled in and
// with the names and ids of its projects.
func (s *Service) normalize(ctx context.Context, r record.Record) (_ record.Record, err error) {
	if r.Source == endpoint.BuiltIn {
		r.Params, err = r.NormalizePlatform()
	} else {
		r.Params, err = r.Normalize()
	}
	if err != nil {
		return r, err
	}
	maxTimeoutMS := s.Limits.MaxToolTimeout.Milliseconds()
	if r.TimeoutMS < 0 || int64(r.TimeoutMS) > maxTimeoutMS {
		return r, fault.Invalid("timeout_ms", "must be from 1 to %d (--max-tool-timeout)", maxTimeoutMS)
	}
	r.Projects, r.ProjectIDs, err = s.resolveProjects(ctx, r.OrgID, r.Projects)
	return r, err
}

func (s *Service) resolveProjects(ctx context.Context, orgID string, refs []string) (names, ids []string, err error) {
	for i, ref := range refs {
		project, err := s.Auth.Project(ctx, orgID, ref)
		if fault.Is(err, fault.KindNotFound) {
			return nil, nil, fault.At("projects", i, fault.Invalid("", "%v", err))
		}
		if err != nil {
			return nil, nil, err
		}
		names = append(names, project.Name)
		ids = append(ids, project.ID)
	}
	return names, ids, nil
}
