package endpoint_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
)

func TestMain(m *testing.M) {
	local.Main()
	os.Exit(m.Run())
}

type middleware = func(http.Handler) http.Handler

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// A kind starts a server of the tool getOrder behind middleware, and returns the
// members of an endpoint for it.
type kind func(*testing.T, middleware) string

// forEachKind runs a test of what must not differ between MCP and OpenAPI.
func forEachKind(t *testing.T, test func(*testing.T, *Install, kind)) {
	t.Parallel()
	for name, start := range map[string]kind{
		"mcp": func(t *testing.T, m middleware) string {
			server := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "getOrder", ReadOnly: true}}, Middleware: m})
			return fmt.Sprintf(`"kind": "mcp", "url": %q`, server.URL)
		},
		"http": func(t *testing.T, m middleware) string {
			url := serve(t, m(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"id":7}`) })))
			return fmt.Sprintf(`"kind": "http", "spec": %q`, Spec(url))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, Start(t), start)
		})
	}
}

// A tap keeps the latest request that passes through it.
type tap struct {
	mu   sync.Mutex
	last *http.Request
}

func (p *tap) around(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodDelete { // which ends an earlier session, at any time
			p.mu.Lock()
			p.last = r.Clone(r.Context())
			p.mu.Unlock()
		}
		next.ServeHTTP(w, r)
	})
}

// value returns a header of the request or, after a ?, a parameter of its query.
func (p *tap) value(name string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if parameter, ok := strings.CutPrefix(name, "?"); ok {
		return p.last.URL.Query().Get(parameter)
	}
	return p.last.Header.Get(name)
}

func (p *tap) saw(t *testing.T, name, want string) {
	t.Helper()
	if got := p.value(name); got != want {
		t.Errorf("the server got %s %q, want %q", name, got, want)
	}
}
