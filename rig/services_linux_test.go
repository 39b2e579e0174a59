package rig

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"time"
)

// A failure is what goes wrong with a request.
type failure string

const (
	none            failure = ""
	tooManyRequests failure = "429"
	serverError     failure = "5xx"
	droppedAtOnce   failure = "dropped before any work"
	droppedInReply  failure = "dropped in mid-reply"
)

// takesEffect reports whether the request has its effect all the same.
func (m failure) takesEffect() bool { return m == none || m == droppedInReply }

// services are the model and the backend, and what can go wrong on the way to them.
type services struct {
	*httptest.Server
	rig  *rig
	seed uint64

	mu       sync.Mutex
	failures map[kind][]failure // for the next requests
	traps    []*trap
}

// A trap keeps the replies to some requests back. No failure is injected into them.
type trap struct {
	catches func(*request) bool
	opened  context.Context
	open    context.CancelFunc
	caught  []*request // under the services' lock
}

type senderKey struct{}

func (r *rig) startServices(seed uint64) *services {
	s := &services{rig: r, seed: seed, failures: map[kind][]failure{}}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /model/chat/completions", s.model)
	routes.HandleFunc("/backend", s.backend)
	s.Server = httptest.NewUnstartedServer(routes)
	s.Config.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(ctx, senderKey{}, sync.OnceValue(func() *process { return r.senderOf(conn) }))
	}
	s.Start()
	return s
}

func (s *services) injectFailures(k kind, failures ...failure) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures[k] = append(s.failures[k], failures...)
}

func (s *services) setTrap(catches func(*request) bool) *trap {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := &trap{catches: catches}
	t.opened, t.open = context.WithCancel(s.rig.ctx)
	s.traps = append(s.traps, t)
	return t
}

func (s *services) caught(t *trap) []*request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return t.caught
}

// admit enters a request in the ledger, with the failure that it is to meet. It returns the trap that has caught it, if any.
func (s *services) admit(req *request) *trap {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.rig.ledger.receive(req)
	s.traps = slices.DeleteFunc(s.traps, func(t *trap) bool { return t.opened.Err() != nil })
	for _, t := range s.traps {
		if req.sender != nil && t.catches(req) {
			t.caught = append(t.caught, req)
			return t
		}
	}
	if next := s.failures[req.kind()]; len(next) > 0 {
		req.failure = next[0]
		s.failures[req.kind()] = next[1:]
		s.rig.ledger.count(req.failure.at(req.kind()))
	}
	return nil
}

func (m failure) at(k kind) string { return fmt.Sprintf("requests for a %s: %s", k, m) }

// serve answers a request for a step with the body that render makes of its reply.
func (s *services) serve(w http.ResponseWriter, hr *http.Request, asked step, render func(reply string) string) {
	sender := hr.Context().Value(senderKey{}).(func() *process)()
	req := &request{step: asked, sender: sender, at: time.Now()}
	if asked.kind() != turn {
		req.callID = hr.Header.Get("Idempotency-Key")
	}
	roll := crc32.ChecksumIEEE(fmt.Append(nil, s.seed, asked))
	if t := s.admit(req); t != nil {
		<-t.opened.Done()
	} else {
		pause(hr.Context(), time.Duration(roll%60)*time.Millisecond)
	}
	s.rig.ledger.answered(req)

	body := render(req.reply)
	switch req.failure {
	case none:
		_, _ = io.WriteString(w, body)
	case tooManyRequests:
		w.Header().Set("Retry-After", "1")
		http.Error(w, "too many requests", http.StatusTooManyRequests)
	case serverError:
		http.Error(w, "out of order", []int{500, 502, 503, 504}[roll%4])
	case droppedInReply:
		if asked.kind() != turn { // a model's reply is a stream, and has no length
			w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		}
		_, _ = io.WriteString(w, body[:len(body)/2])
		_ = http.NewResponseController(w).Flush()
		fallthrough
	case droppedAtOnce:
		panic(http.ErrAbortHandler)
	}
}
