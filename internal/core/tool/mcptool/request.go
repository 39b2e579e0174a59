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

// drainTime is how long a reply's stream may go on after the response. Cutting it at once
// would close the HTTP connection, which can otherwise be used again.
const drainTime = time.Second

// A request is one JSON-RPC request of ours, and what has come of it. It travels in the
// context, through the SDK, to the session and the transport below.
type request struct {
	handshake   bool        // the responses are for the SDK to read
	header      http.Header // to add, over HTTP
	emptyCursor bool        // send the cursor "", which the SDK would leave out

	id       jsonrpc.ID
	abort    context.CancelCauseFunc // fails this request and no other
	sent     atomic.Bool             // some of it may have reached the server
	response atomic.Pointer[jsonrpc.Response]

	mu         sync.Mutex
	onProgress func(tool.Progress)
}

type requestKey struct{}

func withRequest(ctx context.Context, r *request) context.Context {
	return context.WithValue(ctx, requestKey{}, r)
}

// requestOf returns the request that a context belongs to. It is nil for a message that
// expects no response.
func requestOf(ctx context.Context) *request {
	r, _ := ctx.Value(requestKey{}).(*request)
	return r
}

// do calls send, which makes one request through the SDK with the context that it is given,
// and returns the result as the server wrote it. The result is nil for a handshake. The type
// of the error says whether the request has left: see errors.go.
func (s *session) do(ctx context.Context, r *request, send func(context.Context) error) (jsontext.Value, error) {
	if ctx.Err() != nil {
		return nil, &unsentError{context.Cause(ctx)}
	}
	wireCtx, abort := context.WithCancelCause(withRequest(context.WithoutCancel(ctx), r))
	r.abort = abort
	stop := context.AfterFunc(ctx, func() { abort(context.Cause(ctx)) })
	err := send(wireCtx)
	stop()
	s.pending.Delete(r.id)

	// A response that comes after a cancellation may only be its echo, which
	// says nothing of what the call did.
	if err != nil {
		defer abort(err)
		return nil, s.classify(wireCtx, r, err)
	}
	time.AfterFunc(drainTime, func() { abort(nil) })
	response := r.response.Load()
	switch {
	case response == nil:
		return nil, nil
	case response.Error == nil:
		return jsontext.Value(response.Result), nil
	}
	if refusal, ok := errors.AsType[*jsonrpc.Error](response.Error); ok {
		return nil, rpcError{refusal}
	}
	return nil, errConnectionClosed // the SDK's own response to a stream that ended without one
}

// classify wraps the error of a request that got no response in a type that says whether the
// server can have acted on it.
func (s *session) classify(wireCtx context.Context, r *request, err error) error {
	aborted := wireCtx.Err() != nil
	if aborted {
		err = context.Cause(wireCtx)
	}
	status, answered := errors.AsType[*statusError](err)
	switch {
	case r.handshake:
		return err
	case answered && status.saysSessionIsUnknown(s.isStatelessHTTP()):
		return &staleError{status}
	case r.sent.Load():
		return err
	case aborted, is[*url.Error](err):
		return &unsentError{err}
	default: // the connection had already ended
		return &staleError{&unsentError{err}}
	}
}

// watch relays the progress that the server reports under token. Once stop has
// returned, onProgress is not called again.
func (s *session) watch(r *request, token string, onProgress func(tool.Progress)) (stop func()) {
	r.onProgress = onProgress
	s.watching.Store(token, r)
	return func() {
		s.watching.Delete(token)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.onProgress = nil
	}
}

func (r *request) report(progress tool.Progress) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.onProgress != nil {
		r.onProgress(progress)
	}
}
