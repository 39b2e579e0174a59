package mcp

import (
	"context"
	stdjson "encoding/json"
	"net/http"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// This file tells clients that a toolset's tools have changed. That can come from a save, a
// label, an endpoint's refresh or an admin's edit, in any process. So a process looks at each
// toolset that it has listeners for, however many they are, and is told by nobody.

const (
	lookInterval = time.Second
	// heartbeat is short enough to keep a quiet stream open through common proxies.
	heartbeat = 25 * time.Second
)

const listChanged = "event: message\n" + `data: {"jsonrpc":"2.0","method":"notifications/tools/list_changed"}` + "\n\n"

// Listen answers the GET with which a client from before MCP's revision of 2026-07-28 listens
// for changes. The SDK has that only for a server that keeps sessions. If Listen returns an
// error, it has written nothing.
func (s *Server) Listen(w http.ResponseWriter, r *http.Request, client Client) error {
	sessionID := r.Header.Get(sessionHeader)
	if sessionID == "" || r.Method != http.MethodGet || !strings.Contains(r.Header.Get("Accept"), "text/event-stream") {
		return fault.New(fault.KindMalformed, "this is an MCP server over Streamable HTTP; give its address to a client, which begins with a POST")
	}
	l, err := s.addListener(client, digestIn(sessionID))
	if err != nil {
		return err
	}
	defer s.removeListener(l)
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // or nginx would hold the events back
	events := &stream{ResponseWriter: w}
	events.keepOpen()
	s.tell(r.Context(), l, events, func() { events.send(listChanged) })
	return nil
}

// subscribe answers subscriptions/listen, by way of serve. The SDK sends a notice only when
// its server's tools change, so the request gets a server of its own with a tool to change.
func (s *Server) subscribe(req *request, tools *listing, serve func(context.Context)) error {
	l, err := s.addListener(req.Client, tools.digest)
	if err != nil {
		return err
	}
	defer s.removeListener(l)
	req.server = newSDKServer(req.Toolset)
	req.Toolset = nil // or the stream would keep its tools in memory

	ctx, stop := context.WithCancel(req.ctx)
	var telling sync.WaitGroup
	telling.Go(func() {
		defer stop()
		s.tell(ctx, l, req.stream, func() {
			req.server.AddTool(&sdk.Tool{Name: "unlisted", InputSchema: stdjson.RawMessage(`{"type":"object"}`)}, nil)
		})
	})
	serve(ctx)
	stop()
	telling.Wait()
	return nil
}

// tell calls notify for each change, until ctx is done, the process stops or the client's token is refused.
func (s *Server) tell(ctx context.Context, l *listener, events *stream, notify func()) {
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	for {
		select {
		case <-l.changed:
			notify()
		case <-beat.C:
			if l.readmit(ctx) != nil {
				return
			}
			events.keepOpen()
		case <-s.Runs.Stopping():
			return
		case <-ctx.Done():
			return
		}
	}
}

// A listener is one open stream.
type listener struct {
	to      watched
	digest  string // of the tools that its client is taken to have; listeners.mu guards it
	changed chan struct{}
	readmit func(context.Context) error
}

// watched names a toolset as its clients do.
type watched struct{ orgID, projectID, ref string }

// listeners are those of this process. The zero value is ready for use.
type listeners struct {
	mu    sync.Mutex
	count int
	of    map[watched]map[*listener]bool // each key has a goroutine that looks at it
}

func (s *Server) addListener(client Client, digest string) (*listener, error) {
	to := watched{client.Scope.OrgID, client.Scope.ProjectID, client.Ref}
	l := &listener{to: to, digest: digest, changed: make(chan struct{}, 1), readmit: client.Readmit}
	all := &s.listeners
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.count >= s.MaxSessions {
		return nil, fault.Overloaded("%d MCP sessions are listening for changes already, which is the limit (--max-mcp-sessions); tools can still be listed and called", s.MaxSessions)
	}
	if all.of == nil {
		all.of = map[watched]map[*listener]bool{}
	}
	if all.of[to] == nil {
		all.of[to] = map[*listener]bool{}
		go s.watch(to)
	}
	all.of[to][l] = true
	all.count++
	return l, nil
}

func (s *Server) removeListener(l *listener) {
	s.listeners.mu.Lock()
	defer s.listeners.mu.Unlock()
	delete(s.listeners.of[l.to], l)
	s.listeners.count--
}

// watch looks at a toolset for as long as it has listeners.
func (s *Server) watch(w watched) {
	ticker := time.NewTicker(lookInterval)
	defer ticker.Stop()
	for range ticker.C {
		if s.listeners.forgetIfNone(w) {
			return
		}
		served, err := s.Toolsets.Serve(context.Background(), auth.Scope{OrgID: w.orgID, ProjectID: w.projectID}, w.ref)
		switch {
		case err == nil:
			s.listeners.announce(w, s.listingOf(served).digest)
		case fault.Is(err, fault.KindNotFound):
			s.listeners.announce(w, "")
		default: // as in an outage of the database, which the next look may be past
		}
	}
}

func (all *listeners) forgetIfNone(w watched) bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	if len(all.of[w]) > 0 {
		return false
	}
	delete(all.of, w)
	return true
}

// announce wakes the listeners whose clients have other tools than those with the digest.
func (all *listeners) announce(w watched, digest string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for l := range all.of[w] {
		if l.digest == digest {
			continue
		}
		l.digest = digest
		select {
		case l.changed <- struct{}{}:
		default: // it has yet to pass on the last change, which will do for both
		}
	}
}
