package apptest

import (
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

// HoldStep stands in for a worker that is in the middle of committing a step of a run. It
// adds an entry that changes nothing, and keeps the write open until commit is called.
func (in *Install) HoldStep(runID string) (commit func()) {
	in.TB.Helper()
	return dbtest.Hold(in.TB, in.DB, db.RunLock(runID), func(tx *db.Tx) error {
		_, err := tx.Exec(`
			INSERT INTO journal (org_id, project_id, run_id, seq, entry, created_at)
			SELECT org_id, project_id, run_id, seq + 1, '{}', created_at FROM journal WHERE run_id = $1 ORDER BY seq DESC LIMIT 1`, runID)
		return err
	})
}

// Behind calls act, which must come to wait for a write that the test holds open. It then
// commits that write, and returns once act has.
func (in *Install) Behind(commit, act func()) {
	in.TB.Helper()
	done := make(chan struct{})
	go func() {
		defer close(done)
		act()
	}()
	dbtest.AwaitBlocked(in.TB, in.DB, 1)
	commit()
	<-done
}
