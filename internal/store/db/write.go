package db

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
)

// ErrClosed is returned by a write that comes after Close.
var ErrClosed = errors.New("the database is closed")

// Write calls apply once, under a lock, and returns when its changes are on disk.
// An error from apply undoes them all, and is returned as it is.
//
// apply must be quick, and must not begin another write. ctx ends only the wait
// for a turn: a write that has begun is always seen through.
func (d *DB) Write(ctx context.Context, lock Lock, apply func(*Tx) error) error {
	line, err := d.lines.join(lock)
	if err != nil {
		return err
	}
	defer d.lines.leave(line)
	return d.submit(ctx, line.writes, lock, apply)
}

// WriteStep is a cheaper write for the small and frequent ones, such as the steps of
// runs. Steps share a transaction whatever their locks are, and have no savepoints.
//
// In return, apply must not call Tx.Lock, and should fail only where the database
// does. It may be called again, after a neighbour's failure or, if ctx is from
// Patiently, after an outage.
func (d *DB) WriteStep(ctx context.Context, lock Lock, apply func(*Tx) error) error {
	return Persist(ctx, func() error {
		err := d.submit(ctx, d.steps, lock, apply)
		if errors.Is(err, errLockBusy) { // it waits by itself, and holds up no other step
			return d.Write(ctx, lock, apply)
		}
		return err
	})
}

// submit hands a write to the committer that reads from writes, and waits for its end.
func (d *DB) submit(ctx context.Context, writes chan<- *write, lock Lock, apply func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	w := &write{origin: ctx, lock: lock, apply: apply, done: make(chan struct{})}
	select {
	case writes <- w:
		<-w.done
		return w.err
	case <-ctx.Done():
		return ctx.Err()
	case <-d.closing:
		return ErrClosed
	}
}

// A write is a caller's function on its way through a committer, which owns it until done is closed.
type write struct {
	origin context.Context
	lock   Lock
	apply  func(*Tx) error

	tx   Tx
	err  error // its own failure, which leaves the rest of its transaction standing
	done chan struct{}
}

// run applies the write. With PostgreSQL, its final steps wait for the end of the transaction.
func (w *write) run() error {
	return recovering(func() error {
		if err := w.tx.runHook(); err != nil {
			return err
		}
		if err := w.apply(&w.tx); err != nil {
			return err
		}
		if w.tx.postgres {
			return nil
		}
		return runFinalSteps(w.tx.beforeCommit)
	})
}

// runInSavepoint is run for a write whose failure must not undo the writes before it.
// That failure goes to w.err. An error that is returned has lost the whole transaction.
func (w *write) runInSavepoint() error {
	if _, err := w.tx.Exec(`SAVEPOINT write`); err != nil {
		return err
	}
	w.err = w.run()
	if Unavailable(w.err) {
		return w.err
	}
	if w.err != nil {
		if _, err := w.tx.Exec(`ROLLBACK TO SAVEPOINT write`); err != nil {
			return err
		}
	}
	_, err := w.tx.Exec(`RELEASE SAVEPOINT write`)
	return err
}

// finish gives the write back to its caller. txErr is why its transaction was not
// committed, or nil if it was.
func (w *write) finish(txErr error) {
	if w.err == nil {
		w.err = txErr
	}
	if w.err == nil {
		for _, f := range w.tx.afterCommit {
			f()
		}
	}
	close(w.done)
}

// recovering turns a panic of f into an error, as a committer serves other writes too.
func recovering(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a write: %v\n%s", cause, debug.Stack())
		}
	}()
	return f()
}
