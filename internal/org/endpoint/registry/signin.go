package registry

import (
	"context"
	"net/url"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// FinishSignIn completes an OAuth sign-in from the query of its callback, and discovers the
// tools that the login gives access to. If only the discovery fails, the login is kept.
func (s *Service) FinishSignIn(ctx context.Context, callback url.Values) (endpoint.Endpoint, error) {
	ctx = context.WithoutCancel(ctx) // the admin may close the window at once
	r, err := s.Logins.FinishSignIn(ctx, callback)
	if err != nil {
		return endpoint.Endpoint{}, err
	}
	if err := s.Catalog.Rediscover(ctx, r.OrgID, r.ID); err != nil {
		return endpoint.Endpoint{}, fault.New(fault.KindUpstream, "you are signed in, but the tools could not be listed: %v", err)
	}
	return s.Get(ctx, r.OrgID, r.ID)
}

// SignOut forgets an endpoint's tokens, and ends the sessions that used them.
func (s *Service) SignOut(ctx context.Context, orgID, ref string) error {
	return s.Records.Write(ctx, orgID, ref, func(tx *db.Tx, r record.Record) error {
		if err := s.Logins.SignOut(tx, r); err != nil {
			return err
		}
		s.Connections.DisconnectAfter(tx, r.ID)
		return audit.Record(tx, orgID, r.Audited(audit.Disconnect))
	})
}
