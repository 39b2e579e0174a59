// Package mcptool discovers and calls the tools of an MCP server, over streamable HTTP,
// legacy SSE or stdio. It holds no credentials and redacts nothing: both are for its caller.
//
// A [Client] keeps one session with one server, for any number of runs. The official SDK
// negotiates the revision, matches replies to requests and speaks both HTTP transports. This
// package stands between the SDK and the wire, for three things that a shared session needs:
// results exactly as the server wrote them (session.go), faults that stay with one call
// (transport.go), and knowing whether a request has left, on which a retry depends
// (request.go).
package mcptool

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"
)

// A Server says how to reach an MCP server: at URL or, if that is empty, by starting Command.
type Server struct {
	URL string
	// Client makes every request. It must have no Timeout, as some replies
	// last as long as the session. A *tool.Failure from its transport is what
	// Call returns. Only the requests of a call carry the caller's context.
	Client *http.Client

	Command string
	Args    []string
	Env     map[string]string // all that the process gets, beside PATH and HOME
	Dir     string
}

// Limits bound what a server may send. All must be positive.
type Limits struct {
	MaxTools      int
	MaxReplyBytes int // of one message, after decompression
	MaxDepth      int // of a tool's schema
}

// timeouts bound the waits that no caller's context does.
type timeouts struct {
	answer time.Duration // for a session to open, and for the whole list of tools
	probe  time.Duration // for a request that servers of another kind may ignore
	exit   time.Duration // for a process to obey each request to stop
}

var errClosed = errors.New("the endpoint's connection has been closed")

// A Client keeps one session with a server, which it opens when first needed
// and again when it has ended. It is safe for concurrent use.
type Client struct {
	server   Server
	limits   Limits
	timeouts timeouts
	output   tail // what the latest process wrote that was not MCP

	ctx      context.Context // the parent of every session's; it ends in Close
	end      context.CancelCauseFunc
	requests sync.WaitGroup // the calls and discoveries in flight
	sessions sync.WaitGroup // the goroutines that open, watch and close sessions

	mu      sync.Mutex
	current *pendingSession // nil when the next caller has to open a session
	closed  bool
}

// A pendingSession is an attempt to open a session. Any number of callers wait for it, and
// none of them can cancel it. Its other fields may be read once done is closed.
type pendingSession struct {
	done    chan struct{}
	session *session
	err     error
}

// New returns a Client that has not yet connected.
func New(server Server, limits Limits) *Client {
	c := &Client{
		server:   server,
		limits:   limits,
		timeouts: timeouts{answer: 30 * time.Second, probe: 5 * time.Second, exit: 2 * time.Second},
	}
	c.ctx, c.end = context.WithCancelCause(context.Background())
	return c
}

// Close waits for the calls in flight, then ends the session and the server's process. A
// later call fails as tool.NotTaken. The error is always nil, as a server that ends badly
// changes nothing for the caller.
func (c *Client) Close() error {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.requests.Wait()
	c.end(errClosed)
	c.sessions.Wait()
	return nil
}

// enter registers a call or a discovery, so that Close waits for it. Unless it fails, the
// caller must call c.requests.Done.
func (c *Client) enter() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return &openError{errClosed}
	}
	c.requests.Add(1)
	return nil
}

// use runs send in the present session. If that turns out to be over, so that
// the server cannot have acted, it runs send once more in a new one. If the server
// may have acted, only the next caller gets a new one.
func (c *Client) use(ctx context.Context, send func(*session) error) error {
	for first := true; ; first = false {
		pending := c.currentOrNew()
		select {
		case <-ctx.Done():
			return &openError{context.Cause(ctx)}
		case <-pending.done:
		}
		if pending.err != nil {
			return &openError{pending.err}
		}
		err := send(pending.session)
		stale := is[*staleError](err)
		if !stale && !c.isLost(ctx, pending.session, err) {
			return err
		}
		c.forget(pending)
		c.sessions.Go(pending.session.retire)
		if !stale || !first {
			return err
		}
	}
}

// currentOrNew returns the present session, and begins to open one if there is none.
func (c *Client) currentOrNew() *pendingSession {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current == nil {
		pending := &pendingSession{done: make(chan struct{})}
		c.current = pending
		c.sessions.Go(func() { c.runSession(pending) })
	}
	return c.current
}

// runSession opens a session, hands it to those who wait, and returns when it is over.
func (c *Client) runSession(pending *pendingSession) {
	pending.session, pending.err = c.open()
	if pending.err != nil {
		c.forget(pending) // first, or a caller who tries again might get the same error
		close(pending.done)
		return
	}
	close(pending.done)
	pending.session.wait()
	c.forget(pending)
}

// forget makes the next caller open a new session, unless another has been opened since.
func (c *Client) forget(pending *pendingSession) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current == pending {
		c.current = nil
	}
}
