package provider

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Delete removes a provider. A run that needs it fails, and can be retried on another.
func (s *Service) Delete(ctx context.Context, orgID, ref string) error {
	return s.db.Write(ctx, db.OrgLock(orgID), func(tx *db.Tx) error {
		stored, err := s.find(tx.Reader, orgID, ref)
		if err != nil {
			return err
		}
		if stored.Source != FromAPI && stored.Active {
			return fault.Conflict("%s is defined by its source (%s) and cannot be deleted here", stored.Name, stored.Source)
		}
		s.disconnect(tx, orgID, stored.Name)
		if _, err := tx.Exec(`DELETE FROM providers WHERE id = $1`, stored.ID); err != nil {
			return err
		}
		return audit.Record(tx, orgID, stored.audited(audit.Delete))
	})
}
