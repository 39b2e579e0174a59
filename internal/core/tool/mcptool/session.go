package mcptool

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/errgroup"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

const (
	maxAnswering  = 16 // requests of the server's, at once
	answerTimeout = 10 * time.Second
)

var errConnectionClosed = errors.New("the connection was closed")

// A session is one connection to a server. To the SDK it is the transport. It takes the
// results of our requests out of the stream before the SDK sees them, because the SDK would
// round their numbers, reorder their members, or refuse one whole over an odd member.
type session struct {
	mcp.Connection
	sdk      *mcp.ClientSession
	listener *listener // nil unless the transport is streamable HTTP

	ctx    context.Context // ends with the session
	end    context.CancelCauseFunc
	agreed atomic.Pointer[string] // the revision of MCP, once the handshake has settled it

	answering errgroup.Group // the replies to the server's own requests
	pending   sync.Map       // from jsonrpc.ID to *request
	watching  sync.Map       // from progress token to *request
}

func newSession(parent context.Context) *session {
	s := &session{}
	s.ctx, s.end = context.WithCancelCause(parent)
	s.answering.SetLimit(maxAnswering)
	return s
}

// wait returns when the session is over, whichever side ended it.
func (s *session) wait() {
	context.AfterFunc(s.ctx, func() { s.Close() })
	_ = s.sdk.Wait() // the requests in flight have been given the error
	s.end(errConnectionClosed)
}

// retire ends the session once the requests in flight have.
func (s *session) retire() { s.sdk.Close() }

// revision returns the revision of MCP that the session speaks. It is empty until the
// handshake has settled it. Revisions are dates, so they compare as strings.
func (s *session) revision() string {
	if agreed := s.agreed.Load(); agreed != nil {
		return *agreed
	}
	return ""
}

// isStatelessHTTP reports whether each request stands alone, with headers that
// repeat parts of its body.
func (s *session) isStatelessHTTP() bool {
	return s.listener != nil && s.revision() >= firstStateless
}

// Connect implements mcp.Transport.
func (s *session) Connect(context.Context) (mcp.Connection, error) { return s, nil }

// Write implements mcp.Connection. It notes the id that the SDK has given one of our requests,
// so that Read can hand the response to it.
func (s *session) Write(ctx context.Context, message jsonrpc.Message) error {
	r := requestOf(ctx)
	outgoing, ok := message.(*jsonrpc.Request)
	if !ok || r == nil {
		return s.Connection.Write(ctx, message)
	}
	if !outgoing.IsCall() {
		// A handshake cannot be cancelled, and a stateless request is cancelled by hanging up.
		takesNoCancellation := r.handshake || s.isStatelessHTTP()
		if outgoing.Method == "notifications/cancelled" && takesNoCancellation {
			return nil
		}
		return s.Connection.Write(withRequest(ctx, nil), message) // it is no part of the request that caused it
	}
	r.id = outgoing.ID
	if !r.handshake {
		s.pending.Store(r.id, r)
	}
	if r.emptyCursor {
		outgoing.Params = append([]byte(`{"cursor":"",`), outgoing.Params[1:]...) // before _meta, which is always there
	}
	return s.Connection.Write(ctx, message)
}

// Read implements mcp.Connection. It deals with the server's own requests itself, and gives
// the SDK an empty result in place of each of ours. Only the handshake's is passed on.
func (s *session) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		message, err := s.Connection.Read(ctx)
		if err != nil {
			return nil, s.readError(err)
		}
		switch message := message.(type) {
		case *jsonrpc.Request:
			s.receive(message)
		case *jsonrpc.Response:
			r, ours := s.pending.LoadAndDelete(message.ID)
			if !ours {
				return trimHandshake(message), nil
			}
			r.(*request).response.Store(message)
			return &jsonrpc.Response{ID: message.ID, Result: []byte("{}")}, nil
		}
	}
}

// readError returns why the connection could not be read, in plainer words than the SDK's.
func (s *session) readError(err error) error {
	switch {
	case s.ctx.Err() != nil:
		return context.Cause(s.ctx)
	case errors.Is(err, io.EOF):
		return errConnectionClosed
	default:
		return err
	}
}

// receive acts on a request or a notification of the server's.
func (s *session) receive(incoming *jsonrpc.Request) {
	switch {
	case incoming.IsCall():
		s.answering.Go(func() error { return s.respond(incoming) })
	case incoming.Method == "notifications/progress":
		s.relayProgress(jsontext.Value(incoming.Params))
	}
}

func (s *session) respond(incoming *jsonrpc.Request) error {
	ctx, cancel := context.WithTimeout(s.ctx, answerTimeout)
	defer cancel()
	return s.Connection.Write(ctx, responseTo(incoming))
}

// relayProgress passes a progress notification on to the call that it is for, if that is
// still in flight.
func (s *session) relayProgress(params jsontext.Value) {
	var report struct {
		Token    string  `json:"progressToken"`
		Progress float64 `json:"progress"`
		Total    float64 `json:"total"`
		Message  string  `json:"message"`
	}
	if decode(params, &report) != nil {
		return
	}
	if r, ok := s.watching.Load(report.Token); ok {
		r.(*request).report(tool.Progress{Done: report.Progress, Total: report.Total, Message: report.Message})
	}
}
