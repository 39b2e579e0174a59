package db

import (
	"context"
	"database/sql"
	"embed"
	"io"
	"io/fs"
	"strings"

	"github.com/pressly/goose/v3"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

//go:embed migrations/*.sql
var migrations embed.FS

func newMigrator(pool *sql.DB, dialect goose.Dialect, files fs.FS) (*goose.Provider, error) {
	files, err := fs.Sub(files, "migrations")
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(dialect, pool, files, goose.WithDisableGlobalRegistry(true))
}

// migrate brings a database to the latest schema. It refuses one that is ahead of that.
func migrate(ctx context.Context, pool *sql.DB, dialect goose.Dialect, files fs.FS) error {
	migrator, err := newMigrator(pool, dialect, files)
	if err != nil {
		return err
	}
	stored, known, err := migrator.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > known {
		return fault.Conflict("a newer release of Toolroom wrote this database (schema %d; this release knows %d)", stored, known)
	}
	_, err = migrator.Up(ctx)
	return err
}

// postgresMigrations is the migrations as PostgreSQL gets them. They differ in two ways:
//
//   - Text sorts by its bytes, as SQLite's does, whatever the database's locale.
//     Keys and cursors rely on that.
//   - A comment that begins with "-- PostgreSQL: " is a statement.
type postgresMigrations struct{ fs.FS }

// Open implements fs.FS.
func (m postgresMigrations) Open(name string) (fs.File, error) {
	file, err := m.FS.Open(name)
	if err != nil || !strings.HasSuffix(name, ".sql") {
		return file, err
	}
	text, err := io.ReadAll(file)
	forPostgres := strings.NewReplacer(" TEXT", ` TEXT COLLATE "C"`, "-- PostgreSQL: ", "")
	return rewrittenFile{file, strings.NewReader(forPostgres.Replace(string(text)))}, err
}

// A rewrittenFile is a file that reads as other text.
type rewrittenFile struct {
	fs.File
	text io.Reader
}

// Read implements fs.File.
func (f rewrittenFile) Read(p []byte) (int, error) { return f.text.Read(p) }
