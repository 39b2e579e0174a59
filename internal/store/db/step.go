package db

import (
	"context"
	"errors"
	"runtime"
)

// errLockBusy hands a step back to WriteStep, unapplied, as another write has its lock.
var errLockBusy = errors.New("another write has the step's lock")

// commitSteps commits first, with the steps that are waiting in more, and finishes them all.
func (d *DB) commitSteps(first *write, more <-chan *write) {
	g := &group{db: d, writes: []*write{first}}
	err := g.end(g.applySteps(more))
	mayBeNeighbours := err != nil && len(g.writes) > 1 && !Unavailable(err)
	if !mayBeNeighbours {
		g.finish(err)
		return
	}
	// Steps have no savepoints, so only a transaction for each can tell whose failure it was.
	for _, w := range g.writes {
		d.commitSteps(w, nil)
	}
}

// applySteps begins the group's transaction, and runs its first step and those that it adds from more.
func (g *group) applySteps(more <-chan *write) (err error) {
	if g.tx, err = g.db.begin(); err != nil {
		return err
	}
	if g.db.PostgreSQL() { // the group is complete from the start, so that one statement locks it all
		for g.addStep(more) {
		}
		if err := g.dropBusySteps(); err != nil {
			return err
		}
	}
	for i := 0; i < len(g.writes); i++ { //nolint:intrange // on SQLite, the group grows as it is applied
		g.attach(g.writes[i])
		if err := g.writes[i].run(); err != nil {
			return err
		}
		if !g.db.PostgreSQL() {
			g.addStep(more)
		}
	}
	return nil
}

// addStep adds a waiting step to the group, and reports whether there was one, and room for it.
func (g *group) addStep(more <-chan *write) bool {
	if more == nil || len(g.writes) == maxGroup {
		return false
	}
	next := poll(more)
	if next == nil {
		runtime.Gosched() // on a busy server, others are about to write
		next = poll(more)
	}
	if next == nil {
		return false
	}
	g.writes = append(g.writes, next)
	return true
}

// dropBusySteps takes the lock of each step that is free, and hands the other steps
// back. A group never waits for a step's lock: it would hold up all its other steps,
// and could be holding a lock that the one it waits for needs.
func (g *group) dropBusySteps() error {
	numbers := make([]int64, len(g.writes))
	for i, w := range g.writes {
		numbers[i] = w.lock.number()
	}
	taken, err := All(Reader{ctx: context.Background(), source: g.tx}, Column[bool], tryLockEach, numbers)
	if err != nil {
		return err
	}
	var locked []*write
	for i, w := range g.writes {
		if taken[i] {
			locked = append(locked, w)
		} else {
			w.finish(errLockBusy)
		}
	}
	g.writes = locked
	return nil
}
