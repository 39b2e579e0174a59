package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// A Transfer takes rows from SQLite into a table of PostgreSQL.
type Transfer struct {
	Table string
	Query string // for the rows, whose columns are named as the table's
}

// Transfers returns one for the whole of each table that the SQLite database has,
// in an order that their foreign keys allow.
func (d *DB) Transfers(ctx context.Context) (transfers []Transfer, err error) {
	r := d.Read(ctx)
	left, err := r.Strings(`
		SELECT name FROM sqlite_schema
		WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name <> 'goose_db_version' ORDER BY name`)
	parents := map[string][]string{}
	for i := 0; i < len(left) && err == nil; i++ {
		parents[left[i]], err = r.Strings(`SELECT "table" FROM pragma_foreign_key_list($1) WHERE "table" <> $1`, left[i])
	}
	isLeft := func(table string) bool { return slices.Contains(left, table) }
	for len(left) > 0 && err == nil {
		i := slices.IndexFunc(left, func(table string) bool { return !slices.ContainsFunc(parents[table], isLeft) })
		if i < 0 {
			return nil, fmt.Errorf("the foreign keys of %v form a cycle", left)
		}
		transfers = append(transfers, Transfer{Table: left[i], Query: "SELECT * FROM " + quote(left[i])})
		left = slices.Delete(left, i, i+1)
	}
	return transfers, err
}

func quote(name string) string { return pgx.Identifier{name}.Sanitize() }

var errNotEmpty = fault.Conflict("the PostgreSQL database holds an install already; name an empty one")

// OpenEmptyPostgres is OpenPostgres for a command that must leave an install alone,
// and so must not migrate one either.
func OpenEmptyPostgres(ctx context.Context, url string) (*DB, error) {
	config, err := postgresConfig(url)
	if err != nil {
		return nil, err
	}
	probe := postgresPool(config, 1)
	defer probe.Close()
	inUse, err := Column[bool](probe.QueryRowContext(ctx, `SELECT to_regclass('install_secrets') IS NOT NULL`))
	if inUse { // or else an earlier copy has failed
		inUse, err = Column[bool](probe.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM install_secrets)`))
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("open PostgreSQL: %w", Diagnose(err))
	case inUse:
		return nil, errNotEmpty
	default:
		return OpenPostgres(ctx, url)
	}
}

// Fill makes the transfers into empty tables of PostgreSQL: all, or none. Nothing
// may write to source meanwhile. It reports each table's count once it has checked it.
func (d *DB) Fill(ctx context.Context, source *DB, transfers []Transfer, report func(table string, rows int64)) error {
	conn, err := d.Connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	tables := make([]string, len(transfers))
	for i, t := range transfers {
		tables[i] = quote(t.Table)
	}
	all := strings.Join(tables, ", ")
	return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `
			SET LOCAL idle_in_transaction_session_timeout = 0;
			SET LOCAL statement_timeout = 0;
			LOCK TABLE `+all+` IN EXCLUSIVE MODE`)
		if err != nil {
			return err
		}
		for _, t := range transfers {
			rows, err := t.make(ctx, source, tx)
			if err != nil {
				return fmt.Errorf("copy %s: %w", t.Table, err)
			}
			report(t.Table, rows)
		}
		_, err = tx.Exec(ctx, `ANALYZE `+all)
		return err
	})
}

func (t Transfer) make(ctx context.Context, source *DB, tx pgx.Tx) (int64, error) {
	count := func() (int64, error) { return Column[int64](tx.QueryRow(ctx, `SELECT count(*) FROM `+quote(t.Table))) }
	switch before, err := count(); {
	case err != nil:
		return 0, err
	case before > 0:
		return 0, errNotEmpty
	}
	if err := t.stream(ctx, source, tx); err != nil {
		return 0, err
	}
	want, wantErr := Column[int64](source.Read(ctx).Row(`SELECT count(*) FROM (` + t.Query + `)`))
	got, err := count()
	if err = errors.Join(wantErr, err); err == nil && got != want {
		err = fmt.Errorf("%d of %d rows have arrived", got, want)
	}
	return got, err
}

func (t Transfer) stream(ctx context.Context, source *DB, tx pgx.Tx) error {
	types, err := columnTypes(ctx, tx, t.Table)
	if err != nil {
		return err
	}
	rows, err := source.readers.QueryContext(ctx, t.Query)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	_, err = tx.CopyFrom(ctx, pgx.Identifier{t.Table}, columns, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		return convertRow(rows, columns, types)
	}))
	return err
}

func columnTypes(ctx context.Context, tx pgx.Tx, table string) (map[string]uint32, error) {
	description, err := tx.Prepare(ctx, "", `SELECT * FROM `+quote(table))
	if err != nil {
		return nil, err
	}
	types := map[string]uint32{}
	for _, field := range description.Fields {
		types[field.Name] = field.DataTypeOID
	}
	return types, nil
}

// convertRow gives SQLite's values the types that PostgreSQL's columns have.
func convertRow(rows *sql.Rows, columns []string, types map[string]uint32) ([]any, error) {
	values, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	err := rows.Scan(targets...)
	for i, column := range columns {
		if n, ok := values[i].(int64); ok && types[column] == pgtype.BoolOID {
			values[i] = n != 0
		}
	}
	return storable(values), err
}
