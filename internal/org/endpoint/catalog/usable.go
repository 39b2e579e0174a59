package catalog

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
)

// Usable returns the chosen tools of each endpoint that a run of the project may call now, in
// order of name. It contacts no server, and so passes over an endpoint whose tools are not
// known yet. If ref is not empty, it is Select for that endpoint alone, and refuses one that
// cannot be used.
func (s *Service) Usable(ctx context.Context, scope auth.Scope, ref string, choice Choice) (usable []Selection, err error) {
	if ref != "" {
		selection, err := s.Select(ctx, scope, ref, choice)
		if err != nil {
			return nil, err
		}
		return []Selection{selection}, selection.Unusable
	}
	records, err := s.allRecords(ctx, scope.OrgID)
	if err != nil {
		return nil, err
	}
	for _, r := range records {
		if !r.Allows(scope.ProjectID) || r.Unusable() != nil || !r.Discovered {
			continue
		}
		selection := s.newSelection(r)
		if selection.Tools, err = (chooser{endpoint: r, reader: s.DB.Read(ctx)}).choose(choice); err != nil {
			return nil, err
		}
		usable = append(usable, selection)
	}
	return usable, nil
}

// allRecords returns an org's endpoints once they have been checked at the start, with the
// built-in one among them.
func (s *Service) allRecords(ctx context.Context, orgID string) ([]record.Record, error) {
	builtIn, err := s.Records.LookUp(ctx, orgID, endpoint.PlatformName)
	if err != nil {
		return nil, err
	}
	if builtIn.Active && !builtIn.Discovered {
		// A failure is stored as the endpoint's own, and must not hide the others' tools.
		_, _ = s.discoverAtFirstUse(ctx, builtIn)
	}
	return s.Records.All(s.DB.Read(ctx), orgID)
}
