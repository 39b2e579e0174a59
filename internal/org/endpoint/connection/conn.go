package connection

import (
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/login"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
)

// A Conn is one revision of an endpoint, ready for use. It is safe for concurrent use.
type Conn struct {
	pool   *Pool
	record record.Record
	login  login.Store
	origin string       // the only one that gets the credentials
	client *http.Client // adds them
	quota  *pool.Pool   // only in the shared Conn of an endpoint

	serverFailing atomic.Bool // as of the last time that the pool handed the Conn out

	mu       sync.Mutex
	sessions map[string]*mcptool.Client // by URL, as a run keeps the one that it started with
	closed   bool
	tokens   []string // the login's recent secrets, newest first
	redactor secret.Redactor
}

func (p *Pool) newConn(r record.Record, store login.Store) *Conn {
	c := &Conn{
		pool:     p,
		record:   r,
		login:    store,
		origin:   r.Origin(),
		sessions: map[string]*mcptool.Client{},
		redactor: secret.NewRedactor(r.Secrets()...),
	}
	c.client = &http.Client{Transport: transport{c}, CheckRedirect: p.Client.CheckRedirect}
	return c
}

// Record returns the revision that the connection is for. It may be newer than the record
// that the connection was asked for with.
func (c *Conn) Record() record.Record { return c.record }

// session returns the MCP client for an address, which is empty for a command.
func (c *Conn) session(address string) *mcptool.Client {
	c.mu.Lock()
	defer c.mu.Unlock()
	if session := c.sessions[address]; session != nil {
		return session
	}
	process, limits := c.record.Process, c.pool.Limits
	session := mcptool.New(
		mcptool.Server{URL: address, Client: c.client, Command: process.Command, Args: process.Args, Env: process.Env, Dir: process.Dir},
		mcptool.Limits{MaxTools: limits.MaxTools, MaxReplyBytes: limits.MaxReplyBytes, MaxDepth: limits.MaxDepth},
	)
	c.sessions[address] = session
	if c.closed {
		session.Close() // its call fails as not taken, and is retried on the next connection
	}
	return session
}

// sender returns what sends the connection's plain HTTP requests.
func (c *Conn) sender() httptool.Sender {
	return httptool.Sender{Client: c.client, MaxBytes: c.pool.Limits.MaxReplyBytes}
}

// close ends the connection's sessions once their calls have ended.
func (c *Conn) close() {
	c.mu.Lock()
	c.closed = true
	sessions := slices.Collect(maps.Values(c.sessions))
	c.mu.Unlock()
	for _, session := range sessions {
		session.Close()
	}
}
