package apptest

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"

	"golang.org/x/oauth2"
)

// An Agent is an MCP client of one toolset, in a session of the revision 2025-11-25. It writes
// its messages itself, so that a test can also send those that an SDK would not.
type Agent struct {
	Client
	Path    string // after /mcp/, with any query
	Session string

	lastID *atomic.Int64
}

// Toolset saves a toolset of a name and more JSON members.
func (c Client) Toolset(name string, members ...string) Reply {
	c.TB.Helper()
	return c.Do("POST /toolsets", `{"name": %q%s}`, name, more(members))
}

// Connect begins a session with the toolset at a path under /mcp/.
func (c Client) Connect(path string) Agent {
	c.TB.Helper()
	a := Agent{Client: c, Path: path, lastID: new(atomic.Int64)}
	hello := a.Ask("initialize", `{"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}`)
	a.Session = hello.Has("result.protocolVersion", "2025-11-25").Header.Get("Mcp-Session-Id")
	return a
}

// At returns the same session at another process of the install.
func (a Agent) At(peer *Install) Agent {
	a.URL = peer.URL
	return a
}

// Headers returns those of each of the session's requests, beside the token.
func (a Agent) Headers() []string {
	headers := []string{"Content-Type: application/json", "Accept: application/json, text/event-stream"}
	if a.Session != "" {
		headers = append(headers, "Mcp-Session-Id: "+a.Session, "Mcp-Protocol-Version: 2025-11-25")
	}
	return headers
}

func (a Agent) message(method, params string) (id int64, text string) {
	id = a.lastID.Add(1)
	return id, fmt.Sprintf(`{"jsonrpc": "2.0", "id": %d, "method": %q, "params": %s}`, id, method, params)
}

// Ask sends a request. The reply's body is its response, without the events before it.
func (a Agent) Ask(method, params string) Reply {
	a.TB.Helper()
	_, message := a.message(method, params)
	reply := a.Send("POST //mcp/"+a.Path, message, a.Headers()...)
	if i := strings.LastIndex(reply.Body, "\ndata: "); i >= 0 {
		reply.Body = reply.Body[i+len("\ndata: "):]
	}
	return reply
}

// Call is Ask for a call that must have a result, which is then the reply's body.
func (a Agent) Call(tool, arguments string) Reply {
	a.TB.Helper()
	reply := a.Ask("tools/call", callParams(tool, arguments)).Has("error", Absent)
	reply.Body = reply.Field("result")
	return reply
}

func callParams(tool, arguments string) string {
	return fmt.Sprintf(`{"name": %q, "arguments": %s}`, tool, arguments)
}

// RunOf returns the path of the run that a call's result names.
func RunOf(result Reply) string { return "/runs/" + result.Field("_meta.toolroom/run-id") }

// A PendingCall is one whose result the test does not read.
type PendingCall struct {
	id int64
	// HangUp closes its connection, and returns once that is done.
	HangUp func()
	// Answered is closed once its reply has ended.
	Answered <-chan struct{}
}

// BeginCall sends a call, and returns at once.
func (a Agent) BeginCall(tool, arguments string) PendingCall {
	a.TB.Helper()
	id, message := a.message("tools/call", callParams(tool, arguments))
	ctx, cancel := context.WithCancel(a.TB.Context())
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, a.URL+"/mcp/"+a.Path, strings.NewReader(message))
	if err != nil {
		a.TB.Fatal(err)
	}
	for _, header := range append(a.Headers(), "Authorization: Bearer "+a.Token) {
		name, value, _ := strings.Cut(header, ": ")
		req.Header.Set(name, value)
	}
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		if resp, err := http.DefaultClient.Do(req); err == nil {
			_, _ = io.Copy(io.Discard, resp.Body)
			resp.Body.Close()
		}
	}()
	return PendingCall{id: id, Answered: answered, HangUp: func() {
		cancel()
		<-answered
	}}
}

// Cancel sends the call's cancellation, by way of an agent.
func (p PendingCall) Cancel(by Agent, reason string) {
	by.TB.Helper()
	message := fmt.Sprintf(`{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": %d, "reason": %q}}`, p.id, reason)
	if reply := by.Send("POST //mcp/"+by.Path, message, by.Headers()...); reply.Status != http.StatusAccepted {
		by.TB.Fatalf("a cancellation got %d: %s", reply.Status, reply.Body)
	}
}

// Bearer returns a transport that adds a token to each request, for an SDK's client.
func Bearer(token string, next http.RoundTripper) http.RoundTripper {
	return &oauth2.Transport{Source: oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token}), Base: next}
}
