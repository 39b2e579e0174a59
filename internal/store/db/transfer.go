package db

import (
	"context"
	"database/sql"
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

// Transfers returns a Transfer of each whole table of a SQLite database. A table
// comes after those that its foreign keys refer to.
func (d *DB) Transfers(ctx context.Context) ([]Transfer, error) {
	r := d.Read(ctx)
	left, err := r.Strings(`
		SELECT name FROM sqlite_schema
		WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name <> 'goose_db_version' ORDER BY name`)
	if err != nil {
		return nil, err
	}
	parents := map[string][]string{}
	for _, table := range left {
		parents[table], err = r.Strings(`SELECT "table" FROM pragma_foreign_key_list($1) WHERE "table" <> $1`, table)
		if err != nil {
			return nil, err
		}
	}
	isLeft := func(table string) bool { return slices.Contains(left, table) }
	isReady := func(table string) bool { return !slices.ContainsFunc(parents[table], isLeft) }
	var transfers []Transfer
	for len(left) > 0 {
		i := slices.IndexFunc(left, isReady)
		if i < 0 {
			return nil, fmt.Errorf("the foreign keys of %v form a cycle", left)
		}
		transfers = append(transfers, Transfer{Table: left[i], Query: "SELECT * FROM " + quote(left[i])})
		left = slices.Delete(left, i, i+1)
	}
	return transfers, nil
}

// quote makes a name safe to put in a statement.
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
	inUse, err := hasTable(ctx, probe, "install_secrets")
	if inUse { // empty tables are what an earlier copy leaves if it fails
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
			rows, err := t.run(ctx, source, tx)
			if err != nil {
				return fmt.Errorf("copy %s: %w", t.Table, err)
			}
			report(t.Table, rows)
		}
		_, err = tx.Exec(ctx, `ANALYZE `+all)
		return err
	})
}

// run fills the table, which must be empty, and returns its count once that agrees with the source's.
func (t Transfer) run(ctx context.Context, source *DB, tx pgx.Tx) (int64, error) {
	count := func() (int64, error) { return Column[int64](tx.QueryRow(ctx, `SELECT count(*) FROM `+quote(t.Table))) }
	before, err := count()
	if err != nil {
		return 0, err
	}
	if before > 0 {
		return 0, errNotEmpty
	}
	if err := t.stream(ctx, source, tx); err != nil {
		return 0, err
	}
	want, err := Column[int64](source.Read(ctx).Row(`SELECT count(*) FROM (` + t.Query + `)`))
	if err != nil {
		return 0, err
	}
	got, err := count()
	if err != nil {
		return 0, err
	}
	if got != want {
		return 0, fmt.Errorf("%d of %d rows have arrived", got, want)
	}
	return got, nil
}

// stream copies the rows one by one, so that a table of any size takes little memory.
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

// columnTypes returns the OID of the type of each of a table's columns, by name.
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

// convertRow scans a row, and makes its values fit for columns of those types in
// PostgreSQL.
func convertRow(rows *sql.Rows, columns []string, types map[string]uint32) ([]any, error) {
	values, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	err := rows.Scan(targets...)
	for i, column := range columns {
		values[i] = convertValue(values[i], types[column])
	}
	return storable(values), err
}

// convertValue allows for SQLite keeping a boolean as a number, and text as text even in
// a column of bytes, which is what the rows from before such a column have as its default.
func convertValue(value any, columnType uint32) any {
	if n, ok := value.(int64); ok && columnType == pgtype.BoolOID {
		return n != 0
	}
	if text, ok := value.(string); ok && columnType == pgtype.ByteaOID {
		return []byte(text)
	}
	return value
}
