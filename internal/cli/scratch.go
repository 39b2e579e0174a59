package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A scratch is the data folder of a batch that was given none, in the user's cache.
// Empty files in it, its marks, say which later commands belong to it.
type scratch struct {
	dir   string
	marks []string // the job's
	isNew bool
}

// findScratch returns the folder in which a job goes on, which need not exist yet.
func (f *batchFlags) findScratch(ctx context.Context, job *batchJob) (*scratch, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, fault.Invalid("--data", "is needed, as there is no cache folder: %v", err)
	}
	root := filepath.Join(cache, "toolroom", "batches")
	entries, _ := os.ReadDir(root) // there is none before the first batch
	var dirs []string
	for _, entry := range entries {
		dirs = append(dirs, filepath.Join(root, entry.Name()))
	}

	mark := func(kind, value string) string {
		return fmt.Sprintf("%s-%.8x", kind, sha256.Sum256([]byte(job.document.Name+"\n"+value)))
	}
	marks := []string{
		mark("source", job.rowsSource), // the pipeline has run on the file at this path
		mark("content", job.key),       // these very files have run, wherever they were
	}
	for _, mark := range marks {
		for _, dir := range dirs {
			if exists(filepath.Join(dir, "marks", mark)) {
				return &scratch{dir: dir, marks: marks}, nil
			}
		}
	}
	own := filepath.Join(root, job.key[:16])
	if !exists(own) && len(dirs) > 0 && job.mayWrite() && !f.rerun.SendAgain {
		if dir := f.findSameRows(ctx, job, dirs); dir != "" {
			return &scratch{dir: dir, marks: marks}, nil
		}
	}
	return &scratch{dir: own, marks: marks, isNew: !exists(own)}, nil
}

// findSameRows returns the folder in which some of a job's rows have last been run, or nothing.
// The install in it then decides what may be repeated.
func (f *batchFlags) findSameRows(ctx context.Context, job *batchJob, dirs []string) (found string) {
	columns, err := pipeline.ParseColumns(f.columns)
	if err != nil {
		return "" // the upload will report it
	}
	rows, err := pipeline.ReadJob(job.document, job.rows, pipeline.File{Format: job.format, Charset: f.charset, Sheet: f.sheet, Columns: columns}, f.limits.Rows())
	if err != nil {
		return "" // likewise
	}
	var newest string
	for _, dir := range dirs {
		id, err := inspect(ctx, dir, func(r db.Reader) (string, error) { return rows.LastBatchIn(r, filepath.Base(job.rows.Name())) })
		if err == nil && id > newest { // another command may be making or deleting the folder
			found, newest = dir, id
		}
	}
	return found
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
// need today's tables, and the folder itself must stay as it is until a job continues in it.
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

// claim comes before any row is run, so that the job finds the folder even after a kill.
func (s *scratch) claim() error {
	err := os.MkdirAll(filepath.Join(s.dir, "marks"), 0o700)
	for i := 0; i < len(s.marks) && err == nil; i++ {
		err = os.WriteFile(filepath.Join(s.dir, "marks", s.marks[i]), nil, 0o600)
	}
	return err
}

// leave deletes the folder once all in it is done, unless it is the record of writes that must
// not be sent again. b has no id if the command did not get as far as a batch.
func (s *scratch) leave(ctx context.Context, b pipeline.Batch, done bool) (err error) {
	isSpent := b.ID == "" && s.isNew && ctx.Err() == nil
	if done {
		isSpent, err = inspect(context.WithoutCancel(ctx), s.dir, pipeline.AllBatchesSpent)
	}
	if err != nil || !isSpent {
		return err
	}
	return os.RemoveAll(s.dir)
}
