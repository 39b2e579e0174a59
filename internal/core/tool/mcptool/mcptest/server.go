// Package mcptest runs MCP servers on loopback, for tests. The protocol is the
// official SDK's.
package mcptest

import (
	"cmp"
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Stateless is the revision that has no sessions.
const Stateless = "2026-07-28"

// A Transport is a way to speak MCP over HTTP.
type Transport int

// The transports.
const (
	Streamable     Transport = iota // replies are event streams
	StreamableJSON                  // replies are plain JSON
	LegacySSE
)

// Options describe a server. The zero value is a streamable one with no tools.
type Options struct {
	Tools     []Tool
	Transport Transport
	Revision  string // the only one spoken; 2025-11-25 if empty
	PageSize  int    // of the list of tools; 1,000 if zero
	// Middleware sees every request, whatever its path.
	Middleware func(http.Handler) http.Handler
}

// A Server is a running MCP server. It is safe for concurrent use.
type Server struct {
	URL string

	mu         sync.Mutex
	options    Options
	sdk        *mcp.Server
	handler    http.Handler
	calls      []*mcp.CallToolParamsRaw
	handshakes int
}

// Start returns a server that stops when the test ends.
func Start(tb testing.TB, options Options) *Server {
	options.Revision = cmp.Or(options.Revision, "2025-11-25")
	s := &Server{options: options}
	s.boot()

	var handler http.Handler = http.HandlerFunc(s.serve)
	if options.Middleware != nil {
		handler = options.Middleware(handler)
	}
	listener := httptest.NewServer(handler)
	tb.Cleanup(func() {
		listener.Config.Close() // first, as Close would wait for the streams of open sessions
		listener.Close()
	})
	s.URL = listener.URL + "/mcp"
	return s
}

// Require returns middleware that answers 401 unless a header has that value.
func Require(header, value string) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get(header) != value {
				http.Error(w, "the credential is missing or wrong", http.StatusUnauthorized)
				return
			}
			next.ServeHTTP(w, r)
		})
	}
}

// NewSDK returns a server of the tools that has no transport yet.
func NewSDK(options Options) *mcp.Server {
	sdk := mcp.NewServer(&mcp.Implementation{Name: "mcptest", Version: "1"}, &mcp.ServerOptions{
		PageSize:                  options.PageSize,
		SupportedProtocolVersions: []string{options.Revision},
		Capabilities:              &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for _, t := range options.Tools {
		t.addTo(sdk)
	}
	return sdk
}

// boot makes a new SDK server, which knows no session.
func (s *Server) boot() {
	sdk := NewSDK(s.options)
	sdk.AddReceivingMiddleware(s.record)
	get := func(*http.Request) *mcp.Server { return sdk }
	s.sdk = sdk
	if s.options.Transport == LegacySSE {
		s.handler = mcp.NewSSEHandler(get, nil)
		return
	}
	s.handler = mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{
		Stateless:                    s.options.Revision >= Stateless,
		JSONResponse:                 s.options.Transport == StreamableJSON,
		PropagateRequestCancellation: true,
	})
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/mcp" {
		http.NotFound(w, r)
		return
	}
	s.mu.Lock()
	handler := s.handler
	s.mu.Unlock()
	handler.ServeHTTP(w, r)
}

func (s *Server) record(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		s.mu.Lock()
		if call, ok := req.GetParams().(*mcp.CallToolParamsRaw); ok {
			s.calls = append(s.calls, call)
		}
		isStatelessHandshake := method == "server/discover" && s.options.Revision >= Stateless
		if method == "initialize" || isStatelessHandshake {
			s.handshakes++
		}
		s.mu.Unlock()
		return next(ctx, method, req)
	}
}

// Restart forgets every session, as a new process at the same address would.
func (s *Server) Restart() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.boot()
}

// SetTools replaces the server's tools. Its sessions go on.
func (s *Server) SetTools(tools ...Tool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.options.Tools {
		s.sdk.RemoveTools(t.Name)
	}
	for _, t := range tools {
		t.addTo(s.sdk)
	}
	s.options.Tools = tools
}

// Calls returns the calls that have arrived, in order.
func (s *Server) Calls() []*mcp.CallToolParamsRaw {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// Handshakes counts how often a client has connected.
func (s *Server) Handshakes() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.handshakes
}
