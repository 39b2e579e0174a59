package registry

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/login"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// DiscoverWithNewLogin discovers the tools that a login gives access to, once by has stored it.
// A person's own login is used so only if they are an admin, as everyone gets the tools that
// it finds, and only while those are not known. If the discovery fails, the login is kept.
func (s *Service) DiscoverWithNewLogin(ctx context.Context, r record.Record, by auth.Caller) error {
	if r.Auth.PerPerson && (r.Discovered || !by.IsAdmin()) {
		return nil
	}
	ctx = context.WithoutCancel(ctx) // the admin may close the window at once
	if err := s.Catalog.Rediscover(ctx, auth.Scope{OrgID: r.OrgID, Person: by.Principal()}, r.ID); err != nil {
		done := "you are signed in"
		if r.Auth.Type != endpoint.OAuth {
			done = "your key is stored"
		}
		return fault.New(fault.KindUpstream, "%s, but the tools could not be listed: %v", done, err)
	}
	return nil
}

// Disconnect forgets one person's login for an endpoint, and ends the session that used it. It
// reports whether they had one.
func (s *Service) Disconnect(ctx context.Context, orgID, ref string, owner login.Owner) (had bool, err error) {
	err = s.Records.Write(ctx, orgID, ref, func(tx *db.Tx, r record.Record) (err error) {
		s.Connections.DisconnectOwnAfter(tx, r.ID, owner)
		had, err = s.Logins.Disconnect(tx, r, owner)
		return err
	})
	return had, err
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
