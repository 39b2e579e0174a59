// Package mcp serves toolsets to MCP clients over Streamable HTTP, with the official SDK.
//
// No process keeps a session, so any can take any request. Each comes with a [Client] that
// package api has admitted, and goes to the SDK's server for the toolset's present tools
// (listing.go). A tools/call becomes a run (call.go), unless it repeats a call whose outcome
// has not been delivered (repeat.go). What a session would give is done without one: a
// cancellation is passed to the process that has the call (cancel.go), and a stream that
// listens for changes is told by its own process (listen.go).
package mcp

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/project/toolset"
)

const sessionHeader = "Mcp-Session-Id"

// Config is what a Server works with.
type Config struct {
	Toolsets *toolset.Service
	Runs     *engine.Service
	Log      *slog.Logger

	URL         string        // by which people reach the server
	MaxSessions int           // that listen for changes at once, in this process
	HoldTime    time.Duration // of a call that needs a person
	Unattended  bool          // there is no such person, as in toolroom mcp FILE
}

// A Server serves the toolsets of all projects. A process has one.
type Server struct {
	Config
	transport *sdk.StreamableHTTPHandler
	listings  listings
	listeners listeners
	calls     *callsInFlight
}

// NewServer returns a Server that hears of cancellations from the cluster's other processes.
func NewServer(config Config) *Server {
	s := &Server{Config: config, calls: newCallsInFlight(config.Runs.Cluster)}
	s.transport = sdk.NewStreamableHTTPHandler(
		func(r *http.Request) *sdk.Server { return requestOf(r.Context()).server },
		&sdk.StreamableHTTPOptions{
			Stateless:           true,
			MaxRequestBodyBytes: -1, // package api has read the body, within its limits
			// It would refuse a reverse proxy on the same machine. No other site's page has a token.
			DisableLocalhostProtection: true,
		})
	return s
}

// A Client is who makes a request, and of which toolset.
type Client struct {
	Scope       auth.Scope
	ProjectName string
	Ref         string          // as in the URL
	Toolset     *toolset.Served // what Ref names now
	Session     string          // for its runs, in place of its MCP session

	// Explain returns what the client may be told of an error.
	Explain func(error) string
	// Readmit returns an error once the client's token would be refused.
	Readmit func(context.Context) error
}

// A request is one POST. The SDK's handlers get it from their context.
type request struct {
	Client
	ctx       context.Context // done once the connection has closed
	stream    *stream
	server    *sdk.Server
	sessionID string // empty in the revisions of MCP that have none
	id        string // the message's, as JSON

	// A handler may set these.
	afterReply func(sent bool)
	subscribes bool
}

type requestKey struct{}

func requestOf(ctx context.Context) *request { return ctx.Value(requestKey{}).(*request) }

// Post answers one message, which is JSON. If it returns an error, it has written nothing.
func (s *Server) Post(w http.ResponseWriter, r *http.Request, client Client, message []byte) error {
	fields := gjson.ParseBytes(message)
	if !fields.IsObject() {
		return fault.New(fault.KindMalformed, "the body must be one JSON-RPC message; batches are not taken")
	}
	listing := s.listingOf(client.Toolset)
	req := &request{
		Client: client, ctx: r.Context(), stream: &stream{ResponseWriter: w}, server: listing.server,
		sessionID: r.Header.Get(sessionHeader), id: fields.Get("id").Raw,
	}
	if err := run.ValidateSession(req.sessionID); err != nil {
		return fault.New(fault.KindMalformed, "the header %s is not one that this server has given", sessionHeader)
	}
	switch fields.Get("method").Str {
	case "initialize":
		w.Header().Set(sessionHeader, newSessionID(listing))
	case "notifications/cancelled":
		s.calls.cancel(req, fields.Get("params.requestId").Raw, fields.Get("params.reason").Str)
	}
	s.handOver(req, r, message)
	if req.subscribes {
		return s.subscribe(req, listing)
	}
	return nil
}

// handOver has the SDK answer a request, and returns once its handler has.
func (s *Server) handOver(req *request, r *http.Request, message []byte) {
	r = r.WithContext(context.WithValue(r.Context(), requestKey{}, req))
	r.Body = io.NopCloser(bytes.NewReader(message))
	req.stream.Header().Set("X-Accel-Buffering", "no") // or nginx would hold the events back
	s.transport.ServeHTTP(req.stream, r)
	if req.afterReply != nil {
		req.afterReply(req.stream.FlushError() == nil)
	}
}

// newSessionID returns the id of a session that begins with those tools. Nothing is stored
// for it: it tells clients apart, and lets Listen see whether one has missed a change.
func newSessionID(tools *listing) string { return "mcp_" + rand.Text() + "_" + tools.digest }

// digestIn returns the digest of the tools that a session began with.
func digestIn(sessionID string) string { return sessionID[strings.LastIndexByte(sessionID, '_')+1:] }
