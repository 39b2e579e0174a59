package rig

import (
	"testing"
	"time"
)

func TestSQLite(t *testing.T) {
	t.Parallel()
	r := newRig(t, install{processes: 1}).start()
	r.endure([]chance{
		{2, freezeFor(time.Second/2, time.Second)},
	})
}

func TestPostgreSQL(t *testing.T) {
	t.Parallel()
	if !longForm(t) {
		newRig(t, install{postgres: true, processes: 1}).start().endure([]chance{
			{1, loseCommits(5)},
			{1, restartDatabase(fastShutdown, time.Second)},
			{1, restartDatabase(immediateShutdown, time.Second)},
		})
		return
	}
	// A silent process loses its runs after about 8 s, so these fall on both sides of that.
	newRig(t, install{postgres: true, processes: 3}).start().endure([]chance{
		{5, freezeFor(6*time.Second, 14*time.Second)},
		{6, loseCommits(20)},
		{3, restartDatabase(fastShutdown, 12*time.Second)},
		{3, restartDatabase(immediateShutdown, 12*time.Second)},
	})
}

// A chance is a fault, and its weight in the long form.
type chance struct {
	weight int
	strike fault
}

// endure puts the rig through the faults that any install can meet, and some of its
// own. The short form has each once, and the long form draws them until it has its kills.
func (r *rig) endure(own []chance) {
	mix := append([]chance{
		{4, spoil(1, droppedAtOnce, droppedInReply)},
		{4, spoil(2, tooManyRequests, serverError)},
		{1, (*rig).killInWrite},
		{60, (*rig).killAtRandom},
		{5, (*rig).terminate},
	}, own...)
	for _, c := range mix {
		c.strike(r)
	}

	var draw []fault
	for _, c := range append(mix, chance{8, (*rig).killTwice}, chance{1, spoil(25, tooManyRequests, serverError)}) {
		for range c.weight {
			draw = append(draw, c.strike)
		}
	}
	for r.ledger.counted(kills) < setting(r.t, killsVariable, 0) {
		r.settle(backlog)
		draw[r.random.IntN(len(draw))](r)
	}

	r.audit()
	if r.ledger.counted(killsInWrites) == 0 {
		r.t.Error("no kill caught a write in flight")
	}
	for _, k := range []kind{turn, read, put, write} {
		for _, m := range []mishap{tooManyRequests, serverError, droppedAtOnce, droppedInReply} {
			if r.ledger.counted(m.at(k)) == 0 {
				r.t.Errorf("there were no %s", m.at(k))
			}
		}
	}
}
