package rig

import (
	"net/http"
	"syscall"
	"time"
)

// What the ledger counts, and a test then reads.
const (
	kills         = "kills"
	killsInWrites = "kills that caught a write in flight"
)

// backlog is how many single runs, batches and checks may be unfinished when a fault starts more.
const backlog = 30

// A fault starts some work, breaks something while that goes on, and repairs it.
// It does not wait for the work, so the next fault finds the recovery in progress.
type fault func(*rig)

// submitWork starts single runs, a batch and a check, and returns the least number of requests that they will make.
func (r *rig) submitWork() int {
	const singles, rows, cases = 2, 3, 2
	for range singles {
		r.submitRun(r.ledger.newOrder("run-"))
	}
	r.submitBatch(r.upload(rows))
	r.submitCheck(cases)
	return (singles+rows)*stepsPerOrder + cases*len(script)
}

// atRandom starts work, and returns at a random moment of it with a process that is
// taking part. The moment is counted in requests, so that it does not depend on the machine's speed.
func (r *rig) atRandom() *process {
	before := len(r.ledger.received())
	n := max(0, r.random.IntN(r.submitWork())-4) // at 0 the work is still being handed in
	r.await("work to go on", func() bool { return len(r.ledger.received()) >= before+n })
	r.pauseUpTo(20 * time.Millisecond)
	if all := r.ledger.received(); n > 0 {
		if p := all[len(all)-1].sender; p != nil && !p.gone() {
			return p
		}
	}
	return r.liveServers()[0]
}

// holdWrite starts a run, and returns its first write, which the backend will not answer until the trap is opened.
func (r *rig) holdWrite() (*request, *trap) {
	order := r.ledger.newOrder("run-")
	t := r.services.setTrap(func(req *request) bool { return req.Order == order && req.kind() == write })
	r.submitRun(order)
	r.await("a write", func() bool { return len(r.services.caught(t)) > 0 })
	return r.services.caught(t)[0], t
}

func (r *rig) pauseUpTo(d time.Duration) {
	r.must(pause(r.ctx, time.Duration(r.random.Int64N(int64(d)))))
}

func (r *rig) kill(p *process) {
	r.ledger.count(kills)
	if r.ledger.writesInFlight(p, func() { p.end(syscall.SIGKILL) }) > 0 {
		r.ledger.count(killsInWrites)
	}
	r.await(p.name+" to die", p.gone)
}

func (r *rig) replace() {
	r.launch()
	r.awaitServers()
}

// awaitCleanExit is for a process that has had SIGTERM.
func (r *rig) awaitCleanExit(p *process) {
	r.await(p.name+" to stop", p.gone)
	if !p.cmd.ProcessState.Success() {
		r.fail("after SIGTERM, %s has ended with %s", p.name, p.cmd.ProcessState)
	}
	r.ledger.count("stops by SIGTERM")
}

func (r *rig) killAtRandom() {
	r.kill(r.atRandom())
	r.replace()
}

func (r *rig) killInWrite() {
	r.submitWork()
	req, t := r.holdWrite()
	r.kill(req.sender)
	r.ledger.count("kills that were aimed at a write")
	t.open()
	r.replace()
}

// killTwice also kills the successor, as it starts or as it recovers the runs.
func (r *rig) killTwice() {
	r.kill(r.atRandom())
	started, successor := time.Now(), r.launch()
	if r.random.IntN(2) == 0 {
		r.await(successor.name+" to listen", func() bool { return address(successor) != "" })
	}
	r.pauseUpTo(max(time.Since(started)/2, 100*time.Millisecond))
	r.kill(successor)
	r.replace()
}

// terminate stops a process in the middle of a write, whose result it must wait for and keep.
func (r *rig) terminate() {
	r.submitWork()
	req, t := r.holdWrite()
	p := req.sender
	p.end(syscall.SIGTERM)
	r.await(p.name+" to say that it is not ready", func() bool { return r.readiness(p) != http.StatusOK })
	t.open()
	r.awaitCleanExit(p)
	r.replace()
	r.awaitKept(req, "SIGTERM")
}

// awaitKept checks that the reply to a write has outlasted something, with no help from the person.
func (r *rig) awaitKept(req *request, despite string) {
	r.await("the result of "+req.step.String(), func() bool { return r.ledger.snapshot(req.step).result != "" })
	if rec := r.ledger.snapshot(req.step); !rec.unknownAt.IsZero() {
		r.fail("%s has cost %s its result\n%s", despite, req.step, &rec)
	}
}

// freezeFor returns a fault that stops a process for a time between two bounds.
func freezeFor(least, most time.Duration) fault {
	return func(r *rig) {
		p := r.atRandom()
		p.freeze()
		r.ledger.count("freezes")
		r.must(pause(r.ctx, least))
		r.pauseUpTo(most - least)
		p.wake(r.ctx)
		r.awaitServers()
	}
}

// restartDatabase returns a fault that keeps PostgreSQL away for up to some time.
// Meanwhile a write gets its reply.
func restartDatabase(how syscall.Signal, most time.Duration) fault {
	return func(r *rig) {
		req, t := r.holdWrite()
		r.atRandom()
		r.database.stop(how)
		t.open()
		for _, p := range r.liveServers() {
			r.await(p.name+" to answer", func() bool { return r.readiness(p) != 0 })
			if status := r.readiness(p); status != http.StatusServiceUnavailable {
				r.fail("with the database away, /readyz got %d", status)
			}
			if !r.refusesRun(p, "database") || !r.refusesBatch(p, "database") {
				r.fail("with the database away, new work was accepted")
			}
		}
		r.pauseUpTo(most)
		r.database.start()
		r.ledger.count(map[syscall.Signal]string{fastShutdown: "database restarts, fast", immediateShutdown: "database restarts, immediate"}[how])
		r.awaitServers()
		r.awaitKept(req, "a restart of the database")
	}
}

// loseCommits returns a fault that cuts connections to the database until it has lost the replies to so many commits.
func loseCommits(n int) fault {
	return func(r *rig) {
		enough := r.ledger.counted(lostCommits) + n
		r.database.relay.faulty.Store(true)
		for r.ledger.counted(lostCommits) < enough {
			r.awaitBacklog(backlog)
			r.atRandom()
		}
		r.database.relay.faulty.Store(false)
		r.awaitServers()
	}
}

// injectFailures returns a fault by which the next requests of each kind meet the failures,
// each so many times.
func injectFailures(times int, failures ...failure) fault {
	return func(r *rig) {
		for _, k := range []kind{turn, read, put, write} {
			for range times {
				r.services.injectFailures(k, failures...)
			}
		}
		r.submitWork()
	}
}
