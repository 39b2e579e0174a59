package served

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A requestState is how far a request without a key has come. It is stored in served_requests.
type requestState string

const (
	requestOpen      requestState = "open"      // a process has its connection, or had it when it died
	requestClosed    requestState = "closed"    // the connection has closed unanswered
	requestCancelled requestState = "cancelled" // the same, and the run was cancelled for that
	requestAnswered  requestState = "answered"
)

// A Connection is that of a request without a key. Whether it has closed unanswered decides
// if an equal request is a repeat. Whoever has got one must call Finish once.
type Connection struct {
	RunID string

	service  *Service
	digest   string          // of the request and who sent it
	ctx      context.Context // done once the connection has closed
	answered atomic.Bool
}

// lock is for the stored states of all equal requests, so that no two join the same lost one.
func (c *Connection) lock() db.Lock { return db.KeyLock("served request", c.digest) }

// MarkAnswered is called just before the end of a reply is sent. A client that has read it
// may close its connection and ask the same again, sooner than Finish can be stored.
func (c *Connection) MarkAnswered() { c.answered.Store(c.ctx.Err() == nil) }

// isLost reports whether the connection has closed unanswered.
func (c *Connection) isLost() bool { return c.ctx.Err() != nil && !c.answered.Load() }

// Finish records how the request has ended. delivered is false if its reply could not be
// sent. After an error, only this process can tell a repeat of the request.
func (c *Connection) Finish(ctx context.Context, delivered bool) error {
	s := c.service
	state := requestClosed
	if delivered && c.answered.Load() {
		state = requestAnswered
	}
	err := s.Runs.DB.WriteStep(context.WithoutCancel(ctx), c.lock(), func(tx *db.Tx) error {
		if state == requestClosed && s.connections.hasOtherThan(c) {
			return nil
		}
		_, err := tx.Exec(`UPDATE served_requests SET state = $2, seen_at = $3 WHERE run_id = $1 AND state = $4 AND process = $5`,
			c.RunID, state, db.Time(new(db.Now())), requestOpen, s.Runs.Cluster.ID())
		return err
	})
	if err != nil {
		time.AfterFunc(joinWindow, func() { s.connections.remove(c) })
		return err
	}
	s.connections.remove(c)
	return nil
}

// connections are those of this process. They show a closed connection at once, where the
// table follows only after a write. The zero value is ready for use.
type connections struct {
	mu       sync.Mutex
	byDigest map[string][]*Connection
}

func (cs *connections) add(c *Connection) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.byDigest == nil {
		cs.byDigest = map[string][]*Connection{}
	}
	cs.byDigest[c.digest] = append(cs.byDigest[c.digest], c)
}

// takeOver adds c in place of the lost connections of its run.
func (cs *connections) takeOver(c *Connection) {
	cs.removeIf(c.digest, func(other *Connection) bool { return other.RunID == c.RunID && other.isLost() })
	cs.add(c)
}

func (cs *connections) remove(c *Connection) {
	cs.removeIf(c.digest, func(other *Connection) bool { return other == c })
}

func (cs *connections) removeIf(digest string, unwanted func(*Connection) bool) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if left := slices.DeleteFunc(cs.byDigest[digest], unwanted); len(left) > 0 {
		cs.byDigest[digest] = left
	} else {
		delete(cs.byDigest, digest)
	}
}

// hasOtherThan reports whether another connection, which is not lost, follows c's run.
func (cs *connections) hasOtherThan(c *Connection) bool {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return slices.ContainsFunc(cs.byDigest[c.digest], func(other *Connection) bool {
		return other != c && other.RunID == c.RunID && !other.isLost()
	})
}

// findLost returns a lost connection with the digest whose run no other follows, or nil.
func (cs *connections) findLost(digest string) *Connection {
	cs.mu.Lock()
	candidates := slices.Clone(cs.byDigest[digest])
	cs.mu.Unlock()
	for _, c := range candidates {
		if c.isLost() && !cs.hasOtherThan(c) {
			return c
		}
	}
	return nil
}
