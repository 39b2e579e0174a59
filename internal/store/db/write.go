package db

import (
	"context"
	"database/sql"
	"errors"
)

// ErrClosed is returned by a Write that comes after Close.
var ErrClosed = errors.New("the database is closed")

// A Tx is one write's view of its transaction. It has no context to cancel,
// because interrupting a statement would roll back the neighbours' writes too.
type Tx struct {
	Reader
	sql         *sql.Tx
	origin      context.Context // only for its values
	afterCommit []func()
}

// Exec runs a statement and returns the number of rows that it changed.
func (tx *Tx) Exec(query string, args ...any) (int64, error) {
	result, err := tx.sql.ExecContext(tx.ctx, query, tx.bind(args)...)
	if err != nil {
		return 0, Diagnose(err)
	}
	return result.RowsAffected()
}

// ExecOr is Exec for a statement that must change a row, and returns otherwise
// if it changes none.
func (tx *Tx) ExecOr(otherwise error, query string, args ...any) error {
	changed, err := tx.Exec(query, args...)
	if err == nil && changed == 0 {
		return otherwise
	}
	return err
}

// Value returns a value of the context that Write was given, such as who is acting.
func (tx *Tx) Value(key any) any { return tx.origin.Value(key) }

// SQL returns the transaction itself, for the job queue to insert into.
func (tx *Tx) SQL() *sql.Tx { return tx.sql }

// AfterCommit has f called once the write is durable and before Write returns.
// f must not block.
func (tx *Tx) AfterCommit(f func()) { tx.afterCommit = append(tx.afterCommit, f) }

// Write runs apply atomically and returns once its changes are on disk. An
// error from apply undoes them and is returned as it is.
//
// Writes that arrive together share a transaction and so one sync. They run one
// at a time, in all processes together, so what apply reads stays true; it must
// be quick and must not call Write. ctx ends only the wait for a turn: a write
// that has begun is always seen through.
func (d *DB) Write(ctx context.Context, apply func(*Tx) error) error {
	return d.submit(ctx, d.writes, apply)
}

// WriteShared is a cheaper Write for the steps of runs. It never overlaps a Write,
// but may overlap other shared writes, so its statements must guard themselves.
// apply may be called again, after a neighbour's failure or an outage, and should
// fail only where the database does.
func (d *DB) WriteShared(ctx context.Context, apply func(*Tx) error) error {
	return Persist(ctx, func() error { return d.submit(ctx, d.sharedWrites, apply) })
}

func (d *DB) submit(ctx context.Context, line chan<- *write, apply func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	w := &write{origin: ctx, apply: apply, done: make(chan struct{})}
	select {
	case line <- w:
		<-w.done
		return w.err
	case <-ctx.Done():
		return ctx.Err()
	case <-d.closing:
		return ErrClosed
	}
}
