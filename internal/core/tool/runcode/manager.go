package runcode

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
)

// Defaults for NewManager, as the manual states them.
const (
	DefaultMaxInterpreters = 16
	DefaultIdle            = 15 * time.Minute
)

// evictionDelay is how long a run waits for a free slot before it takes a parked run's.
const evictionDelay = time.Second

var (
	errClosed   = errors.New("the process is stopping")
	errReleased = errors.New("the run has ended")
)

// A Manager keeps the interpreters of one process, at most one for each run. It
// is safe for concurrent use.
type Manager struct {
	slots *pool.Pool // one for each interpreter that may exist
	idle  time.Duration
	live  sync.WaitGroup // counts the sessions that still have their slot

	mu       sync.Mutex
	sessions map[string]*session // by run ID; nil once closed
}

// A session is one run's slot, and the interpreter in it. It outlives an interpreter that
// crashes or is stopped, so the run's next call can start another without waiting.
type session struct {
	run Run
	ctx context.Context // cancelled when the session ends, which stops a call in flight
	end func()          // cancels ctx, closes the interpreter and frees the slot; called once

	// The Manager's lock guards these.
	holders  int // calls of acquire that have not been undone
	parked   bool
	lastUsed time.Time
	expiry   *time.Timer

	callMu      sync.Mutex  // held during a call, and guards the fields below
	interpreter Interpreter // nil until a call needs one
	lastCall    string      // the ID of the last call that came here
	lastRun     string      // the ID of the last call whose code the interpreter has run
	restarted   bool        // the run's state was lost, and the model has not been told yet
	folder      folder      // what is known of the interpreter's files
}

// NewManager returns a Manager that has up to maxInterpreters at once, and
// closes one that has had no call for the idle time.
func NewManager(maxInterpreters int, idle time.Duration) *Manager {
	return &Manager{slots: pool.New(maxInterpreters, 0), idle: idle, sessions: map[string]*session{}}
}

// Park says that a run has lost its worker but may go on. Its interpreter stays
// for the idle time, unless another run needs the slot.
func (m *Manager) Park(runID string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s := m.sessions[runID]; s != nil {
		s.parked = true
	}
}

// Release ends a run's interpreter, if it has one, and returns once it is gone.
func (m *Manager) Release(runID string) {
	m.remove(func() *session { return m.sessions[runID] })
}

// Close ends every interpreter, and refuses to start more.
func (m *Manager) Close() {
	m.mu.Lock()
	for _, s := range m.sessions {
		s.expiry.Stop()
		go s.end()
	}
	m.sessions = nil
	m.mu.Unlock()
	m.live.Wait()
}

// acquire returns the run's session, and waits for a slot if the run has none. The session
// neither expires nor is evicted before the caller passes it to unhold.
func (m *Manager) acquire(ctx context.Context, run Run) (*session, error) {
	s, err := m.join(run)
	if err != nil {
		return nil, err
	}
	if s != nil {
		return s, nil
	}
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	go m.evictParked(waiting, run.Priority)
	freeSlot, err := pool.Acquire(ctx, run.Priority, m.slots)
	if err != nil {
		return nil, err
	}
	return m.create(run, freeSlot)
}

// join adds a holder to the run's session. It returns nil if the run has none.
func (m *Manager) join(run Run) (*session, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.sessions == nil {
		return nil, errClosed
	}
	s := m.sessions[run.ID]
	if s != nil {
		s.addHolder()
	}
	return s, nil
}

// create makes the run's session in a slot that the caller has acquired, and holds it. If the
// run got a session during the wait, create frees the slot and holds that one.
func (m *Manager) create(run Run, freeSlot func()) (*session, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.sessions == nil {
		freeSlot()
		return nil, errClosed
	}
	s := m.sessions[run.ID]
	if s != nil {
		freeSlot()
	} else {
		s = m.newSession(run, freeSlot)
		m.sessions[run.ID] = s
	}
	s.addHolder()
	return s, nil
}

// addHolder marks the session as in use. The caller has the Manager's lock.
func (s *session) addHolder() {
	s.holders++
	s.parked = false
}

// newSession returns a session that ends by itself once it has been unused for the idle time.
func (m *Manager) newSession(run Run, freeSlot func()) *session {
	ctx, cancel := context.WithCancel(context.Background())
	s := &session{run: run, ctx: ctx}
	m.live.Add(1)
	s.end = func() {
		defer m.live.Done()
		cancel()
		s.callMu.Lock()
		defer s.callMu.Unlock()
		s.closeInterpreter()
		freeSlot()
	}
	s.expiry = time.AfterFunc(m.idle, func() {
		m.remove(func() *session {
			if m.sessions[run.ID] != s {
				return nil // it has ended already
			}
			if s.holders > 0 || time.Since(s.lastUsed) < m.idle {
				return nil // it was used meanwhile, and unhold restarts the timer
			}
			return s
		})
	})
	return s
}

// unhold undoes one acquire, and starts the session's idle time again.
func (m *Manager) unhold(s *session) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s.holders--
	s.lastUsed = time.Now()
	if m.sessions[s.run.ID] == s {
		s.expiry.Reset(m.idle)
	}
}

// evictParked ends one parked session after each evictionDelay, the longest unused first,
// until ctx ends. It runs while a run of that priority waits for a slot.
func (m *Manager) evictParked(ctx context.Context, priority pool.Priority) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(evictionDelay):
		}
		m.remove(func() (oldest *session) {
			for _, s := range m.sessions {
				if !s.canBeEvictedFor(priority) {
					continue
				}
				if oldest == nil || s.lastUsed.Before(oldest.lastUsed) {
					oldest = s
				}
			}
			return oldest
		})
	}
}

// canBeEvictedFor reports whether a waiting run of that priority may take the session's slot.
// A batch never takes one from a person. The caller has the Manager's lock.
func (s *session) canBeEvictedFor(priority pool.Priority) bool {
	if !s.parked || s.holders > 0 {
		return false
	}
	return priority == pool.Interactive || s.run.Priority == pool.Batch
}

// remove ends the session, if any, that choose picks under the lock.
func (m *Manager) remove(choose func() *session) {
	m.mu.Lock()
	s := choose()
	if s != nil {
		s.expiry.Stop()
		delete(m.sessions, s.run.ID)
	}
	m.mu.Unlock()
	if s != nil {
		s.end()
	}
}

// closeInterpreter closes the interpreter, if there is one. The caller holds callMu.
func (s *session) closeInterpreter() {
	if s.interpreter == nil {
		return
	}
	if err := s.interpreter.Close(); err != nil {
		slog.Warn("an interpreter was not closed cleanly", "run", s.run.ID, "error", err)
	}
	s.interpreter = nil
}
