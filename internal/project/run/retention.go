package run

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A write that removes runs is kept this small, as all others wait for it.
const (
	runsPerRemoval    = 32
	entriesPerRemoval = 512 // unless one run has more
)

// An oldRun is one that has ended, that no task has, and that has no call in the inbox.
type oldRun struct {
	id, projectID string
	createdAt     int64
	seq           int64
	outcome       Outcome
}

// RemoveOld removes the runs that had ended by cutoff and belong to no task, with
// their journals and calls. Several processes may do so at once.
func (s *Service) RemoveOld(ctx context.Context, cutoff time.Time) (removed int, err error) {
	for after := (oldRun{}); ; {
		page, err := oldRuns(s.DB.Read(ctx), after, cutoff)
		if err != nil || len(page) == 0 {
			return removed, err
		}
		var expired []oldRun
		for i, entries := 0, int64(0); i < len(page) && entries < entriesPerRemoval; i++ {
			if after = page[i]; after.outcome.UpdatedAt.Before(cutoff) { // or else it has been continued
				expired, entries = append(expired, after), entries+after.seq
			}
		}
		if expired == nil {
			continue
		}
		start := time.Now()
		n, err := s.remove(ctx, expired)
		if removed += n; err != nil {
			return removed, err
		}
		select { // other writes get at least half of the time
		case <-time.After(time.Since(start)):
		case <-ctx.Done():
		}
	}
}

// oldRuns returns the next runs in the order of their age. Its index holds none
// of a task, so what it passes over is only the few old ones that still wait.
func oldRuns(r db.Reader, after oldRun, cutoff time.Time) ([]oldRun, error) {
	scan := func(row db.Row) (run oldRun, err error) {
		err = row.Scan(&run.id, &run.projectID, &run.createdAt, &run.seq, db.JSON(&run.outcome))
		return run, err
	}
	return db.All(r, scan, `
		SELECT id, project_id, created_at, last_seq, outcome FROM runs
		WHERE task_id = '' AND created_at >= $1 AND created_at < $2 AND (created_at > $1 OR id > $3)
			AND status IN ('completed', 'failed', 'cancelled') AND NOT EXISTS (SELECT 1 FROM open_calls WHERE run_id = runs.id)
		ORDER BY created_at, id LIMIT $4`, after.createdAt, db.Time(&cutoff), after.id, runsPerRemoval)
}

// remove spares a run that has had an entry since it was read.
func (s *Service) remove(ctx context.Context, runs []oldRun) (int, error) {
	var removed int
	err := s.DB.Write(ctx, func(tx *db.Tx) error {
		for _, run := range runs {
			deleted, err := tx.Exec(`DELETE FROM runs WHERE id = $1 AND last_seq = $2`, run.id, run.seq)
			if deleted == 1 {
				removed++
				after, before := placesOf(run.id)
				_, err = tx.Exec(`DELETE FROM tool_calls WHERE project_id = $1 AND place > $2 AND place < $3`, run.projectID, after, before)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	return removed, nil
}
