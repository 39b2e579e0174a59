// Package backup owns the copies of a SQLite install: the backup file, the install
// that is restored from one, and the move to PostgreSQL.
//
// [Write] makes a backup and [Restore] reads one; archive.go has the file's format. A copy
// whose original went on working is marked as stale, which [IfStale] finds at its next start.
package backup

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/toolroom-dev/toolroom/internal/base/about"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Write makes a backup of the install in dir, which may be running, as the new
// file path. The backup holds key, unless that is nil.
func Write(ctx context.Context, dir, path string, key *secret.Key) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return fault.Conflict("%s exists already; a backup never replaces a file", path)
	}
	// The scratch folder is beside the backup, as that disk must have room for it anyway,
	// and a rename on one disk is atomic.
	scratch, err := os.MkdirTemp(filepath.Dir(path), ".toolroom-backup-")
	if err != nil {
		return fault.Invalid("FILE", "cannot be written in %s: %v", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.RemoveAll(scratch)

	m := manifest{Format: format, Version: about.Version(), TakenAt: db.Now()}
	err = db.Snapshot(ctx, dir, scratch, func(tx *db.Tx) error {
		if key != nil {
			if err := requireKey(tx.Reader, *key, "the install in "+dir); err != nil {
				return err
			}
		}
		return markStale(tx)
	})
	if err != nil {
		return err
	}
	packed := filepath.Join(scratch, "packed")
	if err := pack(ctx, packed, scratch, m, key); err != nil {
		return err
	}
	if err := os.Rename(packed, path); err != nil {
		return err
	}
	syncFolder(filepath.Dir(path))
	return nil
}

// requireKey fails unless key decrypts the database's secrets. what names the database in the error.
func requireKey(r db.Reader, key secret.Key, what string) error {
	fits, err := vault.Fits(r, key)
	if err != nil {
		return err
	}
	if !fits {
		return fault.Conflict("the secret key is not the one that %s was encrypted with; set TOOLROOM_SECRET_KEY to the right one", what)
	}
	return nil
}

// syncFolder makes renames durable, where the system can.
func syncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
