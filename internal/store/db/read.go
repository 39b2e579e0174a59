package db

import (
	"context"
	"database/sql"
	"errors"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// A Reader runs queries. One from DB.Read sees committed data, each query as of its own
// start. The one in a Tx also sees what its transaction has changed.
type Reader struct {
	ctx    context.Context
	source interface {
		QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
		QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
	}
	postgres bool
}

// bind returns a statement's arguments as the database can take them.
func (r Reader) bind(args []any) []any {
	if r.postgres {
		return storable(args)
	}
	return args
}

// Read returns a Reader of committed data. It never waits for a write.
func (d *DB) Read(ctx context.Context) Reader {
	return Reader{ctx: ctx, source: d.readers, postgres: d.PostgreSQL()}
}

// A Row is one row of a result.
type Row interface {
	Scan(dest ...any) error
}

// Row returns a query for at most one row. It runs when it is scanned, so that
// no cached statement is ever left open.
func (r Reader) Row(query string, args ...any) Row {
	return lazyRow{reader: r, query: query, args: r.bind(args)}
}

// A lazyRow is a query for one row that has not run yet.
type lazyRow struct {
	reader Reader
	query  string
	args   []any
}

// Scan implements Row. It returns an error for which NoRows is true if the query finds none.
func (r lazyRow) Scan(dest ...any) error {
	ctx := r.reader.ctx
	if !r.reader.postgres && ctx.Err() == nil {
		ctx = context.Background() // SQLite finds one row sooner than it can watch a context
	}
	return Persist(r.reader.ctx, func() error {
		return Diagnose(r.reader.source.QueryRowContext(ctx, r.query, r.args...).Scan(dest...))
	})
}

// All runs a query and scans every row.
func All[T any](r Reader, scan func(Row) (T, error), query string, args ...any) (items []T, err error) {
	err = Persist(r.ctx, func() error {
		items = nil
		return r.each(query, args, func(row Row) error {
			item, err := scan(row)
			items = append(items, item)
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	return items, nil
}

// each is the part of All that the compiler need not copy for each type.
func (r Reader) each(query string, args []any, visit func(Row) error) error {
	rows, err := r.source.QueryContext(r.ctx, query, r.bind(args)...)
	if err != nil {
		return Diagnose(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return Diagnose(err)
		}
	}
	return Diagnose(rows.Err())
}

// Column scans a row of one column.
func Column[T any](row Row) (T, error) {
	var value T
	err := row.Scan(&value)
	return value, err
}

// ScanJSON is Column for a column that holds JSON.
func ScanJSON[T any](row Row) (T, error) {
	var value T
	err := row.Scan(JSON(&value))
	return value, err
}

// Strings runs a query for one column of text.
func (r Reader) Strings(query string, args ...any) ([]string, error) {
	return All(r, Column[string], query, args...)
}

// NoRows reports whether err is that of a query for one row that found none.
func NoRows(err error) bool { return errors.Is(err, sql.ErrNoRows) }

// OrNotFound turns the error of a query without rows into a fault.NotFound.
func OrNotFound(err error, what, name string) error {
	if NoRows(err) {
		return fault.NotFound(what, name)
	}
	return err
}
