package rig

import (
	"testing"
	"time"
)

func TestSQLite(t *testing.T) {
	t.Parallel()
	r := newRig(t, install{processes: 1}).start()
	r.runFaults([]weightedFault{
		{2, freezeFor(time.Second/2, time.Second)},
	})
}

func TestPostgreSQL(t *testing.T) {
	t.Parallel()
	if !longForm(t) {
		newRig(t, install{postgres: true, processes: 1}).start().runFaults([]weightedFault{
			{1, loseCommits(5)},
			{1, restartDatabase(fastShutdown, time.Second)},
			{1, restartDatabase(immediateShutdown, time.Second)},
		})
		return
	}
	// A silent process loses its runs after about 8 s, so these fall on both sides of that.
	newRig(t, install{postgres: true, processes: 3}).start().runFaults([]weightedFault{
		{5, freezeFor(6*time.Second, 14*time.Second)},
		{6, loseCommits(20)},
		{3, restartDatabase(fastShutdown, 12*time.Second)},
		{3, restartDatabase(immediateShutdown, 12*time.Second)},
	})
}

// A weightedFault is a fault, and how often the long form draws it relative to the others.
type weightedFault struct {
	weight int
	inject fault
}

// runFaults puts the rig through the faults that any install can meet, and some of its
// own. The short form has each once, and the long form draws them until it has its kills.
func (r *rig) runFaults(own []weightedFault) {
	mix := append([]weightedFault{
		{4, injectFailures(1, droppedAtOnce, droppedInReply)},
		{4, injectFailures(2, tooManyRequests, serverError)},
		{1, (*rig).killInWrite},
		{60, (*rig).killAtRandom},
		{5, (*rig).terminate},
	}, own...)
	for _, c := range mix {
		c.inject(r)
	}

	var draw []fault
	for _, c := range append(mix, weightedFault{8, (*rig).killTwice}, weightedFault{1, injectFailures(25, tooManyRequests, serverError)}) {
		for range c.weight {
			draw = append(draw, c.inject)
		}
	}
	for r.ledger.counted(kills) < setting(r.t, killsVariable, 0) {
		r.awaitBacklog(backlog)
		draw[r.random.IntN(len(draw))](r)
	}

	r.audit()
	if r.ledger.counted(killsInWrites) == 0 {
		r.t.Error("no kill caught a write in flight")
	}
	for _, k := range []kind{turn, read, put, write} {
		for _, m := range []failure{tooManyRequests, serverError, droppedAtOnce, droppedInReply} {
			if r.ledger.counted(m.at(k)) == 0 {
				r.t.Errorf("there were no %s", m.at(k))
			}
		}
	}
}
