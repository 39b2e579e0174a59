package rig

import (
	"slices"
	"syscall"
	"testing"
	"time"
)

const promisedTakeover = 15 * time.Second

// Three processes are in the middle of one batch when one is killed and another is
// frozen. That one wakes at the worst time: it has the model's replies in hand, and the
// third is running the same runs and has yet to get its own.
func TestThreeProcesses(t *testing.T) {
	t.Parallel()
	r := newRig(t, install{postgres: true, processes: 3}).start()
	servers := r.liveServers()
	victim, frozen, survivor := servers[0], servers[1], servers[2]
	traps := r.shareBatch(24)
	lost, stalled := r.services.caught(traps[victim]), r.services.caught(traps[frozen])

	traps[survivor].open()
	retaken := r.services.setTrap(func(req *request) bool {
		return req.sender == survivor && slices.ContainsFunc(stalled, func(held *request) bool { return held.step == req.step })
	})
	injectedAt := time.Now()
	frozen.freeze()
	r.kill(victim)
	traps[victim].open()
	afterKill, afterFreeze := r.awaitResumed(lost).Sub(injectedAt), r.awaitResumed(stalled).Sub(injectedAt)
	t.Logf("the %d runs of the killed process had resumed after %.1f s, and the %d of the frozen one after %.1f s",
		len(lost), afterKill.Seconds(), len(stalled), afterFreeze.Seconds())
	if longForm(t) && max(afterKill, afterFreeze) > promisedTakeover { // the short form must hold on a machine of any speed
		t.Errorf("that is more than %s", promisedTakeover)
	}

	for _, req := range stalled {
		if req.kind() == turn { // the reply to a write is still good, as the person finds it at the backend
			r.ledger.with(req.step, func(rec *record) { rec.staleReply = req.reply })
		}
	}
	traps[frozen].open()
	frozen.wake(r.ctx)
	r.awaitNewWork(frozen)
	frozen.end(syscall.SIGTERM) // once it has ended, it has done all that it ever would with its replies
	r.awaitCleanExit(frozen)
	retaken.open()
	r.audit()
}

// shareBatch starts a batch, and returns when each process is held up in some of its
// rows, both at a write and at a turn. Processes learn of each other only at a
// heartbeat, so it tries new batches until they share one.
func (r *rig) shareBatch(rows int) (traps map[*process]*trap) {
	r.await("the processes to share a batch", func() bool {
		traps = map[*process]*trap{}
		for _, p := range r.liveServers() {
			var writes int
			traps[p] = r.services.setTrap(func(req *request) bool {
				if req.sender == p && req.Name == "write-reservation" {
					writes++
					return writes%2 == 1
				}
				return req.sender == p && req.Name == "turn-1"
			})
		}
		r.submitBatch(r.upload(rows))
		var shares []int
		r.await("each row to be held up", func() bool {
			held := 0
			shares = nil
			for _, t := range traps {
				share := len(r.services.caught(t))
				shares = append(shares, share)
				held += share
			}
			return held == rows
		})
		r.t.Logf("the processes have %v of a batch's rows", shares)
		if slices.Min(shares) >= 2 {
			return true
		}
		for _, t := range traps {
			t.open()
		}
		r.awaitBacklog(0)
		return false
	})
	return traps
}

// awaitResumed returns when the last of some steps was taken up by another process,
// which asks for a turn again, and leaves a write to the person.
func (r *rig) awaitResumed(held []*request) (last time.Time) {
	for _, req := range held {
		r.await(req.Order+" to resume", func() bool {
			rec := r.ledger.snapshot(req.step)
			resumed := rec.unknownAt
			if len(rec.requests) > 1 {
				resumed = rec.requests[1].at
			}
			if resumed.After(last) {
				last = resumed
			}
			return !resumed.IsZero()
		})
	}
	return last
}

// awaitNewWork starts runs on a process until it works on one of them.
func (r *rig) awaitNewWork(p *process) {
	r.await(p.name+" to take new work", func() bool {
		order := r.ledger.newOrder("run-")
		r.try(p, startRun(order))
		r.submitRun(order)
		r.await(order+" to start", func() bool { return len(r.ledger.snapshot(turnOf(order, 0)).requests) > 0 })
		return r.ledger.snapshot(turnOf(order, 0)).requests[0].sender == p
	})
}
