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

// byteOrdered gives PostgreSQL the migrations with text that sorts by its bytes,
// as SQLite's does, whatever the database's locale. Keys and cursors rely on that.
type byteOrdered struct{ fs.FS }

func (b byteOrdered) Open(name string) (fs.File, error) {
	file, err := b.FS.Open(name)
	if err != nil || !strings.HasSuffix(name, ".sql") {
		return file, err
	}
	text, err := io.ReadAll(file)
	return rewritten{file, strings.NewReader(strings.ReplaceAll(string(text), " TEXT", ` TEXT COLLATE "C"`))}, err
}

type rewritten struct {
	fs.File
	text io.Reader
}

func (r rewritten) Read(p []byte) (int, error) { return r.text.Read(p) }
