// Package retention owns the removal of old runs, with their journals, blobs and calls.
//
// It spares a run that has not ended, that belongs to a task, that has a call in the inbox,
// or whose batch has yet to hear of its end.
package retention

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/calls"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A write that removes runs is kept this small, as others may have to wait for it.
const (
	runsPerWrite    = 32
	entriesPerWrite = 512     // unless one run has more
	bytesPerWrite   = 8 << 20 // of blobs, and one more blob or run that is below this
)

// A candidate is a run that began before the cutoff, and that nothing spares.
type candidate struct {
	id, projectID string
	createdAt     int64
	seq           int64 // of its last entry, and so the number of its entries
	outcome       run.Outcome
	blobBytes     int64
}

// RemoveOld removes the runs that had ended by cutoff, and returns how many it has
// removed even after an error. Several processes may call it at once.
func RemoveOld(ctx context.Context, database *db.DB, cutoff time.Time) (removed int, err error) {
	var last candidate
	for {
		page, err := candidatesAfter(database.Read(ctx), last, cutoff)
		if err != nil || len(page) == 0 {
			return removed, err
		}
		var expired []candidate
		expired, last = takeExpired(page, cutoff)
		if len(expired) == 0 {
			continue
		}
		// Only the last can be too large for one write, as takeExpired stops at such a run.
		if err := removeExcessBlobs(ctx, database, expired[len(expired)-1]); err != nil {
			return removed, err
		}
		start := time.Now()
		n, err := remove(ctx, database, expired)
		if err != nil {
			return removed, err
		}
		removed += n
		giveWay(ctx, start)
	}
}

// giveWay follows a write that began at start, so that others get at least half of the time.
func giveWay(ctx context.Context, start time.Time) {
	select {
	case <-time.After(time.Since(start)):
	case <-ctx.Done():
	}
}

// takeExpired returns as many of a page's expired runs as one write may remove, and the
// last candidate that it has looked at.
func takeExpired(page []candidate, cutoff time.Time) (expired []candidate, last candidate) {
	var entries, blobBytes int64
	for _, c := range page {
		last = c
		if c.outcome.UpdatedAt.Before(cutoff) { // or else it has been continued since
			expired = append(expired, c)
			entries += c.seq
			blobBytes += c.blobBytes
		}
		if entries >= entriesPerWrite || blobBytes >= bytesPerWrite {
			break
		}
	}
	return expired, last
}

// candidatesAfter returns the next candidates, oldest first. The index that serves it
// holds no run of a task, so all that it passes over is the few old runs that still wait.
func candidatesAfter(r db.Reader, last candidate, cutoff time.Time) ([]candidate, error) {
	scan := func(row db.Row) (c candidate, err error) {
		err = row.Scan(&c.id, &c.projectID, &c.createdAt, &c.seq, db.JSON(&c.outcome), &c.blobBytes)
		return c, err
	}
	return db.All(r, scan, `
		SELECT id, project_id, created_at, last_seq, outcome,
			(SELECT COALESCE(SUM(length(data)), 0) FROM run_blobs WHERE run_id = runs.id)
		FROM runs
		WHERE task_id = '' AND created_at >= $1 AND created_at < $2 AND (created_at > $1 OR id > $3)
			AND status IN ('completed', 'failed', 'cancelled') AND NOT EXISTS (SELECT 1 FROM open_calls WHERE run_id = runs.id)
			AND NOT EXISTS (SELECT 1 FROM batch_runs WHERE run_id = runs.id AND state <> 'settled')
		ORDER BY created_at, id LIMIT $4`, last.createdAt, db.Time(&cutoff), last.id, runsPerWrite)
}

// remove deletes runs in one write, but for any that has had an entry since it was read,
// or that another write has locked. A run's journal and blobs go with its row.
func remove(ctx context.Context, database *db.DB, expired []candidate) (removed int, err error) {
	err = database.Write(ctx, db.RunLock(expired[0].id), func(tx *db.Tx) error {
		for _, c := range expired {
			locked, err := tx.TryLock(db.RunLock(c.id))
			if err != nil {
				return err
			}
			if !locked {
				continue
			}
			deleted, err := tx.Exec(`DELETE FROM runs WHERE id = $1 AND last_seq = $2`, c.id, c.seq)
			if err != nil {
				return err
			}
			if deleted == 0 {
				continue
			}
			if err := calls.Remove(tx, c.projectID, c.id); err != nil {
				return err
			}
			removed++
		}
		return nil
	})
	return removed, err
}
