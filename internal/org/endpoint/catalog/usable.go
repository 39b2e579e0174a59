package catalog

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/db"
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

// Stamp returns a text that changes whenever Usable may give another answer for one of the
// org's projects, whichever process has made the change, and whenever a key has been taken out
// of what is stored. It costs one small query.
func (s *Service) Stamp(ctx context.Context, orgID string) (string, error) {
	// Revisions only rise, so their sum does with any edit. Ids are never used again.
	var ids sql.NullString
	var revisions, discovered sql.NullInt64
	var rewrites string
	err := s.DB.Read(ctx).Row(`
		SELECT string_agg(id, '' ORDER BY id), sum(revision + tools_revision), sum(CASE WHEN discovered THEN 1 ELSE 0 END), `+db.RewriteCount+`
		FROM endpoints WHERE org_id = $1`, orgID).Scan(&ids, &revisions, &discovered, &rewrites)
	return fmt.Sprintln(ids.String, revisions.Int64, discovered.Int64, rewrites), err
}
