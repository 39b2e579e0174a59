package record

import "github.com/toolroom-dev/toolroom/internal/store/db"

// LockAll takes the lock of each of an org's endpoints. The write must hold the org's
// lock, which keeps others from adding an endpoint, and from locking more than one.
func LockAll(tx *db.Tx, orgID string) error {
	if err := tx.MustHold(db.OrgLock(orgID)); err != nil {
		return err
	}
	ids, err := tx.Strings(`SELECT id FROM endpoints WHERE org_id = $1`, orgID)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if err := tx.Lock(db.EndpointLock(id)); err != nil {
			return err
		}
	}
	return nil
}
