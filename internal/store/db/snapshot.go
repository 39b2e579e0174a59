package db

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// File returns the path of the SQLite database in a data folder.
func File(dir string) string { return filepath.Join(dir, fileName) }

// Snapshot copies the database in dir, as it is at one moment, into the empty
// folder to, and has amend change the copy. It neither migrates the database nor
// holds up a server that is writing to it.
func Snapshot(ctx context.Context, dir, to string, amend func(*Tx) error) error {
	original, err := filepath.Abs(File(dir))
	if _, absent := os.Stat(original); err != nil || absent != nil {
		return fault.Invalid("--data", "%s holds no install", dir)
	}
	path, err := createFile(to)
	if err != nil {
		return err
	}
	if err := execOnce(ctx, original, `VACUUM INTO $1`, path); err != nil {
		return fmt.Errorf("copy %s: %w", original, Diagnose(err))
	}
	pool := sqlitePool(path, 1)
	d := &DB{writer: pool, readers: pool}
	d.startCommitting(1)
	return errors.Join(d.Write(ctx, amend), d.Close())
}

func execOnce(ctx context.Context, path, statement string, args ...any) error {
	pool := sqlitePool(path, 1)
	_, err := pool.ExecContext(ctx, statement, args...)
	return errors.Join(err, pool.Close())
}

// Check reads all of a SQLite database, and reports the first damage that it finds.
func (d *DB) Check(ctx context.Context) error {
	finding, err := Column[string](d.Read(ctx).Row(`PRAGMA quick_check(1)`))
	if err == nil && finding != "ok" {
		return errors.New(finding)
	}
	return err
}

// A Folder is a data folder that is locked, with its database closed.
type Folder struct {
	dir  string
	lock *flock.Flock
}

// LockFolder makes dir if need be. It fails if another process has the folder open.
func LockFolder(dir string) (*Folder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	lock, err := lockFolder(dir)
	return &Folder{dir: dir, lock: lock}, err
}

// Unlock releases the folder.
func (f *Folder) Unlock() error { return f.lock.Unlock() }

// Occupied reports whether the folder has a database.
func (f *Folder) Occupied() bool {
	_, err := os.Lstat(File(f.dir))
	return err == nil
}

// Adopt makes the closed database in the folder from this one's, in one step. Any
// that it had is left in the folder keep. All three are on one file system.
func (f *Folder) Adopt(ctx context.Context, from, keep string) error {
	path := File(f.dir)
	if f.Occupied() {
		// It must be whole without its log, which goes first. A damaged one is past that.
		_ = execOnce(ctx, path, `PRAGMA wal_checkpoint(TRUNCATE)`)
		if err := os.Link(path, File(keep)); err != nil {
			return err
		}
	}
	for _, suffix := range []string{"-wal", "-shm"} { // SQLite would apply them to the new one
		if err := os.Rename(path+suffix, File(keep)+suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return os.Rename(File(from), path)
}
