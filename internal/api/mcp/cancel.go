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
const lateCancelTime = 2 * time.Second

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

// A cancellable is a call as a cancellation finds it.
type cancellable struct {
	cancelled context.Context // done once the client has sent one
	cancel    context.CancelCauseFunc

	mu   sync.Mutex
	undo func() // if its delivery has been recorded
}

// settle records what has become of a reply: it calls end if the client has it, and lose if
// not. A timeout that then shows the reply to have come too late calls undo, before it is answered.
// Any other late cancellation means nothing, as some clients send one when they only tidy up.
func (c *cancellable) settle(sent bool, end, lose, undo func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !sent || c.cancelled.Err() != nil {
		lose()
		return
	}
	end()
	c.undo = undo
}

func (c *cancellable) stop(cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cancel(cause)
	if c.undo != nil && !errors.Is(cause, errWithdrawn) {
		c.undo()
		c.undo = nil
	}
}

// callsInFlight are the calls of this process that a notification can cancel.
type callsInFlight struct {
	others cluster.Topic[cancellation]

	mu    sync.Mutex
	byKey map[callKey]*cancellable
}

func newCallsInFlight(c *cluster.Cluster) *callsInFlight {
	calls := &callsInFlight{byKey: map[callKey]*cancellable{}}
	calls.others = cluster.NewTopic(c, "MCP cancellations", func(c cancellation) { go calls.receive(c) }) // which may write
	return calls
}

// add lets a request be cancelled, until forget is called.
func (calls *callsInFlight) add(r *request) (_ *cancellable, forget func()) {
	c := &cancellable{}
	c.cancelled, c.cancel = context.WithCancelCause(context.Background())
	if r.sessionID == "" {
		return c, func() {}
	}
	key := r.keyOf(r.id)
	calls.mu.Lock()
	defer calls.mu.Unlock()
	calls.byKey[key] = c
	return c, func() {
		calls.mu.Lock()
		defer calls.mu.Unlock()
		if calls.byKey[key] == c { // or else the client has used the id again
			delete(calls.byKey, key)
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
	found := calls.byKey[c.Call]
	calls.mu.Unlock()
	switch {
	case found == nil:
	case c.TimedOut:
		found.stop(context.Canceled)
	default:
		found.stop(errWithdrawn)
	}
}
