package endpoint

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A connection is one revision of an endpoint, ready for use.
type connection struct {
	record
	service *Service
	origin  string       // the only one that gets the credentials
	client  *http.Client // adds them
	logins  loginStore
	quota   *pool.Pool

	serverFailing atomic.Bool // as of the latest look-up of the connection

	mu       sync.Mutex
	sessions map[string]*mcptool.Client // by URL, as a run keeps the one that it started with
	closed   bool
	tokens   []string // the latest of OAuth's
	redactor secret.Redactor
}

func (s *Service) connect(r record, logins loginStore) *connection {
	c := &connection{
		record:   r,
		service:  s,
		origin:   originOf(r.URL),
		logins:   logins,
		quota:    s.Cluster.Quota(r.id, r.MaxConcurrency, r.RequestsPerMinute),
		sessions: map[string]*mcptool.Client{},
		redactor: secret.NewRedactor(r.secrets()...),
	}
	c.client = &http.Client{Transport: c, CheckRedirect: s.Client.CheckRedirect}
	return c
}

// connection returns the shared connection of an endpoint's present revision.
func (s *Service) connection(ctx context.Context, orgID, id string) (*connection, error) {
	var revision int64
	var failing bool
	err := s.DB.Read(ctx).Row(`SELECT revision, server_failing FROM endpoints WHERE org_id = $1 AND id = $2`, orgID, id).Scan(&revision, &failing)
	if err != nil {
		return nil, db.OrNotFound(err, "endpoint", id)
	}
	// Reading under the lock keeps a change from slipping in before the entry.
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.connections[id]; c == nil || c.revision < revision {
		r, err := s.find(s.DB.Read(ctx), orgID, id)
		if err != nil {
			return nil, err
		}
		s.retire(id)
		s.connections[id] = s.connect(r, storedLogin{s, r})
	}
	s.connections[id].serverFailing.Store(failing)
	return s.connections[id], nil
}

func (s *Service) disconnect(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.retire(id)
}

// retire closes a connection once its calls have ended. The caller holds s.mu.
func (s *Service) retire(id string) {
	if c := s.connections[id]; c != nil {
		delete(s.connections, id)
		s.background.Go(c.close)
	}
}

// Close ends every session and process, and waits for tokens to be saved.
func (s *Service) Close() error {
	s.mu.Lock()
	for id := range s.connections {
		s.retire(id)
	}
	s.mu.Unlock()
	s.background.Wait()
	return nil
}

func (c *connection) close() {
	c.mu.Lock()
	c.closed = true
	sessions := slices.Collect(maps.Values(c.sessions))
	c.mu.Unlock()
	for _, session := range sessions {
		session.Close()
	}
}

// session returns the MCP client for an address, which is empty for a command.
func (c *connection) session(address string) *mcptool.Client {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sessions[address] == nil {
		limits := c.service.Limits
		c.sessions[address] = mcptool.New(
			mcptool.Server{URL: address, Client: c.client, Command: c.Command, Args: c.Args, Env: c.Env, Dir: c.Dir},
			mcptool.Limits{MaxTools: limits.MaxTools, MaxReplyBytes: limits.MaxReplyBytes, MaxDepth: limits.MaxDepth},
		)
		if c.closed {
			c.sessions[address].Close() // its call fails as not taken, and is retried on the next connection
		}
	}
	return c.sessions[address]
}

// keptTokens is enough for replies to requests from before the last few refreshes.
const keptTokens = 12

// hide adds OAuth's present secrets to those that are redacted.
func (c *connection) hide(tokens []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Contains(c.tokens, tokens[0]) {
		c.tokens = append(tokens, c.tokens[:min(len(c.tokens), keptTokens)]...)
		c.redactor = secret.NewRedactor(append(c.secrets(), c.tokens...)...)
	}
}

func (c *connection) currentRedactor() secret.Redactor {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.redactor
}

func (c *connection) redact(text string) string { return c.currentRedactor().Redact(text) }

// secrets returns the values to redact from whatever the endpoint says.
func (d definition) secrets() []string {
	values := d.Auth.secrets()
	for _, part := range d.parts() {
		if d.redacts(part) {
			values = append(values, part.Value())
		}
	}
	for name, value := range d.Env {
		values = append(values, secretsOf(name, value)...)
	}
	flag := ""
	for _, arg := range d.Args {
		values = append(values, secretsOf(flag, arg)...)
		if flag = ""; strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") {
			flag = arg
		}
	}
	return values
}

// setting matches --name=value, NAME=value and Header: value.
var setting = regexp.MustCompile(`^([\w-]+)[=:]\s*(.+)$`)

// secretsOf returns the credentials in a command's variable or argument.
func secretsOf(name, value string) []string {
	if secret.IsCredentialName(name) {
		return []string{value}
	}
	if u, err := url.Parse(value); err == nil && u.Host != "" {
		password, _ := u.User.Password()
		return append(secret.KeysInURL(value), password)
	}
	if parts := setting.FindStringSubmatch(value); parts != nil {
		return secretsOf(parts[1], parts[2])
	}
	return nil
}

// supplied names the headers and query parameters that the endpoint fills in itself.
func (d definition) supplied() []string {
	names := slices.Sorted(maps.Keys(d.Headers))
	if d.Auth.Type != NoAuth {
		names = append(names, d.Auth.carrier())
	}
	return names
}
