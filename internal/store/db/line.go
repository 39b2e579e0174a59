package db

import (
	"context"
	"database/sql"
	"sync"
	"time"
)

const (
	// maxOpenLines is how many lines have a transaction at once, each on its own connection.
	maxOpenLines = 6
	// maxBlockedLines is how many of those may stand waiting for their lock. The other
	// connections stay at work, however many locks a frozen process holds.
	maxBlockedLines = 3
	// lockRetry is how often a line asks for its lock if it may not stand waiting for it.
	lockRetry = 20 * time.Millisecond
)

// A line is where the writes of this process that name one lock wait for their turn.
// Its committer applies them in order, and those that wait together share a transaction.
// So a busy batch takes one connection, however many writes wait for it.
type line struct {
	lock   Lock
	writes chan *write
	users  int // writes that have joined and not yet left
}

// lines holds a line for each lock that is in use. With SQLite, which has one writer,
// all writes stand in one line.
type lines struct {
	db   *DB
	only *line // with SQLite

	open, blocked chan struct{} // semaphores of maxOpenLines and maxBlockedLines

	mu     sync.Mutex
	byLock map[Lock]*line
	closed bool
}

func newLines(d *DB) *lines {
	ls := &lines{
		db:      d,
		open:    make(chan struct{}, maxOpenLines),
		blocked: make(chan struct{}, maxBlockedLines),
		byLock:  map[Lock]*line{},
	}
	if !d.PostgreSQL() {
		ls.only = ls.start(InstallLock())
	}
	return ls
}

// join returns the line for a lock. The caller calls leave once its write has ended.
func (ls *lines) join(lock Lock) (*line, error) {
	if ls.only != nil {
		return ls.only, nil
	}
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.closed {
		return nil, ErrClosed
	}
	if ls.byLock[lock] == nil {
		ls.byLock[lock] = ls.start(lock)
	}
	l := ls.byLock[lock]
	l.users++
	return l, nil
}

// leave ends a line, and its committer, with its last user.
func (ls *lines) leave(l *line) {
	if l == ls.only {
		return
	}
	ls.mu.Lock()
	defer ls.mu.Unlock()
	l.users--
	if l.users == 0 {
		delete(ls.byLock, l.lock)
		close(l.writes)
	}
}

// close lets no more committers start, so that Close can wait for those that have.
func (ls *lines) close() {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	ls.closed = true
}

// start makes a line and starts its committer.
func (ls *lines) start(lock Lock) *line {
	l := &line{lock: lock, writes: make(chan *write)}
	ls.db.startCommitter(l.writes, func(first *write) {
		g := &group{db: ls.db, writes: []*write{first}}
		g.finish(ls.commit(g, l))
	})
	return l
}

// commit applies a group's first write and those that come to the line meanwhile. It
// returns why the group was not committed, or nil.
func (ls *lines) commit(g *group, l *line) (err error) {
	if !ls.db.PostgreSQL() {
		if g.tx, err = ls.db.begin(); err != nil {
			return err
		}
		return g.end(g.applyLine(l, maxGroup))
	}
	if g.tx, err = ls.beginLocked(l.lock); err != nil {
		return err
	}
	defer func() { <-ls.open }()
	return g.end(g.applyLine(l, maxPostgresLineGroup))
}

// applyLine runs the group's first write, and then adds and runs others until none is
// waiting. An error means that the whole transaction is lost.
func (g *group) applyLine(l *line, limit int) error {
	w := g.writes[0]
	g.attach(w)
	if err := w.run(); err != nil { // it needs no savepoint, as nothing came before it
		return err
	}
	for len(g.writes) < limit {
		if g.db.PostgreSQL() && len(w.tx.beforeCommit) > 0 {
			return nil // a later write would not see what this one has left for last
		}
		if w = poll(l.writes); w == nil {
			return nil
		}
		g.writes = append(g.writes, w)
		g.attach(w)
		if err := w.runInSavepoint(); err != nil {
			return err
		}
	}
	return nil
}

// beginLocked returns a transaction of PostgreSQL that holds the lock. It has then
// taken a slot in ls.open, which the caller gives back when the transaction has ended.
func (ls *lines) beginLocked(lock Lock) (*sql.Tx, error) {
	if lock == InstallLock() { // it has one line, and all others will wait for it anyway
		return ls.begin(func(tx *sql.Tx) (bool, error) {
			_, err := tx.Exec(lockInstall)
			return true, err
		})
	}
	wait := func(tx *sql.Tx) (bool, error) {
		_, err := tx.Exec(lockFirst, lock.number())
		return true, err
	}
	try := func(tx *sql.Tx) (bool, error) {
		return Column[bool](tx.QueryRow(tryLockEach, []int64{lock.number()}))
	}
	for patience := time.Duration(0); ; patience = lockRetry {
		if ls.mayBlock(patience) {
			tx, err := ls.begin(wait)
			<-ls.blocked
			return tx, err
		}
		if tx, err := ls.begin(try); tx != nil || err != nil {
			return tx, err
		}
	}
}

// mayBlock takes a slot in ls.blocked, unless none comes free in time.
func (ls *lines) mayBlock(patience time.Duration) bool {
	select {
	case ls.blocked <- struct{}{}:
		return true
	default:
	}
	select {
	case ls.blocked <- struct{}{}:
		return true
	case <-time.After(patience):
		return false
	}
}

// begin takes a slot in ls.open, begins a transaction and has takeLock lock it. If
// the lock is not taken, it gives both back and returns no transaction.
func (ls *lines) begin(takeLock func(*sql.Tx) (taken bool, err error)) (*sql.Tx, error) {
	ls.open <- struct{}{}
	tx, err := ls.db.begin()
	if err != nil {
		<-ls.open
		return nil, err
	}
	taken, err := takeLock(tx)
	if err != nil || !taken {
		_ = tx.Rollback() // it has changed nothing
		<-ls.open
		return nil, Diagnose(err)
	}
	return tx, nil
}

// begin starts a transaction that no context can cancel.
func (d *DB) begin() (*sql.Tx, error) {
	tx, err := d.writer.BeginTx(context.Background(), nil)
	return tx, Diagnose(err)
}
