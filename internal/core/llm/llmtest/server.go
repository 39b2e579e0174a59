package llmtest

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// A Server is a running fake.
type Server struct {
	URL string // the base URL, as a provider of its kind takes it

	api    api
	script Script
	ending <-chan struct{}

	mu       sync.Mutex
	requests []Request
	sent     []string // every body, since a signature is good only where it was made
}

// An api is one provider's side of the wire.
type api interface {
	routes() routes
	catalog(models []string, query url.Values) object // in the smallest pages that the API may send

	// parse fills in req from its Body and r, or says why the API refuses it.
	// issued reports whether this server once sent the given text.
	parse(req *Request, r *http.Request, issued func(string) bool) error

	whole(Turn) object
	stream(Turn) []string // the last event is the one that completes the turn
	problem(status int, message string) object
}

type routes struct {
	base     string // the path of the base URL
	generate string // patterns for http.ServeMux
	models   string
}

// Start runs a fake until the test ends.
func Start(t testing.TB, kind Kind, script Script) *Server {
	t.Helper()
	s := &Server{script: script, ending: t.Context().Done()}
	switch kind {
	case OpenAI:
		s.api = responsesAPI{}
	case OpenAIChat:
		s.api = chatAPI{}
	case Anthropic:
		s.api = anthropicAPI{}
	case Gemini:
		s.api = geminiAPI{}
	default:
		t.Fatalf("llmtest: there is no fake of kind %q", kind)
	}
	routes := s.api.routes()
	mux := http.NewServeMux()
	mux.HandleFunc(routes.generate, s.serve)
	mux.HandleFunc(routes.models, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, encode(s.api.catalog(Models(), r.URL.Query())))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL + routes.base
	return s
}

// Requests returns the requests accepted so far, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	req, err := s.accept(r)
	if err != nil {
		s.answer(w, r, Turn{Status: http.StatusBadRequest, Error: err.Error()}, false)
		return
	}
	s.answer(w, r, s.script(req), req.Stream)
}

func (s *Server) accept(r *http.Request) (Request, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return Request{}, err
	}
	bearer := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	req := Request{
		APIKey: cmp.Or(bearer, r.Header.Get("X-Api-Key"), r.Header.Get("X-Goog-Api-Key")),
		Header: r.Header,
		Body:   string(body),
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.api.parse(&req, r, s.issued); err != nil {
		return Request{}, err
	}
	req.ToolChoice = cmp.Or(req.ToolChoice, "auto")
	s.requests = append(s.requests, req)
	return req, nil
}

func (s *Server) issued(text string) bool {
	return text != "" && slices.ContainsFunc(s.sent, func(body string) bool { return strings.Contains(body, text) })
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request, turn Turn, stream bool) {
	pieces := s.render(turn, stream)
	s.mu.Lock()
	s.sent = append(s.sent, strings.Join(pieces, ""))
	s.mu.Unlock()

	w.Header().Set("Content-Type", "application/json")
	if stream && turn.Status == 0 {
		w.Header().Set("Content-Type", "text/event-stream")
	}
	if turn.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.FormatFloat(turn.RetryAfter.Seconds(), 'f', -1, 64))
	}
	w.WriteHeader(cmp.Or(turn.Status, http.StatusOK))
	if turn.Broken || turn.Hang {
		pieces = pieces[:len(pieces)-1]
	}
	for _, piece := range pieces {
		fmt.Fprint(w, piece)
		w.(http.Flusher).Flush()
	}
	if turn.Hang {
		select {
		case <-r.Context().Done():
		case <-s.ending:
		}
	}
	if turn.Broken || turn.Hang {
		panic(http.ErrAbortHandler)
	}
}

// render returns the body in pieces, of which a broken reply lacks the last.
func (s *Server) render(turn Turn, stream bool) []string {
	turn.Calls = slices.Clone(turn.Calls)
	for i := range turn.Calls {
		turn.Calls[i].ID = cmp.Or(turn.Calls[i].ID, rand.Text()[:9])
	}
	switch {
	case turn.Raw != "":
		return halves(turn.Raw)
	case turn.Status != 0:
		return halves(encode(s.api.problem(turn.Status, cmp.Or(turn.Error, http.StatusText(turn.Status)))))
	case stream:
		return s.api.stream(turn)
	default:
		return halves(encode(s.api.whole(turn)))
	}
}
