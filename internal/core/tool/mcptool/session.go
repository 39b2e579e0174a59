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

var errHungUp = errors.New("the connection was closed")

// A session is one connection to a server. It is the SDK's transport, and keeps
// from it the results of our requests, which the SDK would round and reorder,
// or refuse whole over one odd member.
type session struct {
	mcp.Connection
	sdk            *mcp.ClientSession
	listener       *listener // nil unless the transport is streamable HTTP
	acceptDefaults bool

	ctx    context.Context // ends with the session
	end    context.CancelCauseFunc
	agreed atomic.Pointer[string] // the revision

	answering errgroup.Group
	pending   sync.Map // from jsonrpc.ID to *exchange
	watching  sync.Map // from progress token to *exchange
}

func newSession(parent context.Context, acceptDefaults bool) *session {
	s := &session{acceptDefaults: acceptDefaults}
	s.ctx, s.end = context.WithCancelCause(parent)
	s.answering.SetLimit(maxAnswering)
	return s
}

// wait returns when the session is over, whichever side ended it.
func (s *session) wait() {
	context.AfterFunc(s.ctx, func() { s.Close() })
	_ = s.sdk.Wait() // the requests in flight have been given the error
	s.end(errHungUp)
}

// retire ends the session once the requests in flight have.
func (s *session) retire() { s.sdk.Close() }

// revision is empty until one has been agreed.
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

// Write implements mcp.Connection.
func (s *session) Write(ctx context.Context, message jsonrpc.Message) error {
	x := exchangeOf(ctx)
	request, ok := message.(*jsonrpc.Request)
	switch {
	case !ok || x == nil:
	case request.IsCall():
		x.id = request.ID
		if !x.handshake {
			s.pending.Store(x.id, x)
		}
		if x.emptyCursor {
			request.Params = append([]byte(`{"cursor":"",`), request.Params[1:]...) // before _meta, which is always there
		}
	case request.Method == "notifications/cancelled" && (x.handshake || s.isStatelessHTTP()):
		return nil // a handshake cannot be cancelled, and a stateless request is by hanging up
	default:
		ctx = withExchange(ctx, nil) // a notification is no part of the exchange that caused it
	}
	return s.Connection.Write(ctx, message)
}

// Read implements mcp.Connection. The SDK gets only responses.
func (s *session) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		message, err := s.Connection.Read(ctx)
		if err != nil {
			return nil, s.explain(err)
		}
		switch message := message.(type) {
		case *jsonrpc.Request:
			s.receive(message)
		case *jsonrpc.Response:
			x, ours := s.pending.LoadAndDelete(message.ID)
			if !ours {
				return trimHandshake(message), nil
			}
			x.(*exchange).response.Store(message)
			return &jsonrpc.Response{ID: message.ID, Result: []byte("{}")}, nil
		}
	}
}

func (s *session) explain(readError error) error {
	switch {
	case s.ctx.Err() != nil:
		return context.Cause(s.ctx)
	case errors.Is(readError, io.EOF):
		return errHungUp
	default:
		return readError
	}
}

// receive acts on a request or a notification of the server's.
func (s *session) receive(request *jsonrpc.Request) {
	switch {
	case request.IsCall():
		s.answering.Go(func() error { return s.respond(request) })
	case request.Method == "notifications/progress":
		s.relayProgress(jsontext.Value(request.Params))
	}
}

func (s *session) respond(request *jsonrpc.Request) error {
	ctx, cancel := context.WithTimeout(s.ctx, answerTimeout)
	defer cancel()
	return s.Connection.Write(ctx, responseTo(request, s.acceptDefaults))
}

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
	if x, ok := s.watching.Load(report.Token); ok {
		x.(*exchange).report(tool.Progress{Done: report.Progress, Total: report.Total, Message: report.Message})
	}
}
