package mcp

import (
	"context"
	"fmt"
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

// Both kinds of stream are kept here, and not by the SDK. It has the first only in a server that
// keeps sessions, and would hold several goroutines for each of the second.

// Listen answers the GET with which a client from before MCP's revision of 2026-07-28 listens
// for changes. If it returns an error, it has written nothing.
func (s *Server) Listen(w http.ResponseWriter, r *http.Request, client Client) error {
	sessionID := r.Header.Get(sessionHeader)
	if sessionID == "" || r.Method != http.MethodGet || !strings.Contains(r.Header.Get("Accept"), "text/event-stream") {
		return fault.New(fault.KindMalformed, "this is an MCP server over Streamable HTTP; give its address to a client, which begins with a POST")
	}
	return s.listen(r.Context(), &stream{ResponseWriter: w}, newListener(client, digestIn(sessionID)), comment, notification(listChanged, `{}`))
}

// subscribe goes on with a subscriptions/listen that takeSubscriptions has taken.
func (s *Server) subscribe(req *request, tools *listing) error {
	meta := fmt.Sprintf(`"_meta":{%q:%s}`, sdk.MetaKeySubscriptionID, req.id)
	return s.listen(req.ctx, &stream{ResponseWriter: req.stream.ResponseWriter}, newListener(req.Client, tools.digest),
		notification("notifications/subscriptions/acknowledged", `{`+meta+`,"notifications":{"toolsListChanged":true}}`),
		notification(listChanged, `{`+meta+`}`))
}

// takeSubscriptions ends the SDK's part in a subscription to the tools, once it has validated
// the request. What it then writes is dropped.
func takeSubscriptions(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, r sdk.Request) (sdk.Result, error) {
		params, isSubscription := r.GetParams().(*sdk.SubscriptionsListenParams)
		if !isSubscription || params == nil || params.Notifications == nil || !params.Notifications.ToolsListChanged {
			return next(ctx, method, r)
		}
		req := requestOf(ctx)
		req.subscribes = true
		req.stream.mute()
		return &sdk.SubscriptionsListenResult{}, nil
	}
}

const listChanged = "notifications/tools/list_changed"

// notification returns the event for one. params is JSON on one line.
func notification(method, params string) string {
	return fmt.Sprintf("event: message\ndata: "+`{"jsonrpc":"2.0","method":%q,"params":%s}`+"\n\n", method, params)
}

// listen sends the first event, and then the other at each change, until ctx is done, the
// process stops or the client's token is refused. If it returns an error, it has written nothing.
func (s *Server) listen(ctx context.Context, events *stream, l *listener, first, onChange string) error {
	if err := s.addListener(l); err != nil {
		return err
	}
	defer s.removeListener(l)
	events.Header().Set("Content-Type", "text/event-stream")
	events.Header().Set("X-Accel-Buffering", "no") // or nginx would hold the events back
	events.send(first)
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	for {
		select {
		case <-l.changed:
			events.send(onChange)
		case <-beat.C:
			if l.isRefused(ctx) {
				return nil
			}
			events.keepOpen()
		case <-s.Runs.Stopping():
			return nil
		case <-ctx.Done():
			return nil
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

func newListener(client Client, digest string) *listener {
	to := watched{client.Scope.OrgID, client.Scope.ProjectID, client.Ref}
	return &listener{to: to, digest: digest, changed: make(chan struct{}, 1), readmit: client.Readmit}
}

// isRefused asks in another goroutine, so that a query does not grow the stack of one that
// stays. An outage of the database refuses nobody.
func (l *listener) isRefused(ctx context.Context) bool {
	refused := make(chan bool)
	go func() { refused <- fault.Is(l.readmit(ctx), fault.KindUnauthorized) }()
	return <-refused
}

// watched names a toolset as its clients do.
type watched struct{ orgID, projectID, ref string }

// listeners are those of this process. The zero value is ready for use.
type listeners struct {
	mu    sync.Mutex
	count int
	of    map[watched]map[*listener]bool // each key has a goroutine that looks at it
}

func (s *Server) addListener(l *listener) error {
	all := &s.listeners
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.count >= s.MaxSessions {
		return fault.Overloaded("%d MCP sessions are listening for changes already, which is the limit (--max-mcp-sessions); tools can still be listed and called", s.MaxSessions)
	}
	if all.of == nil {
		all.of = map[watched]map[*listener]bool{}
	}
	if all.of[l.to] == nil {
		all.of[l.to] = map[*listener]bool{}
		go s.watch(l.to)
	}
	all.of[l.to][l] = true
	all.count++
	return nil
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
