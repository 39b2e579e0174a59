package apptest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// A Backend is a server for tools. It answers with the method, URL and body of
// each request, followed by its Authorization header, and holds requests to
// paths that start with /held until Release.
type Backend struct {
	URL  string
	Held chan string // gets the path of each request as it is held

	release chan struct{}
	mu      sync.Mutex
	headers map[string][]http.Header
}

// StartBackend runs a Backend until the test ends.
func StartBackend(tb testing.TB) *Backend {
	b := &Backend{Held: make(chan string, 256), release: make(chan struct{}), headers: map[string][]http.Header{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		b.mu.Lock()
		b.headers[r.URL.Path] = append(b.headers[r.URL.Path], r.Header)
		b.mu.Unlock()
		if strings.HasPrefix(r.URL.Path, "/held") {
			b.Held <- r.URL.Path
			select {
			case <-b.release:
			case <-r.Context().Done():
			case <-tb.Context().Done():
			}
		}
		fmt.Fprint(w, strings.Join(strings.Fields(fmt.Sprintln(r.Method, r.URL, string(body), r.Header.Get("Authorization"))), " "))
	}))
	tb.Cleanup(server.Close)
	b.URL = server.URL
	return b
}

// Release lets the held requests, and all later ones, through.
func (b *Backend) Release() { close(b.release) }

// Requests returns the headers of each request that a path has had.
func (b *Backend) Requests(path string) []http.Header {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.headers[path]
}
