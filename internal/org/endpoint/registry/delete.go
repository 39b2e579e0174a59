package registry

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Delete removes an endpoint. The later calls of runs that have bound it get errors, and
// so do those that wait for its login.
func (s *Service) Delete(ctx context.Context, orgID, ref string) error {
	r, err := s.Records.LookUp(ctx, orgID, ref)
	switch {
	case err != nil:
		return err
	case r.Source == endpoint.BuiltIn:
		return fault.Conflict("%s is built in; it can be switched off, but not deleted", r.Name)
	case r.Source == endpoint.FromConfig && !r.Undeclared():
		return fault.Conflict("%s is declared in the config file; remove it there, or switch it off", r.Name)
	}
	return s.write(ctx, r, func(tx *db.Tx) error {
		if err := r.Delete(tx); err != nil {
			return err
		}
		if err := r.Changes().Forget(tx); err != nil {
			return err
		}
		if err := audit.Record(tx, orgID, r.Audited(audit.Delete)); err != nil {
			return err
		}
		s.Connections.DisconnectAfter(tx, r.ID)
		s.Logins.WakeCalls(tx, r.ID)
		return nil
	})
}
