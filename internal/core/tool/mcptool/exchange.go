package mcptool

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// lingerTime is how long a reply's stream may go on after the response.
// Cutting it at once would cost the connection that it came on.
const lingerTime = time.Second

// An exchange is one request and what has come of it. It travels in the
// request's context, through the SDK, to the transport.
type exchange struct {
	handshake   bool        // the responses are for the SDK to read
	header      http.Header // to add, over HTTP
	emptyCursor bool        // to add, as the SDK takes it for none

	id       jsonrpc.ID
	abort    context.CancelCauseFunc // fails this request and no other
	sent     atomic.Bool             // some of it may have reached the server
	response atomic.Pointer[jsonrpc.Response]

	mu         sync.Mutex
	onProgress func(tool.Progress)
}

type exchangeKey struct{}

func withExchange(ctx context.Context, x *exchange) context.Context {
	return context.WithValue(ctx, exchangeKey{}, x)
}

// exchangeOf returns nil for a message that expects no response.
func exchangeOf(ctx context.Context) *exchange {
	x, _ := ctx.Value(exchangeKey{}).(*exchange)
	return x
}

// do has send make a request through the SDK, and returns its result as the
// server wrote it.
func (s *session) do(ctx context.Context, x *exchange, send func(context.Context) error) (jsontext.Value, error) {
	if ctx.Err() != nil {
		return nil, &unsentError{context.Cause(ctx)}
	}
	wire, abort := context.WithCancelCause(withExchange(context.WithoutCancel(ctx), x))
	x.abort = abort
	stop := context.AfterFunc(ctx, func() { abort(context.Cause(ctx)) })
	err := send(wire)
	stop()
	s.pending.Delete(x.id)

	// A response that comes after a cancellation may only be its echo, which
	// says nothing of what the call did.
	if err != nil {
		defer abort(err)
		return nil, s.classify(wire, x, err)
	}
	time.AfterFunc(lingerTime, func() { abort(nil) })
	response := x.response.Load()
	switch {
	case response == nil:
		return nil, nil
	case response.Error == nil:
		return jsontext.Value(response.Result), nil
	}
	if refusal, ok := errors.AsType[*jsonrpc.Error](response.Error); ok {
		return nil, rpcError{refusal}
	}
	return nil, errHungUp // the SDK's own response to a stream that ended without one
}

// classify says what is known of a request that got no response.
func (s *session) classify(wire context.Context, x *exchange, err error) error {
	aborted := wire.Err() != nil
	if aborted {
		err = context.Cause(wire)
	}
	status, answered := errors.AsType[*statusError](err)
	switch {
	case x.handshake:
		return err
	case answered && status.disownsSession(s.isStatelessHTTP()):
		return &staleError{status}
	case x.sent.Load():
		return err
	case aborted, is[*url.Error](err):
		return &unsentError{err}
	default: // the connection had already ended
		return &staleError{&unsentError{err}}
	}
}

// watch relays the progress that the server reports under token. Once stop has
// returned, onProgress is not called again.
func (s *session) watch(x *exchange, token string, onProgress func(tool.Progress)) (stop func()) {
	x.onProgress = onProgress
	s.watching.Store(token, x)
	return func() {
		s.watching.Delete(token)
		x.mu.Lock()
		defer x.mu.Unlock()
		x.onProgress = nil
	}
}

func (x *exchange) report(progress tool.Progress) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.onProgress != nil {
		x.onProgress(progress)
	}
}
