package eval

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// setLifetime is how long a case set that nothing refers to is kept after it was last stored.
// A version or a check comes to refer to its set within moments.
const setLifetime = time.Hour

// RemoveOldChecks removes the checks that had ended by cutoff, with their results, and returns
// how many it has removed even after an error. Several processes may call it at once.
func (s *Service) RemoveOldChecks(ctx context.Context, cutoff time.Time) (removed int, err error) {
	const isOld = `settled_at > 0 AND settled_at < $1`
	old, err := findBatches(s.DB.Read(ctx), isOld, db.Time(&cutoff))
	if err != nil {
		return 0, err
	}
	for _, b := range old {
		var isStillOld bool // a retry or another process may have come between
		err := s.Engine.Write(ctx, b.ID, func(tx *db.Tx) error {
			found, err := findBatches(tx.Reader, isOld+` AND id = $2`, db.Time(&cutoff), b.ID)
			isStillOld = len(found) > 0
			if err != nil || !isStillOld {
				return err
			}
			return s.hide(tx, b)
		})
		if err == nil && isStillOld {
			removed++
			err = s.purge(ctx, b.ID)
		}
		if err != nil {
			return removed, err
		}
	}
	return removed, nil
}

// setIsUnused is a condition on case_sets, given the time before which a set must have been stored.
const setIsUnused = `used_at < $1
	AND NOT EXISTS (SELECT 1 FROM suite_version_cases WHERE set_id = case_sets.id)
	AND NOT EXISTS (SELECT 1 FROM suite_checks WHERE set_id = case_sets.id)`

// RemoveUnusedCases removes the cases that no version of a suite and no check has as of now.
// Several processes may call it at once.
func (s *Service) RemoveUnusedCases(ctx context.Context, now time.Time) error {
	cutoff := db.Time(new(now.Add(-setLifetime)))
	ids, err := s.DB.Read(ctx).Strings(`SELECT id FROM case_sets WHERE `+setIsUnused, cutoff)
	if err != nil {
		return err
	}
	for _, id := range ids {
		for done := false; !done; {
			err := s.setWriter(ctx)(id, func(tx *db.Tx) (err error) {
				done, err = removeSomeCases(tx, id, cutoff)
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// removeSomeCases is one write of a set's removal. It stops if the set is being stored again,
// which then finds it incomplete and adds what is missing.
func removeSomeCases(tx *db.Tx, setID string, cutoff db.TimeColumn) (done bool, err error) {
	unused, err := tx.Exec(`UPDATE case_sets SET complete = FALSE WHERE `+setIsUnused+` AND id = $2`, cutoff, setID)
	if err != nil || unused == 0 {
		return true, err
	}
	removed, err := tx.Exec(`
		DELETE FROM suite_cases WHERE set_id = $1 AND position IN (SELECT position FROM suite_cases WHERE set_id = $1 LIMIT $2)`,
		setID, casesPerWrite)
	if err != nil || removed == casesPerWrite {
		return false, err
	}
	_, err = tx.Exec(`DELETE FROM case_sets WHERE id = $1`, setID)
	return true, err
}
