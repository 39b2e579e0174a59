package db_test

import (
	"errors"
	"slices"
	"strconv"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

// insertNext stores a fact under the number of facts. Two at once would choose the same key.
func insertNext(tx *db.Tx) error {
	n, err := db.Column[int](tx.Row(`SELECT count(*) FROM install`))
	return errors.Join(err, insert(strconv.Itoa(n))(tx))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWritesWithOneLockRunOneAtATimeInAllProcesses(t *testing.T) {
	url, lock := dbtest.URL(t), db.RunLock("a")
	var writers errgroup.Group
	for process := range 3 {
		d := dbtest.Postgres(t, url)
		for range 10 {
			writers.Go(func() error { return d.Write(t.Context(), lock, insertNext) })
			writers.Go(func() error { return d.WriteStep(t.Context(), lock, insertNext) })
			writers.Go(func() error { return d.Write(t.Context(), db.InstallLock(), insertNext) })
			writers.Go(func() error {
				return d.Write(t.Context(), db.BatchLock(strconv.Itoa(process)), func(tx *db.Tx) error {
					return errors.Join(tx.Lock(lock), insertNext(tx))
				})
			})
		}
	}
	must(t, writers.Wait())
}

func TestHeldLocksHoldUpOnlyTheirOwnWrites(t *testing.T) {
	url := dbtest.URL(t)
	d := dbtest.Postgres(t, url)
	var commits []func()
	var waiters errgroup.Group
	for process := range 3 { // together they hold more locks than d has connections
		other := dbtest.Postgres(t, url)
		for i := range 4 {
			name := strconv.Itoa(4*process + i)
			commits = append(commits, dbtest.Hold(t, other, db.BatchLock(name), nil))
			waiters.Go(func() error { return d.Write(t.Context(), db.BatchLock(name), insert("write "+name)) })
			waiters.Go(func() error { return d.WriteStep(t.Context(), db.BatchLock(name), insert("step "+name)) })
		}
	}
	dbtest.AwaitBlocked(t, d, 3)
	commits = append(commits, dbtest.Hold(t, d, db.BatchLock("of this process"), nil))

	must(t, d.Write(t.Context(), db.BatchLock("free"), insert("batch")))
	must(t, d.Write(t.Context(), db.OrgLock("0"), insert("org")))
	must(t, d.WriteStep(t.Context(), db.RunLock("0"), insert("run")))
	wantFacts(t, d, "batch", "org", "run")

	for _, commit := range commits {
		commit()
	}
	must(t, waiters.Wait())
}

func TestInstallsInOneDatabaseShareNoLock(t *testing.T) {
	one, other := dbtest.Postgres(t, dbtest.URL(t)), dbtest.Postgres(t, dbtest.URL(t))
	for _, lock := range []db.Lock{db.InstallLock(), db.BatchLock("a")} {
		commit := dbtest.Hold(t, one, lock, nil)
		must(t, other.Write(t.Context(), lock, insertNext))
		commit()
	}
	wantFacts(t, other, "0", "1")
}

func TestFinalStepsTakeTurnsWithoutDeadlock(t *testing.T) {
	url := dbtest.URL(t)
	var writers errgroup.Group
	for process := range 2 {
		d := dbtest.Postgres(t, url)
		locks := []db.Lock{db.KeyLock("inbox", "a"), db.KeyLock("inbox", "b")}
		if process == 1 {
			slices.Reverse(locks)
		}
		apply := func(tx *db.Tx) error { //nolint:unparam // the signature is that of a write
			for _, lock := range locks {
				tx.BeforeCommit(lock, func() error { return insertNext(tx) })
			}
			return nil
		}
		for i := range 20 {
			writers.Go(func() error { return d.WriteStep(t.Context(), db.RunLock(db.NewID("run")), apply) })
			writers.Go(func() error { return d.Write(t.Context(), db.BatchLock(strconv.Itoa(i%3)), apply) })
		}
	}
	must(t, writers.Wait())
}

func TestFinalStepFollowsItsWriteUnlessThatFails(t *testing.T) {
	d, refusal := dbtest.Open(t), errors.New("refused")
	for _, want := range []error{refusal, nil} {
		err := d.Write(t.Context(), db.RunLock("a"), func(tx *db.Tx) error {
			tx.BeforeCommit(db.KeyLock("inbox", "a"), func() error { return insertNext(tx) })
			return errors.Join(insert("first")(tx), want)
		})
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	wantFacts(t, d, "1", "first")
}

func TestMustHold(t *testing.T) {
	d, batch, run := dbtest.Open(t), db.BatchLock("a"), db.RunLock("a")
	must(t, d.Write(t.Context(), batch, func(tx *db.Tx) error {
		if tx.MustHold(run) == nil {
			t.Error("a batch's write holds a run that it has not locked")
		}
		return errors.Join(tx.MustHold(batch), tx.Lock(run), tx.MustHold(run))
	}))
	must(t, d.Write(t.Context(), db.InstallLock(), func(tx *db.Tx) error { return tx.MustHold(run) }))
}

func TestTryLockAndDeleteExpiredPassOverWhatIsHeld(t *testing.T) {
	d := dbtest.Postgres(t, dbtest.URL(t))
	mustWrite(t, d, func(tx *db.Tx) error { return errors.Join(insert("free")(tx), insert("held")(tx)) })
	dbtest.Hold(t, d, db.RunLock("held"), func(tx *db.Tx) error { return tx.DeleteExpired("install", "name", "name = $1", "held") })
	must(t, d.Write(t.Context(), db.BatchLock("a"), func(tx *db.Tx) error {
		for name, want := range map[string]bool{"free": true, "held": false} {
			if taken, err := tx.TryLock(db.RunLock(name)); taken != want || err != nil {
				t.Errorf("TryLock of the %s run gave %v, %v", name, taken, err)
			}
		}
		return tx.DeleteExpired("install", "name", "value = ''")
	}))
	wantFacts(t, d, "held")
}

func TestDeadlockIsAnOutageForOneOfItsWrites(t *testing.T) {
	d := dbtest.Postgres(t, dbtest.URL(t))
	bothHold, errs := make(chan struct{}), make(chan error)
	go func() {
		errs <- d.Write(t.Context(), db.RunLock("a"), func(tx *db.Tx) error {
			bothHold <- struct{}{}
			return tx.Lock(db.RunLock("b"))
		})
	}()
	err := d.Write(t.Context(), db.RunLock("b"), func(tx *db.Tx) error {
		<-bothHold
		return tx.Lock(db.RunLock("a"))
	})
	other := <-errs
	if db.Unavailable(err) == db.Unavailable(other) {
		t.Errorf("got %v and %v, want one outage", err, other)
	}
}
