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

// patience is how long a run waits for a place before it takes a parked run's.
const patience = time.Second

var (
	errClosed   = errors.New("the process is stopping")
	errReleased = errors.New("the run has ended")
)

// A Manager keeps the interpreters of one process, at most one for each run. It
// is safe for concurrent use.
type Manager struct {
	places *pool.Pool
	idle   time.Duration
	ending sync.WaitGroup // counts the sessions that still have their place

	mu       sync.Mutex
	sessions map[string]*session // by run ID; nil once closed
}

// A session is a run's place among the interpreters.
type session struct {
	run  Run
	life context.Context
	end  func() // ends life and the interpreter, and gives up the place

	// Under the Manager's lock.
	holders  int
	parked   bool
	lastUsed time.Time
	expiry   *time.Timer

	turn        sync.Mutex // held during a call, and guards the rest
	interpreter Interpreter
	lastCall    string
	restarted   bool // and the model has not been told yet
}

// NewManager returns a Manager that has up to maxInterpreters at once, and
// closes one that has had no call for the idle time.
func NewManager(maxInterpreters int, idle time.Duration) *Manager {
	return &Manager{places: pool.New(maxInterpreters, 0), idle: idle, sessions: map[string]*session{}}
}

// Park says that a run has lost its worker but may go on. Its interpreter stays
// for the idle time, unless another run needs the place.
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
	m.ending.Wait()
}

// hold returns the run's session, for which it may have to wait. The session
// does not expire before letGo.
func (m *Manager) hold(ctx context.Context, run Run) (*session, error) {
	if s, err := m.join(run, nil); s != nil || err != nil {
		return s, err
	}
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	go m.makeRoom(waiting, run.Priority)
	vacate, err := pool.Acquire(ctx, run.Priority, m.places)
	if err != nil {
		return nil, err
	}
	return m.join(run, vacate)
}

// join adds a holder to the run's session. If there is none, it makes one in the
// place that vacate gives up, or returns nil if vacate is nil.
func (m *Manager) join(run Run, vacate func()) (*session, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s, closed := m.sessions[run.ID], m.sessions == nil
	switch {
	case vacate == nil:
	case s != nil || closed:
		vacate()
	default:
		s = m.newSession(run, vacate)
		m.sessions[run.ID] = s
	}
	if closed {
		return nil, errClosed
	}
	if s != nil {
		s.holders++
		s.parked = false
	}
	return s, nil
}

func (m *Manager) newSession(run Run, vacate func()) *session {
	life, cancel := context.WithCancel(context.Background())
	s := &session{run: run, life: life}
	m.ending.Add(1)
	s.end = func() {
		defer m.ending.Done()
		cancel()
		s.turn.Lock()
		defer s.turn.Unlock()
		s.stop()
		vacate()
	}
	s.expiry = time.AfterFunc(m.idle, func() {
		m.remove(func() *session {
			if m.sessions[run.ID] != s || s.holders > 0 || time.Since(s.lastUsed) < m.idle {
				return nil
			}
			return s
		})
	})
	return s
}

func (m *Manager) letGo(s *session) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s.holders--
	s.lastUsed = time.Now()
	if m.sessions[s.run.ID] == s {
		s.expiry.Reset(m.idle)
	}
}

// makeRoom ends parked sessions, the longest unused first, until ctx ends. A
// batch takes none from a person.
func (m *Manager) makeRoom(ctx context.Context, priority pool.Priority) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(patience):
		}
		m.remove(func() (oldest *session) {
			for _, s := range m.sessions {
				yields := s.parked && s.holders == 0 && (priority == pool.Interactive || s.run.Priority == pool.Batch)
				if yields && (oldest == nil || s.lastUsed.Before(oldest.lastUsed)) {
					oldest = s
				}
			}
			return oldest
		})
	}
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

// stop closes the interpreter, if there is one. The caller has the turn.
func (s *session) stop() {
	if s.interpreter == nil {
		return
	}
	if err := s.interpreter.Close(); err != nil {
		slog.Warn("an interpreter was not closed cleanly", "run", s.run.ID, "error", err)
	}
	s.interpreter = nil
}
