package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A cacheFolder is the data folder of a batch command that was given no --data. It is in the
// user's cache, so that the same command can go on where it stopped. The names of some empty
// files in it, its marks, say which later commands are to use it.
type cacheFolder struct {
	dir   string
	marks []string // the names that this command's files give
	isNew bool
}

// findCacheFolder returns the folder that an earlier command with these files has used, or else
// a new one, which does not exist yet.
func (f *batchFlags) findCacheFolder(ctx context.Context, input *batchInput) (*cacheFolder, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, fault.Invalid("--data", "is needed, as there is no cache folder: %v", err)
	}
	root := filepath.Join(cache, "toolroom", "batches")
	entries, err := os.ReadDir(root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // there is none before the first batch
		return nil, err
	}
	var dirs []string
	for _, entry := range entries {
		if !entry.Type().IsRegular() { // such as a file manager's own
			dirs = append(dirs, filepath.Join(root, entry.Name()))
		}
	}

	mark := func(kind, value string) string {
		return fmt.Sprintf("%s-%.8x", kind, sha256.Sum256([]byte(input.document.Name+"\n"+value)))
	}
	marks := []string{
		mark("source", input.rowsSource), // the pipeline has run on the file at this path
		mark("content", input.key),       // these very files have run, wherever they were
	}
	for _, mark := range marks {
		for _, dir := range dirs {
			if exists(filepath.Join(dir, "marks", mark)) {
				return &cacheFolder{dir: dir, marks: marks}, nil
			}
		}
	}
	own := filepath.Join(root, input.key[:16])
	mayRepeatWrites := input.mayWrite() && !f.rerun.SendAgain
	if mayRepeatWrites && len(dirs) > 0 && !exists(own) {
		dir, err := f.findSameRows(ctx, input, dirs)
		if err != nil {
			return nil, err
		}
		if dir != "" {
			return &cacheFolder{dir: dir, marks: marks}, nil
		}
	}
	return &cacheFolder{dir: own, marks: marks, isNew: !exists(own)}, nil
}

// findSameRows returns the folder in which some of the input's rows have last been run, or "".
// The install in it then decides what may be repeated. A folder that cannot be read is an
// error, as it may be the record of these rows' writes.
func (f *batchFlags) findSameRows(ctx context.Context, input *batchInput, dirs []string) (found string, err error) {
	workload, err := f.readWorkload(input)
	if err != nil {
		return "", nil //nolint:nilerr // the upload will report it
	}
	var newest string
	for _, dir := range dirs {
		id, err := inspect(ctx, dir, func(r db.Reader) (string, error) { return workload.LastBatchIn(r, filepath.Base(input.rows.Name())) })
		switch {
		case ctx.Err() != nil:
			return "", ctx.Err()
		case err != nil && !hasNoInstall(dir, err):
			return "", fault.Conflict("the progress of an earlier batch, in %s, cannot be read, so there is no telling whether these rows "+
				"have written before: %v; repair or delete that folder, or use --send-again to run every row all the same", dir, err)
		case id > newest:
			found = dir
			newest = id
		}
	}
	return found, nil
}

// hasNoInstall reports whether reading a folder failed with err only because another command
// is still making it, or has deleted it meanwhile.
func hasNoInstall(dir string, err error) bool {
	_, statErr := os.Stat(db.File(dir))
	return errors.Is(err, db.ErrNoInstall) || errors.Is(statErr, fs.ErrNotExist)
}

// inspect reads the install in a folder, which another command may be using.
func inspect[T any](ctx context.Context, dir string, read func(db.Reader) (T, error)) (result T, err error) {
	install, err := db.Inspect(ctx, dir, "")
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, install.Close()) }()
	if install.Schema < db.LatestSchema() {
		return readMigratedCopy(ctx, dir, read)
	}
	return read(install.Read(ctx))
}

// readMigratedCopy is inspect for a folder that an earlier release wrote. Today's queries
// need today's tables, and the folder itself must stay as it is until a batch continues in it.
func readMigratedCopy[T any](ctx context.Context, dir string, read func(db.Reader) (T, error)) (result T, err error) {
	temporary, err := os.MkdirTemp(dir, "migrated-")
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(temporary)) }()
	if err := db.Snapshot(ctx, dir, temporary, func(*db.Tx) error { return nil }); err != nil {
		return result, err
	}
	migrated, err := db.Open(ctx, temporary)
	if err != nil {
		return result, err
	}
	result, err = read(migrated.Read(ctx))
	return result, errors.Join(err, migrated.Close())
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// writeMarks comes before any row is run, so that the next command finds the folder even
// after a kill.
func (c *cacheFolder) writeMarks() error {
	if err := os.MkdirAll(filepath.Join(c.dir, "marks"), 0o700); err != nil {
		return err
	}
	for _, mark := range c.marks {
		if err := os.WriteFile(filepath.Join(c.dir, "marks", mark), nil, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// cleanUp deletes the folder once all in it is done, unless it is the record of writes that must
// not be sent again. b has no id if the command did not get as far as a batch.
func (c *cacheFolder) cleanUp(ctx context.Context, b pipeline.Batch, done bool) (err error) {
	unneeded := b.ID == "" && c.isNew && ctx.Err() == nil
	if done {
		unneeded, err = inspect(context.WithoutCancel(ctx), c.dir, pipeline.NoBatchIsNeeded)
	}
	if err != nil || !unneeded {
		return err
	}
	return os.RemoveAll(c.dir)
}
