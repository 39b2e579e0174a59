package run

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// The states of a served request that has no key, in the table served_requests.
const (
	requestOpen      = "open"      // a process has its connection, or had it when it died
	requestClosed    = "closed"    // the connection has closed unanswered
	requestCancelled = "cancelled" // the same, and the run was cancelled for that
	requestAnswered  = "answered"
)

// A Caller is the connection of a served request that has no key. Whether it has closed
// unanswered decides if an equal request is a repeat. Its owner calls Leave once.
type Caller struct {
	RunID string

	service    *Service
	digest     string          // of the request and who sent it
	connection context.Context // done once it has closed
	answered   atomic.Bool
}

// Answering is called just before the end of a reply is sent. A client that has read it
// may close its connection and ask the same again, sooner than Leave can be stored.
func (c *Caller) Answering() { c.answered.Store(c.connection.Err() == nil) }

func (c *Caller) hasHungUp() bool { return c.connection.Err() != nil && !c.answered.Load() }

// Leave records how the request has ended. delivered is false if its reply could not be sent.
func (c *Caller) Leave(ctx context.Context, delivered bool) error {
	s, state := c.service, requestClosed
	if delivered && c.answered.Load() {
		state = requestAnswered
	}
	err := s.DB.WriteShared(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		if state == requestClosed && s.callers.hasOtherThan(c) {
			return nil
		}
		_, err := tx.Exec(`UPDATE served_requests SET state = $2, seen_at = $3 WHERE run_id = $1 AND state = $4 AND process = $5`,
			c.RunID, state, db.Time(new(db.Now())), requestOpen, s.Cluster.ID())
		return err
	})
	if err != nil { // then only memory can tell a repeat
		time.AfterFunc(joinWindow, func() { s.callers.remove(c) })
		return err
	}
	s.callers.remove(c)
	return nil
}

// callers are those of this process, by their digests. They know of a closed connection
// at once, where the table follows by a write.
type callers struct {
	mu       sync.Mutex
	byDigest map[string][]*Caller
}

func (cs *callers) add(c *Caller) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.byDigest == nil {
		cs.byDigest = map[string][]*Caller{}
	}
	cs.byDigest[c.digest] = append(cs.byDigest[c.digest], c)
}

// takeOver adds c in place of those that have hung up on its run.
func (cs *callers) takeOver(c *Caller) {
	cs.removeIf(c.digest, func(other *Caller) bool { return other.RunID == c.RunID && other.hasHungUp() })
	cs.add(c)
}

func (cs *callers) remove(c *Caller) {
	cs.removeIf(c.digest, func(other *Caller) bool { return other == c })
}

func (cs *callers) removeIf(digest string, unwanted func(*Caller) bool) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if left := slices.DeleteFunc(cs.byDigest[digest], unwanted); len(left) > 0 {
		cs.byDigest[digest] = left
	} else {
		delete(cs.byDigest, digest)
	}
}

// hasOtherThan reports whether another caller follows c's run.
func (cs *callers) hasOtherThan(c *Caller) bool {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return slices.ContainsFunc(cs.byDigest[c.digest], func(other *Caller) bool {
		return other != c && other.RunID == c.RunID && !other.hasHungUp()
	})
}

// hungUp returns a caller with the digest that has hung up on a run that no other
// follows, or nil.
func (cs *callers) hungUp(digest string) *Caller {
	cs.mu.Lock()
	candidates := slices.Clone(cs.byDigest[digest])
	cs.mu.Unlock()
	for _, c := range candidates {
		if c.hasHungUp() && !cs.hasOtherThan(c) {
			return c
		}
	}
	return nil
}
