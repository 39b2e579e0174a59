package db

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// File returns the path of the SQLite database in a data folder.
func File(dir string) string { return filepath.Join(dir, fileName) }

// Snapshot copies the database in dir, as it is at one moment, into the empty
// folder to, and has amend change the copy. It neither migrates the database nor
// holds up a server that is writing to it.
func Snapshot(ctx context.Context, dir, to string, amend func(*Tx) error) error {
	original, err := filepath.Abs(File(dir))
	if err != nil {
		return err
	}
	if _, err := os.Stat(original); err != nil {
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
	d.startWriting(1)
	return errors.Join(d.Write(ctx, InstallLock(), amend), d.Close())
}

// execOnce runs a statement on a SQLite file, on a connection of its own.
func execOnce(ctx context.Context, path, statement string, args ...any) error {
	pool := sqlitePool(path, 1)
	_, err := pool.ExecContext(ctx, statement, args...)
	return errors.Join(err, pool.Close())
}

// Check reads all of a SQLite database, and reports the first damage that it finds.
func (d *DB) Check(ctx context.Context) error {
	finding, err := Column[string](d.Read(ctx).Row(`PRAGMA quick_check(1)`))
	if err != nil {
		return err
	}
	if finding != "ok" {
		return errors.New(finding)
	}
	return nil
}
