package backup

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// NextKeySuffix is added to the name of a key file that is about to replace the present
// one. If a crash comes between the two steps, the next start finds the key there.
const NextKeySuffix = ".next"

// A Restore turns a backup into an install.
type Restore struct {
	Path string // of the backup
	Dir  string // the data folder

	// Key is the one that the server will be given. If it is nil, the server will
	// use a key file: the backup's, or else the one that is in Dir.
	Key *secret.Key

	Replace bool // allows Dir to hold an install already
	Latest  bool // nothing has run since the backup, so its unfinished work need not be held
}

// Restored says what a Restore has done.
type Restored struct {
	TakenAt time.Time
	Version string // of the release that took it, if the backup says
	Kept    string // the folder with what was replaced, if anything was
}

// Run restores the backup. It changes the folder's install only once the backup has
// passed every check, and then in one step.
func (r Restore) Run(ctx context.Context) (done Restored, err error) {
	backup, err := os.Open(r.Path)
	if err != nil {
		return done, fault.Invalid("FILE", "%v", err)
	}
	defer backup.Close()
	folder, err := db.LockFolder(r.Dir)
	if err != nil {
		return done, err
	}
	defer func() { err = errors.Join(err, folder.Unlock()) }()
	if folder.Occupied() && !r.Replace {
		return done, fault.Conflict("%s holds an install; restore into another folder, or add --replace", r.Dir)
	}

	stage := filepath.Join(r.Dir, "restoring")
	if err := errors.Join(os.RemoveAll(stage), os.Mkdir(stage, 0o700)); err != nil {
		return done, err
	}
	defer os.RemoveAll(stage)
	m, err := unpack(ctx, backup, stage)
	if err != nil {
		return done, err
	}
	key, isNew, err := r.findKey(stage)
	if err != nil {
		return done, err
	}
	if err := r.prepare(ctx, stage, key); err != nil {
		return done, err
	}
	done.TakenAt, done.Version = m.TakenAt, m.Version
	done.Kept, err = r.install(context.WithoutCancel(ctx), folder, stage, key, isNew)
	return done, err
}

// findKey returns the key of the restored install: the given one, the backup's, or the
// folder's, in that order. isNew means that it has yet to be written to the folder.
func (r Restore) findKey(stage string) (key secret.Key, isNew bool, err error) {
	if r.Key != nil {
		return *r.Key, false, nil
	}
	key, found, err := secret.ReadKeyFile(filepath.Join(stage, KeyFile))
	if found || err != nil {
		return key, true, err
	}
	path := filepath.Join(r.Dir, KeyFile)
	key, found, err = secret.ReadKeyFile(path)
	if found || err != nil {
		return key, false, err
	}
	return key, false, fault.Conflict("%s holds no key; set TOOLROOM_SECRET_KEY, or first put the install's key file at %s", r.Path, path)
}

// prepare checks the database in stage, and brings it up to this release.
func (r Restore) prepare(ctx context.Context, stage string, key secret.Key) (err error) {
	database, err := db.Open(ctx, stage)
	if err != nil {
		return r.databaseError(ctx, err)
	}
	defer func() { err = errors.Join(err, database.Close()) }()
	if err := database.Check(ctx); err != nil {
		return r.databaseError(ctx, err)
	}
	inUse, err := vault.InUse(ctx, database)
	if err != nil {
		return err
	}
	if !inUse {
		return notABackup(r.Path)
	}
	if err := requireKey(database.Read(ctx), key, r.Path); err != nil {
		return err
	}
	if r.Latest {
		return unmarkStale(ctx, database)
	}
	return nil
}

// databaseError returns an error of the backup's database as one about the backup, unless
// its cause is on this machine, such as a full disk.
func (r Restore) databaseError(ctx context.Context, err error) error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return fault.New(refusal.Kind, "%s: %s", r.Path, refusal.Message)
	}
	if ctx.Err() != nil || db.Unavailable(db.Diagnose(err)) {
		return err
	}
	return damaged(r.Path, err)
}

// install moves the install in stage into the folder, and returns the subfolder in which
// it has kept what was there. Wherever it is cut off, the folder has the old install or
// the new one, and a key that opens it.
func (r Restore) install(ctx context.Context, folder *db.Folder, stage string, key secret.Key, isNew bool) (kept string, err error) {
	kept, err = os.MkdirTemp(r.Dir, "replaced-"+time.Now().UTC().Format("2006-01-02-"))
	if err != nil {
		return "", err
	}
	defer func(dir string) {
		if os.Remove(dir) == nil { // it was empty
			kept = ""
		}
		syncFolder(r.Dir)
	}(kept)

	keyPath := filepath.Join(r.Dir, KeyFile)
	newKeyPath := keyPath
	_, statErr := os.Lstat(keyPath)
	hasKeyFile := statErr == nil
	replacesAnything := isNew || folder.Occupied()
	if hasKeyFile && replacesAnything {
		if err := os.Link(keyPath, filepath.Join(kept, KeyFile)); err != nil {
			return "", err
		}
		newKeyPath += NextKeySuffix
	}
	if isNew {
		if err := key.WriteFile(newKeyPath); err != nil {
			return "", err
		}
		syncFolder(r.Dir)
	}
	if err := folder.Adopt(ctx, stage, kept); err != nil {
		return kept, err
	}
	if isNew {
		return kept, os.Rename(newKeyPath, keyPath)
	}
	return kept, nil
}
