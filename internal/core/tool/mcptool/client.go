// Package mcptool discovers and calls the tools of an MCP server, over
// streamable HTTP, legacy SSE or stdio. It holds no credentials and redacts
// nothing: both are for its caller.
//
// The SDK negotiates the revision, matches replies to requests and speaks both
// HTTP transports. This package stands between it and the wire, for what a
// session shared by many runs needs: results as the server wrote them, faults
// that stay with one call, and knowing whether a request has left.
package mcptool

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"
)

// A Server says how to reach an MCP server: by URL, or else by Command.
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

	// AcceptDefaults answers a form that the server puts to the user, if each
	// of its fields has a default. Otherwise every form is declined.
	AcceptDefaults bool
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
	output   tail // of the latest process

	life     context.Context // of every session
	end      context.CancelCauseFunc
	requests sync.WaitGroup
	sessions sync.WaitGroup

	mu      sync.Mutex
	current *opening
	closed  bool
}

// An opening is an attempt to open a session, which any number of callers wait
// for and none of them can cancel.
type opening struct {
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
	c.life, c.end = context.WithCancelCause(context.Background())
	return c
}

// Close waits for the calls in flight, then ends the session and the server's
// process. A later call fails as tool.NotTaken. The error is always nil: how a
// server takes its leave is of no consequence.
func (c *Client) Close() error {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.requests.Wait()
	c.end(errClosed)
	c.sessions.Wait()
	return nil
}

// enter admits a caller, who must then call c.requests.Done.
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
		o := c.opening()
		select {
		case <-ctx.Done():
			return &openError{context.Cause(ctx)}
		case <-o.done:
		}
		if o.err != nil {
			return &openError{o.err}
		}
		err := send(o.session)
		stale := is[*staleError](err)
		if !stale && !c.isLost(ctx, o.session, err) {
			return err
		}
		c.forget(o)
		c.sessions.Go(o.session.retire)
		if !stale || !first {
			return err
		}
	}
}

func (c *Client) opening() *opening {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current == nil {
		o := &opening{done: make(chan struct{})}
		c.current = o
		c.sessions.Go(func() { c.keep(o) })
	}
	return c.current
}

// keep opens a session and returns when it is over.
func (c *Client) keep(o *opening) {
	o.session, o.err = c.open()
	if o.err != nil {
		c.forget(o) // first, or a caller who tries again might get the same error
		close(o.done)
		return
	}
	close(o.done)
	o.session.wait()
	c.forget(o)
}

func (c *Client) forget(o *opening) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current == o {
		c.current = nil
	}
}
