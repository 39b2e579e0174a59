package apptest

import (
	"sync"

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

// InTurn holds a lock while it starts each act, which must come to wait for it or for an
// earlier act. So all have read what they need before the first writes, and they write in
// the order given. It returns once all have. A process lines up its own writes before the
// database sees them, so each act needs a process of its own, and so does the lock's holder.
func (in *Install) InTurn(lock db.Lock, acts ...func()) {
	in.TB.Helper()
	commit := dbtest.Hold(in.TB, in.StartPeer().DB, lock, nil)
	var running sync.WaitGroup
	for i, act := range acts {
		running.Go(act)
		dbtest.AwaitBlocked(in.TB, in.DB, i+1)
	}
	commit()
	running.Wait()
}
