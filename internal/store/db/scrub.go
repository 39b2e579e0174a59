package db

import (
	"context"
	"errors"
)

// Scrub rewrites SQLite's files, so that they keep nothing that was deleted.
// It does nothing with PostgreSQL, whose files are its operator's to look after.
func (d *DB) Scrub(ctx context.Context) error {
	if d.PostgreSQL() {
		return nil
	}
	// VACUUM makes a temporary copy of the database, which memory may be too small for.
	_, err := d.writer.ExecContext(ctx, `PRAGMA temp_store = FILE; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)`)
	_, resetErr := d.writer.ExecContext(ctx, `PRAGMA temp_store = MEMORY`)
	return errors.Join(err, resetErr)
}

// scrubOwed names the fact that OweScrub stores.
const scrubOwed = "scrub"

// OweScrub notes that the write removes something that the files must not keep.
// The note outlives a crash, until ScrubIfOwed has succeeded.
func (tx *Tx) OweScrub() error {
	_, _, err := tx.Remember(scrubOwed, "owed")
	return err
}

// ScrubIfOwed is Scrub if a write has called OweScrub.
func (d *DB) ScrubIfOwed(ctx context.Context) error {
	owed, err := d.Read(ctx).remembers(scrubOwed)
	if err != nil || !owed {
		return err
	}
	if err := d.Scrub(ctx); err != nil {
		return err
	}
	return d.Write(ctx, KeyLock("fact", scrubOwed), func(tx *Tx) error {
		_, err := tx.Exec(`DELETE FROM install WHERE name = $1`, scrubOwed)
		return err
	})
}
