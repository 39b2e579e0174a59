package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

const fileName = "toolroom.db"

// Runs rewrite the same few pages again and again, which a longer log and a larger
// cache copy and read less often.
const (
	checkpointPages = "wal_autocheckpoint(8000)"
	writerCache     = "cache_size(-8000)"
)

// Open opens the SQLite database in dir, creating and migrating it as needed.
// It fails if another process has the folder open.
func Open(ctx context.Context, dir string) (*DB, error) {
	lock, err := lockFolder(dir)
	if err != nil {
		return nil, err
	}
	path, err := createFile(dir)
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	d := &DB{
		folder: lock,
		// One connection, as SQLite takes one writer at a time.
		writer:  sqlitePool(path, 1, "journal_mode(WAL)", "synchronous(FULL)", "foreign_keys(ON)", checkpointPages, writerCache),
		readers: sqlitePool(path, max(4, runtime.GOMAXPROCS(0)), "query_only(ON)"),
	}
	d.startWriting(1)
	if err := migrate(ctx, d.writer, goose.DialectSQLite3, migrations); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), d.Close())
	}
	return d, nil
}

// OpenExisting is Open for a command that must not make a new install by mistake.
func OpenExisting(ctx context.Context, dir string) (*DB, error) {
	if _, err := os.Stat(filepath.Join(dir, fileName)); err != nil {
		return nil, fault.Invalid("--data", "%s holds no install", dir)
	}
	return Open(ctx, dir)
}

// lockFolder makes dir if need be, and takes the lock that keeps other processes out of it.
func lockFolder(dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the data folder: %w", err)
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("lock the data folder: %w", err)
	}
	if !locked {
		return nil, fault.Conflict("another Toolroom process is using the data folder %s", dir)
	}
	return lock, nil
}

// createFile makes the database's file, if there is none, for its owner alone.
// SQLite would let everyone read it, and gives its other files the same mode.
func createFile(dir string) (path string, err error) {
	if path, err = filepath.Abs(filepath.Join(dir, fileName)); err != nil {
		return "", err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return "", err
	}
	return path, file.Close()
}

// sqlitePool returns up to size connections to a file, with the usual pragmas and these.
func sqlitePool(path string, size int, pragmas ...string) *sql.DB {
	query := url.Values{
		"_txlock": {"immediate"},
		"_pragma": append([]string{"busy_timeout(10000)", "temp_store(MEMORY)"}, pragmas...),
	}
	return openSQLite(path, query.Encode(), size)
}

// openSQLite returns up to size connections to a file. query is that of its file: URL.
func openSQLite(path, query string, size int) *sql.DB {
	dsn := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query}
	pool := sql.OpenDB(cachingConnector{driver: &sqlite.Driver{}, dsn: dsn.String()})
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	return pool
}
