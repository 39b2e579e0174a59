package mcp

import (
	"context"
	"errors"
	"regexp"
	"sync"
	"time"

	"github.com/toolroom-dev/toolroom/internal/store/cluster"
)

// lateCancelTime is how long after a write's reply its cancellation may still be on its way.
const lateCancelTime = 5 * time.Second

// errWithdrawn ends a call whose client no longer wants it to be made.
var errWithdrawn = errors.New("the client has cancelled the call")

// timedOut matches the reasons that the official clients give when they have only stopped
// waiting. Their models then ask again, so that counts as a closed connection.
var timedOut = regexp.MustCompile(`(?i)timed? ?out|deadline`)

// A callKey names a request as its cancellation does. The ids of requests are only unique
// within a session, so a request that has none can be cancelled only by closing its connection.
type callKey struct {
	Caller  string `json:"caller"`
	Session string `json:"session"`
	ID      string `json:"id"`
}

func (r *request) keyOf(id string) callKey { return callKey{r.Scope.CallerID, r.sessionID, id} }

// A cancellation is a client's notifications/cancelled, which any process may get.
type cancellation struct {
	Call     callKey `json:"call"`
	TimedOut bool    `json:"timed_out"`
}

// callsInFlight are the calls of this process that a notification can cancel.
type callsInFlight struct {
	others cluster.Topic[cancellation]

	mu      sync.Mutex
	cancels map[callKey]*context.CancelCauseFunc
}

func newCallsInFlight(c *cluster.Cluster) *callsInFlight {
	calls := &callsInFlight{cancels: map[callKey]*context.CancelCauseFunc{}}
	calls.others = cluster.NewTopic(c, "MCP cancellations", calls.receive)
	return calls
}

// add returns a context that ends if the request is cancelled before forget is called.
func (calls *callsInFlight) add(r *request) (_ context.Context, forget func()) {
	if r.sessionID == "" {
		return context.Background(), func() {}
	}
	cancelled, cancel := context.WithCancelCause(context.Background())
	key := r.keyOf(r.id)
	calls.mu.Lock()
	defer calls.mu.Unlock()
	calls.cancels[key] = &cancel
	return cancelled, func() {
		calls.mu.Lock()
		defer calls.mu.Unlock()
		if calls.cancels[key] == &cancel { // or else the client has used the id again
			delete(calls.cancels, key)
		}
	}
}

// cancel cancels the call with that id in a request's session, whichever process has it.
func (calls *callsInFlight) cancel(r *request, id, reason string) {
	if r.sessionID == "" {
		return
	}
	c := cancellation{Call: r.keyOf(id), TimedOut: timedOut.MatchString(reason)}
	calls.receive(c)
	calls.others.Send(c)
}

func (calls *callsInFlight) receive(c cancellation) {
	calls.mu.Lock()
	cancel := calls.cancels[c.Call]
	calls.mu.Unlock()
	switch {
	case cancel == nil:
	case c.TimedOut:
		(*cancel)(context.Canceled)
	default:
		(*cancel)(errWithdrawn)
	}
}
