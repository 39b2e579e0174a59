package db_test

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

func open(t *testing.T, dir string) *db.DB {
	t.Helper()
	d, err := db.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { mustClose(t, d) })
	return d
}

func mustClose(t *testing.T, d *db.DB) {
	t.Helper()
	if err := d.Close(); err != nil {
		t.Fatal(err)
	}
}

func TestFolderHasOneOwnerAtATime(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "dätä 100% #1&a=b")
	first := open(t, dir)
	mustWrite(t, first, insert("kept"))
	if _, err := db.Open(t.Context(), dir); !fault.Is(err, fault.KindConflict) || !strings.Contains(err.Error(), dir) {
		t.Fatalf("a second Open gave %v, want a conflict that names the folder", err)
	}
	mustClose(t, first)
	if err := first.Write(t.Context(), db.InstallLock(), insert("late")); !errors.Is(err, db.ErrClosed) {
		t.Errorf("a write after Close gave %v", err)
	}
	if first.Ping(t.Context()) == nil {
		t.Error("a closed database answers Ping")
	}
	second := open(t, dir)
	wantFacts(t, second, "kept")
	if err := second.Ping(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestFilesArePrivateInAFolderThatIsNot(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no file modes")
	}
	dir := t.TempDir()
	mustWrite(t, open(t, dir), insert("a"))
	for _, name := range []string{"toolroom.db", "toolroom.db-wal"} {
		info, err := os.Stat(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		if info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
}

func TestOpenRefusesWhatItCannotReadAndLeavesItAlone(t *testing.T) {
	newer := t.TempDir()
	d := open(t, newer)
	mustWrite(t, d, func(tx *db.Tx) error {
		return tx.ExecOr(nil, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, true)`)
	})
	mustClose(t, d)
	foreign := t.TempDir()
	if err := os.WriteFile(filepath.Join(foreign, "toolroom.db"), []byte(strings.Repeat("notes\n", 100)), 0o600); err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]string{newer: "a newer release", foreign: "not a database"} {
		for range 2 { // the first failure must release the lock
			if _, err := db.Open(t.Context(), dir); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}

func TestWritesAreDurableAndReadersCannotWrite(t *testing.T) {
	d := dbtest.SQLite(t)
	mustWrite(t, d, func(tx *db.Tx) error {
		for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2"} {
			if got, err := db.Column[string](tx.Row("PRAGMA " + pragma)); got != want {
				t.Errorf("%s is %q, %v; want %q", pragma, got, err, want)
			}
		}
		return nil
	})
	if _, err := d.Read(t.Context()).Strings(insertFact+` RETURNING name`, "a"); !isReadOnlyError(err) {
		t.Errorf("a reader's write gave %v", err)
	}
}

// isReadOnlyError reports whether SQLite or PostgreSQL has refused a write on a connection for reading.
func isReadOnlyError(err error) bool {
	return err != nil && regexp.MustCompile(`read-?only`).MatchString(err.Error())
}
