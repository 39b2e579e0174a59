package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pressly/goose/v3"
)

// An Inspection is a database that is open only to be read. It takes no lock and
// migrates nothing, so a server may be using it.
type Inspection struct {
	Location string // its file, or its server and name; never a password
	Schema   int64  // the number of the last migration that it has had

	db *DB
}

// ErrNoInstall is Inspect's error for a folder or a database that Toolroom has not used.
var ErrNoInstall = errors.New("there is no install")

// Inspect opens the PostgreSQL database at url or, without one, the SQLite database in dir.
func Inspect(ctx context.Context, dir, url string) (_ *Inspection, err error) {
	i := &Inspection{db: &DB{}}
	if url == "" {
		err = i.openSQLite(dir)
	} else {
		err = i.openPostgres(url)
	}
	if err != nil {
		return nil, err
	}
	i.db.writer = i.db.readers
	if i.Schema, err = i.readSchema(ctx); err != nil {
		return nil, errors.Join(err, i.Close())
	}
	return i, nil
}

// readSchema returns the number of the last migration that the database has had.
func (i *Inspection) readSchema(ctx context.Context) (int64, error) {
	names, err := i.db.tablesAndIndexes(ctx)
	if err != nil {
		return 0, err
	}
	if !slices.Contains(names, "install") {
		return 0, fmt.Errorf("%w in %s", ErrNoInstall, i.Location)
	}
	return Column[int64](i.Read(ctx).Row(`SELECT max(version_id) FROM goose_db_version`))
}

func (i *Inspection) openSQLite(dir string) (err error) {
	if i.Location, err = filepath.Abs(File(dir)); err != nil {
		return err
	}
	_, err = os.Stat(i.Location)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w in %s", ErrNoInstall, dir)
	}
	if err != nil {
		return err
	}
	query := "mode=ro&_pragma=busy_timeout(10000)"
	if _, err := os.Stat(i.Location + "-wal"); err != nil { // no server has it, and a reader would leave a log behind
		query += "&immutable=1"
	}
	i.db.readers = openSQLite(i.Location, query, 1)
	return nil
}

func (i *Inspection) openPostgres(url string) error {
	config, err := postgresConfig(url)
	if err != nil {
		return err
	}
	config.RuntimeParams["default_transaction_read_only"] = "on"
	i.Location = net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))) + "/" + config.Database
	i.db.postgres, i.db.readers = config, postgresPool(config, 1)
	return nil
}

// Read returns a Reader of committed data.
func (i *Inspection) Read(ctx context.Context) Reader { return i.db.Read(ctx) }

// Close releases the database.
func (i *Inspection) Close() error { return i.db.Close() }

// LatestSchema returns the schema that this release migrates to. Migrations are numbered from 1.
func LatestSchema() int64 {
	files, _ := migrations.ReadDir("migrations")                     // it is embedded
	version, _ := goose.NumericComponent(files[len(files)-1].Name()) // or Open would have failed
	return version
}

// Extract makes a SQLite database in the empty folder to, of the same schema and with
// the rows of these tables alone. On the way it checks that the original has every
// table and index of its schema and, with SQLite, no damage.
func (i *Inspection) Extract(ctx context.Context, to string, tables ...string) error {
	path, err := createFile(to)
	if err != nil {
		return err
	}
	pool := sqlitePool(path, 1, "synchronous(OFF)")
	defer pool.Close()
	migrator, err := newMigrator(pool, goose.DialectSQLite3, migrations)
	if err != nil {
		return err
	}
	if _, err := migrator.UpTo(ctx, i.Schema); err != nil {
		return err
	}
	wanted, err := (&DB{readers: pool}).tablesAndIndexes(ctx)
	if err != nil {
		return err
	}
	if err := i.verify(ctx, wanted); err != nil {
		return err
	}
	for _, table := range tables {
		if !slices.Contains(wanted, table) { // it comes with a later schema
			continue
		}
		if err := i.copyRows(ctx, pool, table); err != nil {
			return err
		}
	}
	return nil
}

// verify fails if one of the wanted tables and indexes is missing, or SQLite's file is damaged.
func (i *Inspection) verify(ctx context.Context, wanted []string) error {
	present, err := i.db.tablesAndIndexes(ctx)
	if err != nil {
		return err
	}
	missing := slices.DeleteFunc(slices.Clone(wanted), func(name string) bool { return slices.Contains(present, name) })
	switch {
	case len(missing) > 0:
		return fmt.Errorf("these tables and indexes are missing: %s", strings.Join(missing, ", "))
	case i.db.PostgreSQL():
		return nil
	default:
		return i.db.Check(ctx)
	}
}

// tablesAndIndexes returns their names. It leaves out an index that PostgreSQL cannot use.
func (d *DB) tablesAndIndexes(ctx context.Context) ([]string, error) {
	if d.PostgreSQL() {
		return d.Read(ctx).Strings(`
			SELECT relname FROM pg_class
			WHERE pg_table_is_visible(oid) AND oid NOT IN (SELECT indexrelid FROM pg_index WHERE NOT indisvalid)`)
	}
	return d.Read(ctx).Strings(`SELECT name FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*' ORDER BY name`)
}

// copyRows copies a table into one of the same name and columns in a SQLite database.
func (i *Inspection) copyRows(ctx context.Context, to *sql.DB, table string) error {
	rows, err := i.db.readers.QueryContext(ctx, `SELECT * FROM `+quote(table))
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	insert := fmt.Sprintf(`INSERT INTO %s ("%s") VALUES (?%s)`, quote(table), strings.Join(columns, `", "`), strings.Repeat(", ?", len(columns)-1))
	for rows.Next() {
		values, err := convertRow(rows, columns, nil)
		if err != nil {
			return err
		}
		if _, err := to.ExecContext(ctx, insert, values...); err != nil {
			return err
		}
	}
	return rows.Err()
}
