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

const (
	lastWithSessions = "2025-11-25"
	firstStateless   = "2026-07-28"
)

// A way is one guess at how a server wants to be spoken to.
type way struct {
	dial     func(*session) (mcp.Connection, error)
	revision string // the newest to offer; empty for the SDK's own
}

// ways lists the guesses in order. The SDK itself goes back to initialize when
// its probe for a stateless revision is refused, but some older servers do not
// survive that probe, and so get a fresh connection without it.
func (c *Client) ways() []way {
	if c.server.URL == "" {
		return []way{{c.dialProcess, ""}, {c.dialProcess, lastWithSessions}}
	}
	return []way{{c.dialStreamable, ""}, {c.dialStreamable, lastWithSessions}, {c.dialSSE, lastWithSessions}}
}

// open returns a session by the first way that works. If none does, the first
// error is the one that tells most.
func (c *Client) open() (*session, error) {
	ctx, cancel := context.WithTimeoutCause(c.life, c.timeouts.answer, silenceError(c.timeouts.answer))
	defer cancel()
	var first error
	for _, way := range c.ways() {
		s, err := c.try(ctx, way)
		if err == nil || ctx.Err() != nil || isConclusive(err) {
			return s, err
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

// isConclusive reports whether any other way would fail as this one did.
func isConclusive(err error) bool {
	if status, ok := errors.AsType[*statusError](err); ok {
		switch code := status.resp.StatusCode; code {
		case http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests:
			return true
		default:
			return code >= http.StatusInternalServerError
		}
	}
	return is[tooLargeError](err) || is[*startError](err) || is[*url.Error](err) && !is[notMCPError](err)
}

func (c *Client) try(ctx context.Context, way way) (*session, error) {
	s := newSession(c.life, c.server.AcceptDefaults)
	defer context.AfterFunc(ctx, func() { s.end(context.Cause(ctx)) })()

	var err error
	if s.Connection, err = way.dial(s); err == nil {
		err = s.shakeHands(way.revision, c.timeouts.probe)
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
	g, err := c.gateFor(s, true)
	if err != nil {
		return nil, err
	}
	s.listener = &listener{session: s, gate: g, url: c.server.URL}
	transport := mcp.StreamableClientTransport{Endpoint: c.server.URL, HTTPClient: &http.Client{Transport: g}, MaxEventSize: -1}
	return transport.Connect(s.ctx)
}

func (c *Client) dialSSE(s *session) (mcp.Connection, error) {
	g, err := c.gateFor(s, false)
	if err != nil {
		return nil, err
	}
	silence := time.AfterFunc(c.timeouts.probe, func() { s.end(notMCPError("its event stream names no endpoint")) })
	defer silence.Stop()
	transport := mcp.SSEClientTransport{Endpoint: c.server.URL, HTTPClient: &http.Client{Transport: g}, MaxEventSize: -1}
	return transport.Connect(s.ctx)
}

func (c *Client) gateFor(s *session, streamable bool) (*gate, error) {
	u, err := egress.ParseURL(c.server.URL)
	if err != nil {
		return nil, &startError{fmt.Errorf("the address %w", err)}
	}
	return &gate{
		session:    s,
		client:     withCookies(c.server.Client, egress.Origin(u)),
		origin:     egress.Origin(u),
		streamable: streamable,
		maxBytes:   c.limits.MaxReplyBytes,
	}, nil
}

// shakeHands agrees on a revision. If it fails, the connection is closed.
func (s *session) shakeHands(revision string, probeTimeout time.Duration) error {
	capabilities := &mcp.ClientCapabilities{}
	if s.acceptDefaults {
		capabilities.Elicitation = &mcp.ElicitationCapabilities{Form: &mcp.FormElicitationCapabilities{}}
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "toolroom", Title: "Toolroom", Version: about.Version()}, &mcp.ClientOptions{
		Capabilities:   capabilities,
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true}, // it cannot see the results that we take
	})
	client.AddSendingMiddleware(s.watchHandshake(probeTimeout))

	_, err := s.do(s.ctx, &exchange{handshake: true}, func(ctx context.Context) (err error) {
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
