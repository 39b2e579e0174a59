package mcp

import (
	"context"
	"slices"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file tells which calls are repeats. MCP has no idempotency key: a model that has got no
// outcome just makes the same call again. So each write, and each call that needs a person, has
// a row in undelivered_calls until its client has the outcome. An equal call joins that run
// unless the first call's connection is still open, in which case both are meant.
//
// A write that ends with its effect unknown keeps its row even once the client has been told.
// An equal call is then a new one, but has the same idempotency key, as a model's would.

const (
	// joinWindow is how long after its connection has closed, or its run has ended, a call can be joined.
	joinWindow = 10 * time.Minute
	// closeGrace is how long an equal call waits to learn whether the first one's connection has
	// closed. A client that gives up and asks again can be quicker than that news.
	closeGrace = 300 * time.Millisecond
	// outagePause is the time between two tries at a write while the database is out.
	outagePause = 100 * time.Millisecond
)

// A delivery says how far an outcome is from its client. It is stored.
type delivery string

const (
	open delivery = "open" // a process has the connection, or had it when it died
	lost delivery = "lost" // the connection has closed without the outcome
	held delivery = "held" // the call needs a person, or did; every equal call joins it
	// unsure is for a write whose client needs no more of it, but which may or may not have acted.
	unsure delivery = "unsure"
)

// A ticket is one request's hold on a row of undelivered_calls. It has none for a read that
// needs nobody. Its writes outlast their context, as most come after the connection has closed.
type ticket struct {
	runs   *engine.Service
	digest string // of the call and who makes it
	runID  string
	state  delivery // as this request has left it; empty if there is no row

	unsureRunID string // of an equal call whose idempotency key a new one is to have
}

func (t *ticket) isStored() bool { return t.state != "" }

// lock is for the rows of all equal calls.
func (t *ticket) lock() db.Lock { return db.KeyLock("MCP call", t.digest) }

// keyFor returns the key with which a new call's run is started, which also stores its row.
func (t *ticket) keyFor(call loop.Call, isRead bool) engine.Key {
	switch {
	case call.Status.Open():
		t.state = held
	case !call.Status.Final() && !isRead:
		t.state = open
	default:
		return engine.Key{}
	}
	key := engine.Key{OnCreate: func(tx *db.Tx, runID string) error {
		t.runID = runID
		if t.unsureRunID != "" { // the new call passes its key on from here
			if err := deleting(t.unsureRunID)(tx); err != nil {
				return err
			}
		}
		return t.storing(t.state)(tx)
	}}
	if t.state == held { // two that come together must not ask a person twice
		key.Lock = t.lock()
		key.Find = func(r db.Reader) (string, error) {
			ids, err := r.Strings(`SELECT run_id FROM undelivered_calls WHERE digest = $1 AND state = $2 LIMIT 1`, t.digest, held)
			if len(ids) == 0 {
				return "", err
			}
			return ids[0], err
		}
	}
	return key
}

// An earlierCall is an equal call whose outcome has not been delivered.
type earlierCall struct {
	runID     string
	state     delivery
	seenAt    time.Time
	isPresent bool // its process is running
	isInInbox bool // it, or a call of its program, waits for a person
	status    run.Status
	outcome   run.Outcome
}

func (t *ticket) earlierCalls(r db.Reader) ([]earlierCall, error) {
	scan := func(row db.Row) (c earlierCall, err error) {
		err = row.Scan(&c.runID, &c.state, db.Time(&c.seenAt), &c.isPresent, &c.isInInbox, &c.status, db.JSON(&c.outcome))
		return c, err
	}
	return db.All(r, scan, `
		SELECT run_id, state, seen_at, `+t.runs.Cluster.Present("process")+`,
			EXISTS (SELECT 1 FROM open_calls WHERE open_calls.run_id = runs.id), status, outcome
		FROM undelivered_calls JOIN runs ON runs.id = run_id
		WHERE digest = $1 AND NOT removing ORDER BY run_id`, t.digest)
}

// isFollowed reports whether the call's connection seems to be open.
func (c earlierCall) isFollowed() bool { return c.state == open && c.isPresent }

func (c earlierCall) isUnsettled() bool { return !c.status.Ended() || c.isInInbox }

func (c earlierCall) isRecent() bool {
	since := db.Now().Add(-joinWindow)
	return c.seenAt.After(since) || c.outcome.UpdatedAt.After(since)
}

func (c earlierCall) canBeJoined() bool {
	switch c.state {
	case held:
		return true
	case unsure:
		return false
	default:
		return !c.isFollowed() && (c.isUnsettled() || c.isRecent())
	}
}

func (c earlierCall) passesKeyOn() bool { return c.state == unsure && c.isRecent() }

// join takes up the run of the call that this one repeats, and reports whether there is one.
// If there is none, it may set unsureRunID.
func (t *ticket) join(ctx context.Context) (bool, error) {
	first, err := t.earlierCalls(t.runs.DB.Read(ctx))
	if err != nil {
		return false, err
	}
	mayClose := func(c earlierCall) bool {
		return c.isFollowed() && slices.ContainsFunc(first, func(f earlierCall) bool { return f.runID == c.runID })
	}
	earlier := first
	for pause, waited := time.Millisecond/2, time.Duration(0); ; pause, waited = 2*pause, waited+pause {
		if slices.ContainsFunc(earlier, earlierCall.canBeJoined) {
			return t.takeOver(ctx)
		}
		if waited >= closeGrace || !slices.ContainsFunc(earlier, mayClose) {
			if i := slices.IndexFunc(earlier, earlierCall.passesKeyOn); i >= 0 {
				t.unsureRunID = earlier[i].runID
			}
			return false, nil
		}
		time.Sleep(min(pause, closeGrace-waited))
		if earlier, err = t.earlierCalls(t.runs.DB.Read(ctx)); err != nil {
			return false, err
		}
	}
}

// takeOver is the write of join, so that two repeats do not both join one lost call.
func (t *ticket) takeOver(ctx context.Context) (joined bool, err error) {
	err = t.runs.DB.Write(context.WithoutCancel(ctx), t.lock(), func(tx *db.Tx) error {
		earlier, err := t.earlierCalls(tx.Reader)
		i := slices.IndexFunc(earlier, earlierCall.canBeJoined)
		if err != nil || i < 0 {
			return err
		}
		joined, t.runID, t.state = true, earlier[i].runID, held
		if earlier[i].state == held {
			return nil
		}
		t.state = open
		return t.storing(open)(tx)
	})
	return joined, err
}

// hold notes that the call needs a person.
func (t *ticket) hold(ctx context.Context) error {
	if t.state == held {
		return nil
	}
	t.state = held
	return t.write(ctx, t.storing(held))
}

// beginDelivery comes before an outcome is sent. The client may make the same call as soon as
// it has read that, and must then no longer join this one.
func (t *ticket) beginDelivery(ctx context.Context) error {
	if t.state != held {
		return nil
	}
	t.state = open
	return t.write(ctx, t.moving(held, open))
}

// lose notes that the connection ends without the outcome. A held call stays so.
func (t *ticket) lose(ctx context.Context) error {
	if !t.isStored() {
		return nil
	}
	return t.writeLast(ctx, t.moving(open, lost))
}

// end makes the next equal call a new one. made is the call as its run has left it.
func (t *ticket) end(ctx context.Context, made *loop.Call) error {
	switch {
	case !t.isStored():
		return nil
	case made.KeyForRepeat() != "":
		return t.writeLast(ctx, t.storing(unsure))
	default:
		return t.writeLast(ctx, deleting(t.runID))
	}
}

// restore undoes end, for a client that turns out to have given up just before the outcome came.
func (t *ticket) restore(ctx context.Context) error { return t.writeLast(ctx, t.storing(lost)) }

func (t *ticket) storing(state delivery) func(*db.Tx) error {
	return func(tx *db.Tx) error {
		_, err := tx.Exec(`
			INSERT INTO undelivered_calls (run_id, digest, state, process, seen_at) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (run_id) DO UPDATE SET state = excluded.state, process = excluded.process, seen_at = excluded.seen_at`,
			t.runID, t.digest, state, t.runs.Cluster.ID(), db.Time(new(db.Now())))
		return err
	}
}

func deleting(runID string) func(*db.Tx) error {
	return func(tx *db.Tx) error {
		_, err := tx.Exec(`DELETE FROM undelivered_calls WHERE run_id = $1`, runID)
		return err
	}
}

// moving changes nothing if another request has meanwhile given the row another state.
func (t *ticket) moving(from, to delivery) func(*db.Tx) error {
	return func(tx *db.Tx) error {
		_, err := tx.Exec(`UPDATE undelivered_calls SET state = $3, process = $4, seen_at = $5 WHERE run_id = $1 AND state = $2`,
			t.runID, from, to, t.runs.Cluster.ID(), db.Time(new(db.Now())))
		return err
	}
}

func (t *ticket) write(ctx context.Context, change func(*db.Tx) error) error {
	return t.runs.DB.WriteStep(context.WithoutCancel(ctx), t.lock(), change)
}

// writeLast is write for a request that is over. While the database is out, it goes on trying
// in the background: a row that was left open would look like a call in flight, whose repeat is sent.
func (t *ticket) writeLast(ctx context.Context, change func(*db.Tx) error) error {
	err := t.write(ctx, change)
	if !db.Unavailable(err) {
		return err
	}
	go func() {
		for !t.runs.Draining() && db.Unavailable(t.write(ctx, change)) {
			time.Sleep(outagePause)
		}
	}()
	return nil
}
