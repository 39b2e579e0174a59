package mcptool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/base/about"
	"github.com/toolroom-dev/toolroom/internal/base/egress"
)

// The revisions of MCP on either side of the change to stateless requests.
const (
	lastWithSessions = "2025-11-25"
	firstStateless   = "2026-07-28"
)

// A strategy is one guess at the transport and revision that a server speaks.
type strategy struct {
	dial     func(*session) (mcp.Connection, error)
	revision string // the newest to offer; empty for the SDK's own
}

// strategies lists the guesses in order. The SDK itself goes back to initialize when
// its probe for a stateless revision is refused, but some older servers do not
// survive that probe, and so get a fresh connection without it.
func (c *Client) strategies() []strategy {
	if c.server.URL == "" {
		return []strategy{{c.dialProcess, ""}, {c.dialProcess, lastWithSessions}}
	}
	return []strategy{{c.dialStreamable, ""}, {c.dialStreamable, lastWithSessions}, {c.dialSSE, lastWithSessions}}
}

// open returns a session by the first strategy that works. If none does, it returns
// the first error, which is the most telling.
func (c *Client) open() (*session, error) {
	ctx, cancel := context.WithTimeoutCause(c.ctx, c.timeouts.answer, timeoutError(c.timeouts.answer))
	defer cancel()
	var first error
	for _, strategy := range c.strategies() {
		s, err := c.try(ctx, strategy)
		if err == nil {
			return s, nil
		}
		if ctx.Err() != nil || isConclusive(err) {
			return nil, err
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

// isConclusive reports whether any other strategy would fail as this one did.
func isConclusive(err error) bool {
	if status, ok := errors.AsType[*statusError](err); ok {
		switch code := status.resp.StatusCode; code {
		case http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests:
			return true
		default:
			return code >= http.StatusInternalServerError
		}
	}
	unreachable := is[*url.Error](err) && !is[notMCPError](err)
	return unreachable || is[tooLargeError](err) || is[*startError](err)
}

// try opens a session by one strategy. ctx limits only the opening, not the session.
func (c *Client) try(ctx context.Context, strategy strategy) (*session, error) {
	s := newSession(c.ctx)
	defer context.AfterFunc(ctx, func() { s.end(context.Cause(ctx)) })()

	var err error
	if s.Connection, err = strategy.dial(s); err == nil {
		err = s.handshake(strategy.revision, c.timeouts.probe)
	}
	if err != nil {
		s.end(err)
		return nil, context.Cause(s.ctx)
	}
	return s, nil
}

func (c *Client) dialProcess(*session) (mcp.Connection, error) {
	return startProcess(c.server, c.limits.MaxReplyBytes, c.timeouts.exit, &c.output)
}

func (c *Client) dialStreamable(s *session) (mcp.Connection, error) {
	transport, err := c.transportFor(s, true)
	if err != nil {
		return nil, err
	}
	s.listener = &listener{session: s, transport: transport, url: c.server.URL}
	sdk := mcp.StreamableClientTransport{Endpoint: c.server.URL, HTTPClient: &http.Client{Transport: transport}, MaxEventSize: -1}
	return sdk.Connect(s.ctx)
}

func (c *Client) dialSSE(s *session) (mcp.Connection, error) {
	transport, err := c.transportFor(s, false)
	if err != nil {
		return nil, err
	}
	silence := time.AfterFunc(c.timeouts.probe, func() { s.end(notMCPError("its event stream names no endpoint")) })
	defer silence.Stop()
	sdk := mcp.SSEClientTransport{Endpoint: c.server.URL, HTTPClient: &http.Client{Transport: transport}, MaxEventSize: -1}
	return sdk.Connect(s.ctx)
}

func (c *Client) transportFor(s *session, streamable bool) (*httpTransport, error) {
	u, err := egress.ParseURL(c.server.URL)
	if err != nil {
		return nil, &startError{fmt.Errorf("the address %w", err)}
	}
	return &httpTransport{
		session:    s,
		client:     withCookies(c.server.Client, egress.Origin(u)),
		origin:     egress.Origin(u),
		streamable: streamable,
		maxBytes:   c.limits.MaxReplyBytes,
	}, nil
}

// handshake agrees on a revision. If it fails, the connection is closed.
func (s *session) handshake(revision string, probeTimeout time.Duration) error {
	client := mcp.NewClient(&mcp.Implementation{Name: "toolroom", Title: "Toolroom", Version: about.Version()}, &mcp.ClientOptions{
		Capabilities:   &mcp.ClientCapabilities{},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true}, // it cannot see the results that we take
	})
	client.AddSendingMiddleware(s.watchHandshake(probeTimeout))

	_, err := s.do(s.ctx, &request{handshake: true}, func(ctx context.Context) (err error) {
		s.sdk, err = client.Connect(ctx, s, &mcp.ClientSessionOptions{ProtocolVersion: revision})
		return err
	})
	if err == nil {
		s.agreed.Store(&s.sdk.InitializeResult().ProtocolVersion)
	}
	return err
}

// watchHandshake gives up on a probe that the server ignores, and notes the
// revision in time for the notification that ends the handshake.
func (s *session) watchHandshake(probeTimeout time.Duration) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if method == "server/discover" {
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeout(ctx, probeTimeout)
				defer cancel()
			}
			result, err := next(ctx, method, req)
			if initialized, ok := result.(*mcp.InitializeResult); ok {
				s.agreed.Store(&initialized.ProtocolVersion)
			}
			return result, err
		}
	}
}
