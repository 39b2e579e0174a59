package db_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

func TestProcessesThatStartTogetherMigrateOnce(t *testing.T) {
	url := dbtest.URL(t)
	var starts errgroup.Group
	for range 4 {
		starts.Go(func() error {
			d, err := db.OpenPostgres(t.Context(), url)
			if err != nil {
				return err
			}
			return errors.Join(d.Ping(t.Context()), d.Close())
		})
	}
	if err := starts.Wait(); err != nil {
		t.Fatal(err)
	}
}

func TestTextSortsByItsBytes(t *testing.T) {
	d, names := dbtest.Open(t), []string{"B", "a", "a.1", "a.a", "a0", "a_b", "ä"}
	for _, name := range slices.Backward(names) {
		mustWrite(t, d, insert(name))
	}
	wantFacts(t, d, names...)
}

func TestAnyTextCanBeStoredAndFound(t *testing.T) {
	d := dbtest.Open(t)
	for _, name := range []string{"nul\x00", "latin\xe4"} {
		mustWrite(t, d, insert(name))
		if found, err := d.Read(t.Context()).Strings(`SELECT name FROM install WHERE name = $1`, name); len(found) != 1 {
			t.Errorf("%q: found %q, %v", name, found, err)
		}
	}
}

func TestLostConnectionIsAnOutageThatPatientWorkOutlasts(t *testing.T) {
	d, cuts := dbtest.Postgres(t, dbtest.URL(t)), 0
	cutTwice := func(tx *db.Tx) error {
		if cuts++; cuts <= 2 {
			return tx.ExecOr(nil, `SELECT pg_terminate_backend(pg_backend_pid())`)
		}
		return insert("kept")(tx)
	}
	if err := d.WriteStep(t.Context(), db.RunLock("a"), cutTwice); !db.Unavailable(err) {
		t.Errorf("got %v, want an outage", err)
	}
	if err := d.WriteStep(db.Patiently(t.Context()), db.RunLock("a"), cutTwice); err != nil {
		t.Error(err)
	}
	wantFacts(t, d, "kept")
}

func TestOpenExistingPostgresMakesNoInstall(t *testing.T) {
	url := dbtest.URL(t)
	for range 2 {
		if _, err := db.OpenExistingPostgres(t.Context(), url); !fault.Is(err, fault.KindInvalid) {
			t.Errorf("got %v", err)
		}
	}
}

func TestBadURLDoesNotShowItsPassword(t *testing.T) {
	if _, err := db.OpenPostgres(t.Context(), "postgres://user:s3cret%zz@127.0.0.1:x/db"); err == nil || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("got %v", err)
	}
}
