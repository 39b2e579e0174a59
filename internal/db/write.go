package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime/debug"
)

// maxGroup bounds how long a write can wait behind its neighbours.
const maxGroup = 512

// ErrClosed is returned by a Write that comes after Close.
var ErrClosed = errors.New("the database is closed")

// A Tx is one write's view of its transaction. It has no context to cancel,
// because interrupting a statement would roll back the neighbours' writes too.
type Tx struct {
	Reader
	sql         *sql.Tx
	afterCommit []func()
}

// Exec runs a statement and returns the number of rows that it changed.
func (tx *Tx) Exec(query string, args ...any) (int64, error) {
	result, err := tx.sql.ExecContext(tx.ctx, query, args...)
	if err != nil {
		return 0, err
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

// SQL returns the transaction itself, for the job queue to insert into.
func (tx *Tx) SQL() *sql.Tx { return tx.sql }

// AfterCommit has f called once the write is durable and before Write returns,
// in commit order. f must not block.
func (tx *Tx) AfterCommit(f func()) { tx.afterCommit = append(tx.afterCommit, f) }

type write struct {
	apply func(*Tx) error
	tx    Tx
	err   error
	done  chan struct{}
}

// Write runs apply atomically and returns once its changes are on disk. An
// error from apply undoes them and is returned as it is.
//
// Writes that arrive together share a transaction and so one sync. They run one
// at a time, so apply must be quick and must not call Write. ctx ends only the
// wait for a turn: a write that has begun is always seen through.
func (d *DB) Write(ctx context.Context, apply func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	w := &write{apply: apply, done: make(chan struct{})}
	select {
	case d.writes <- w:
		<-w.done
		return w.err
	case <-ctx.Done():
		return ctx.Err()
	case <-d.closing:
		return ErrClosed
	}
}

func (d *DB) commitWrites() {
	defer close(d.closed)
	for {
		select {
		case first := <-d.writes:
			finish(d.commitGroup(first))
		case <-d.closing:
			return
		}
	}
}

// commitGroup commits first and every write that arrives while the group is
// being applied. An error means that none of them was committed.
func (d *DB) commitGroup(first *write) ([]*write, error) {
	group := []*write{first}
	tx, err := d.writer.BeginTx(context.Background(), nil)
	if err != nil {
		return group, err
	}
	for i := 0; i < len(group); i++ {
		if err := group[i].isolate(tx); err != nil {
			return group, errors.Join(err, tx.Rollback())
		}
		if len(group) < maxGroup {
			select {
			case next := <-d.writes:
				group = append(group, next)
			default:
			}
		}
	}
	return group, tx.Commit()
}

// isolate applies w inside a savepoint, so that its failure is its own. An
// error means that the whole transaction is lost.
func (w *write) isolate(tx *sql.Tx) error {
	w.tx = Tx{Reader: Reader{ctx: context.Background(), source: tx}, sql: tx}
	if _, err := w.tx.Exec(`SAVEPOINT write`); err != nil {
		return err
	}
	if w.err = w.run(); w.err != nil {
		if _, err := w.tx.Exec(`ROLLBACK TO SAVEPOINT write`); err != nil {
			return err
		}
	}
	_, err := w.tx.Exec(`RELEASE SAVEPOINT write`)
	return err
}

func (w *write) run() (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a write: %v\n%s", cause, debug.Stack())
		}
	}()
	return w.apply(&w.tx)
}

func finish(group []*write, err error) {
	for _, w := range group {
		switch {
		case w.err != nil:
		case err != nil:
			w.err = fmt.Errorf("commit: %w", err)
		default:
			for _, f := range w.tx.afterCommit {
				f()
			}
		}
		close(w.done)
	}
}
