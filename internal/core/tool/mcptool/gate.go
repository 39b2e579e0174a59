package mcptool

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/http/httptrace"
	"net/url"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/base/about"
	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

const (
	revisionHeader = "Mcp-Protocol-Version"
	eventStream    = "text/event-stream"
)

// A gate carries a session's HTTP requests. The SDK ends a session over a reply
// that it cannot use, but not over a request that fails, so the gate turns the
// one into the other.
type gate struct {
	session    *session
	client     *http.Client
	origin     string
	streamable bool
	maxBytes   int
}

// RoundTrip implements http.RoundTripper.
func (g *gate) RoundTrip(req *http.Request) (*http.Response, error) {
	x := exchangeOf(req.Context())
	resp, err := g.send(req, x)
	if err == nil {
		if err = g.admit(resp, req.Method, x); err == nil {
			return resp, nil
		}
		resp.Body.Close()
	}
	if x != nil && req.Method == http.MethodGet {
		// The call itself was taken, so this error's kind must not pass for its own.
		x.abort(fmt.Errorf("the reply broke off and could not be resumed: %s", err.Error()))
	}
	return nil, err
}

func (g *gate) send(req *http.Request, x *exchange) (*http.Response, error) {
	if origin := egress.Origin(req.URL); origin != g.origin {
		req.Body.Close() // only a POST to a legacy server's endpoint can get here
		return nil, fault.New(fault.KindInvalid, "the server asked for messages to go to %s, which is not its own origin", origin)
	}
	req = req.Clone(req.Context())
	req.Header.Set("User-Agent", about.UserAgent())
	if revision := g.session.revision(); revision != "" && g.streamable {
		req.Header.Set(revisionHeader, revision)
	}
	if x != nil && req.Method == http.MethodPost {
		maps.Copy(req.Header, x.header)
		req = req.WithContext(httptrace.WithClientTrace(req.Context(), &httptrace.ClientTrace{
			GotConn: func(httptrace.GotConnInfo) { x.sent.Store(true) },
		}))
	}
	resp, err := g.client.Do(req)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return nil, withURL.Err // the SDK's client adds the URL again
	}
	if x != nil {
		x.sent.Store(true)
	}
	return resp, err
}

// admit checks a reply, and bounds what can be read of it.
func (g *gate) admit(resp *http.Response, method string, x *exchange) error {
	switch mediaType := mediaTypeOf(resp); {
	case resp.StatusCode/100 != 2:
		return g.admitRefusal(resp, x)
	case method != http.MethodGet && (x == nil || !g.streamable):
		return nil // an acknowledgement, which nobody reads
	case mediaType == eventStream:
		resp.Body = &eventFilter{Closer: resp.Body, events: g.events(resp), onFault: g.onFault(x), ofOneCall: x != nil}
		return nil
	case mediaType == "application/json" && method == http.MethodPost:
		return g.admitJSON(resp, x)
	default:
		return notMCPError(fmt.Sprintf("it answered HTTP %d with content of type %q", resp.StatusCode, mediaType))
	}
}

func mediaTypeOf(resp *http.Response) string {
	mediaType, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	return mediaType
}

func (g *gate) events(resp *http.Response) eventReader {
	return eventReader{bufio.NewReader(resp.Body), g.maxBytes}
}

// onFault returns what ends a faulty stream: its call or, if it is the legacy
// stream that all calls share, its session.
func (g *gate) onFault(x *exchange) func(error) {
	if x != nil {
		return x.abort
	}
	return func(err error) {
		if is[tooLargeError](err) {
			err = tooLargeError{limit: g.maxBytes, shared: true}
		}
		g.session.end(err)
	}
}

// admitRefusal lets through only the refusal that the SDK negotiates on.
func (g *gate) admitRefusal(resp *http.Response, x *exchange) error {
	body, _ := g.buffer(resp) // the status says enough without it
	status := &statusError{resp: resp, body: body}
	message, _ := decodeMessage(body)
	if response, ok := message.(*jsonrpc.Response); ok && (resp.StatusCode == http.StatusBadRequest || resp.StatusCode == http.StatusNotFound) {
		status.refusal, _ = errors.AsType[*jsonrpc.Error](response.Error)
	}
	if x != nil && x.handshake && status.refusal != nil && status.refusal.Code == mcp.CodeUnsupportedProtocolVersion {
		return nil
	}
	return status
}

func (g *gate) admitJSON(resp *http.Response, x *exchange) error {
	body, err := g.buffer(resp)
	if err != nil {
		return err
	}
	message, text := decodeMessage(body)
	if response, ok := message.(*jsonrpc.Response); !ok || response.ID != x.id {
		return notMCPError("its reply is not a JSON-RPC response to the request")
	}
	resp.Body = io.NopCloser(bytes.NewReader(text))
	return nil
}

// buffer reads a body whole, and leaves it to be read again.
func (g *gate) buffer(resp *http.Response) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(resp.Body, int64(g.maxBytes)+1))
	resp.Body.Close()
	resp.Body = io.NopCloser(bytes.NewReader(body))
	switch {
	case len(body) > g.maxBytes:
		return nil, tooLargeError{limit: g.maxBytes}
	case err != nil:
		return nil, fmt.Errorf("the reply broke off: %w", err)
	default:
		return body, nil
	}
}
