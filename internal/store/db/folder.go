package db

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// A Folder is a data folder that is locked, with its database closed, so that a
// restore can replace that.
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

// Adopt replaces this folder's database, in one step, with the closed one in the folder
// from. The database that it replaces, if any, is left in the folder keep. All three
// folders must be on one file system.
func (f *Folder) Adopt(ctx context.Context, from, keep string) error {
	path := File(f.dir)
	if f.Occupied() {
		// The old file must be whole without its log, which is moved first. That fails only
		// if it is damaged, which is no reason to refuse its replacement.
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
