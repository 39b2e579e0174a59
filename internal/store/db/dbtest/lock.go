package dbtest

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Hold begins a write under a lock, calls apply in it if that is not nil, and keeps the
// write open until commit is called or the test ends. It is for PostgreSQL.
func Hold(tb testing.TB, database *db.DB, lock db.Lock, apply func(*db.Tx) error) (commit func()) {
	tb.Helper()
	held, release, ended := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	go func() {
		ended <- database.Write(context.WithoutCancel(tb.Context()), lock, func(tx *db.Tx) error {
			if apply != nil {
				if err := apply(tx); err != nil {
					return err
				}
			}
			close(held)
			return keepAlive(tx, release)
		})
	}()
	select {
	case <-held:
	case err := <-ended:
		tb.Fatalf("the write under %s has ended early: %v", lock, err)
	}
	commit = sync.OnceFunc(func() {
		close(release)
		if err := <-ended; err != nil {
			tb.Errorf("the write under %s: %v", lock, err)
		}
	})
	tb.Cleanup(commit)
	return commit
}

// keepAlive waits until release is closed. PostgreSQL would end a transaction that stood idle so long.
func keepAlive(tx *db.Tx, release <-chan struct{}) error {
	for {
		select {
		case <-release:
			return nil
		case <-time.After(time.Second):
			if _, err := tx.Exec(`SELECT 1`); err != nil {
				return err
			}
		}
	}
}

// AwaitBlocked returns once at least n transactions of the database's install are waiting
// for a lock, or a row, that another has. It is for PostgreSQL.
func AwaitBlocked(tb testing.TB, database *db.DB, n int) {
	tb.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		// Every write shares its install's lock, which tells them from those of other tests.
		blocked, err := db.Column[int](database.Read(tb.Context()).Row(`
			SELECT count(*) FROM pg_locks WHERE NOT granted AND pid IN (
				SELECT pid FROM pg_locks
				WHERE locktype = 'advisory' AND objsubid = 2 AND objid = 1 AND classid = hashtext(current_schema())::oid
				AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))`))
		must(tb, err)
		if blocked >= n {
			return
		}
	}
	tb.Fatalf("fewer than %d writes are waiting for a lock", n)
}
