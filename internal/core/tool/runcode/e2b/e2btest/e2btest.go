//go:build linux

// Package e2btest is a strict fake of E2B on loopback, written from its published
// sources. A request that E2B would refuse, or that would leave a sandbox open to
// the internet, fails the test. Cells run in a real Python, unconfined.
package e2btest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/e2b"
)

// APIKey is the one key that a Server takes.
const APIKey = "e2b_made_up_key_0123456789"

// Domain is where a Server says that its sandboxes are.
const Domain = "sandboxes.invalid"

// A Server plays both of E2B's hosts: its API, and the sandboxes' own.
type Server struct {
	APIURL     string
	SandboxURL string

	tb     testing.TB
	python string

	mu       sync.Mutex
	machines map[string]*machine
	faults   map[string][]http.HandlerFunc
}

// Start returns a Server whose kernels run in that Python. When the test ends,
// every sandbox must have been deleted or have expired.
func Start(tb testing.TB, python string) *Server {
	s := &Server{tb: tb, python: python, machines: map[string]*machine{}, faults: map[string][]http.HandlerFunc{}}
	s.APIURL = s.serve(map[string]http.HandlerFunc{
		"POST /v2/sandboxes":           s.requireKey(s.create),
		"POST /sandboxes":              s.requireKey(s.create),
		"POST /sandboxes/{id}/timeout": s.requireKey(s.renew),
		"DELETE /sandboxes/{id}":       s.requireKey(s.delete),
	})
	s.SandboxURL = s.serve(map[string]http.HandlerFunc{"POST /execute": s.execute})
	tb.Cleanup(func() {
		if n := s.Live(); n > 0 {
			tb.Errorf("%d sandboxes were never deleted", n)
		}
		s.ExpireAll()
	})
	return s
}

// Options returns what opens a sandbox at the Server.
func (s *Server) Options(limits runcode.Limits) e2b.Options {
	return e2b.Options{APIKey: APIKey, Client: &http.Client{}, Limits: limits, APIURL: s.APIURL, SandboxURL: s.SandboxURL}
}

// Fault has the handlers take the next requests to a route, such as "POST /execute".
func (s *Server) Fault(route string, handlers ...http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults[route] = append(s.faults[route], handlers...)
}

// Status returns a handler that answers with an error in E2B's form.
func Status(code int, message string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		reply(w, code, map[string]any{"code": code, "message": message})
	}
}

func (s *Server) serve(routes map[string]http.HandlerFunc) string {
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { s.reject(w, r, "there is no such route") })
	for route, handler := range routes {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) { s.nextHandler(route, handler)(w, r) })
	}
	server := httptest.NewServer(mux)
	s.tb.Cleanup(server.Close)
	return server.URL
}

// nextHandler returns the route's next queued fault, or else its usual handler.
func (s *Server) nextHandler(route string, usual http.HandlerFunc) http.HandlerFunc {
	s.mu.Lock()
	defer s.mu.Unlock()
	faults := s.faults[route]
	if len(faults) == 0 {
		return usual
	}
	s.faults[route] = faults[1:]
	return faults[0]
}

func (s *Server) requireKey(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if key := r.Header.Get("X-API-Key"); key != APIKey {
			Status(http.StatusUnauthorized, "Invalid API key: "+key)(w, r)
			return
		}
		next(w, r)
	}
}

// decode reads a body that has no members but those of v.
func (s *Server) decode(w http.ResponseWriter, r *http.Request, v any) bool {
	if !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
		s.reject(w, r, "the body is not declared as JSON")
		return false
	}
	err := json.UnmarshalRead(r.Body, v, json.RejectUnknownMembers(true))
	if err != nil && r.Context().Err() == nil {
		s.reject(w, r, "%v", err)
	}
	return err == nil
}

// reject fails the test over a request, and answers it with 400.
func (s *Server) reject(w http.ResponseWriter, r *http.Request, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	s.tb.Errorf("%s %s: %s", r.Method, r.URL.Path, message)
	Status(http.StatusBadRequest, message)(w, r)
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, body) // the client may have left
}
