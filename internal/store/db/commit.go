package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
)

// maxGroup bounds how long a write can wait behind its neighbours.
const maxGroup = 512

type write struct {
	origin context.Context
	apply  func(*Tx) error
	tx     Tx
	err    error
	done   chan struct{}
}

// A committer takes the writes that wait in one line into one transaction.
type committer struct {
	*DB
	line   <-chan *write
	shared bool
}

func (d *DB) startCommitting(sharedCommitters int) {
	d.writes, d.sharedWrites, d.closing = make(chan *write), make(chan *write), make(chan struct{})
	d.committers.Go(committer{DB: d, line: d.writes}.work)
	for range sharedCommitters {
		d.committers.Go(committer{DB: d, line: d.sharedWrites, shared: true}.work)
	}
}

func (c committer) work() {
	for {
		select {
		case first := <-c.line:
			c.commit(first, c.line)
		case <-c.closing:
			return
		}
	}
}

// commit ends first, and every write that comes from line while the group is applied.
func (c committer) commit(first *write, line <-chan *write) {
	group, err := c.transact(first, line)
	err = Diagnose(err)
	// Shared writes spare the savepoints, and pay for that when one of them fails.
	again := err != nil && c.shared && len(group) > 1 && !Unavailable(err)
	for _, w := range group {
		if again {
			c.commit(w, nil)
		} else {
			w.finish(err)
		}
	}
}

// transact returns an error if it has not committed the group.
func (c committer) transact(first *write, line <-chan *write) ([]*write, error) {
	group := []*write{first}
	tx, err := c.begin()
	if err != nil {
		return group, err
	}
	for i := 0; i < len(group); i++ {
		w := group[i]
		w.tx = Tx{Reader: Reader{ctx: context.Background(), source: tx, postgres: c.PostgreSQL()}, sql: tx, origin: w.origin}
		if c.shared || i == 0 { // the first has no neighbours yet
			err = w.run()
		} else {
			err = w.isolate()
		}
		if err != nil {
			_ = tx.Rollback() // it fails if the error has ended the transaction already
			return group, err
		}
		if len(group) == maxGroup {
			continue
		}
		next := poll(line)
		if next == nil && c.shared && line != nil {
			runtime.Gosched() // on a busy server, others are about to write
			next = poll(line)
		}
		if next != nil {
			group = append(group, next)
		}
	}
	return group, tx.Commit()
}

func poll(line <-chan *write) *write {
	select {
	case w := <-line:
		return w
	default:
		return nil
	}
}

func (c committer) begin() (*sql.Tx, error) {
	tx, err := c.writer.BeginTx(context.Background(), nil)
	if err != nil || !c.PostgreSQL() {
		return tx, err
	}
	lock := lockAlone
	if c.shared {
		lock = lockShared
	}
	if _, err := tx.Exec(lock); err != nil {
		return nil, errors.Join(err, tx.Rollback())
	}
	return tx, nil
}

// isolate runs w inside a savepoint, so that its failure is its own. An error
// means that the whole transaction is lost.
func (w *write) isolate() error {
	if _, err := w.tx.Exec(`SAVEPOINT write`); err != nil {
		return err
	}
	if w.err = w.run(); Unavailable(w.err) {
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

func (w *write) run() (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a write: %v\n%s", cause, debug.Stack())
		}
	}()
	if err := w.tx.runPrelude(); err != nil {
		return err
	}
	return w.apply(&w.tx)
}

// finish ends w. lost is why its group was not committed.
func (w *write) finish(lost error) {
	if w.err == nil {
		w.err = lost
	}
	if w.err == nil {
		for _, f := range w.tx.afterCommit {
			f()
		}
	}
	close(w.done)
}
