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

// An httpTransport carries a session's HTTP requests for the SDK. The SDK ends the whole
// session over a reply that it cannot use, but only the one call over a request that fails.
// So this turns each such reply into an error of its request. It also limits the size of
// replies, and notes when a request has left.
type httpTransport struct {
	session    *session
	client     *http.Client
	origin     string
	streamable bool
	maxBytes   int
}

// RoundTrip implements http.RoundTripper.
func (t *httpTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	r := requestOf(req.Context())
	resp, err := t.sendAndValidate(req, r)
	resumesReply := r != nil && req.Method == http.MethodGet
	if err != nil && resumesReply {
		// The call itself was taken, so this error must not be wrapped and pass for the call's own.
		r.abort(fmt.Errorf("the reply broke off and could not be resumed: %s", err.Error()))
	}
	return resp, err
}

func (t *httpTransport) sendAndValidate(req *http.Request, r *request) (*http.Response, error) {
	resp, err := t.send(req, r)
	if err != nil {
		return nil, err
	}
	if err := t.validateReply(resp, req.Method, r); err != nil {
		resp.Body.Close()
		return nil, err
	}
	return resp, nil
}

// send makes an HTTP request to the server's own origin. r is the JSON-RPC request that it
// is for, or nil.
func (t *httpTransport) send(req *http.Request, r *request) (*http.Response, error) {
	if origin := egress.Origin(req.URL); origin != t.origin {
		req.Body.Close() // only a POST to a legacy server's endpoint can get here
		return nil, fault.New(fault.KindInvalid, "the server asked for messages to go to %s, which is not its own origin", origin)
	}
	req = req.Clone(req.Context())
	req.Header.Set("User-Agent", about.UserAgent())
	revision := t.session.revision()
	if revision != "" && t.streamable {
		req.Header.Set(revisionHeader, revision)
	}
	if r != nil && req.Method == http.MethodPost {
		maps.Copy(req.Header, r.header)
		req = req.WithContext(httptrace.WithClientTrace(req.Context(), &httptrace.ClientTrace{
			GotConn: func(httptrace.GotConnInfo) { r.sent.Store(true) },
		}))
	}
	resp, err := t.client.Do(req)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return nil, withURL.Err // the SDK's client adds the URL again
	}
	if r != nil {
		r.sent.Store(true)
	}
	return resp, err
}

// validateReply returns an error for a reply that the SDK could not use. It gives any other
// a body that is limited in size and that the SDK can read.
func (t *httpTransport) validateReply(resp *http.Response, method string, r *request) error {
	mediaType := mediaTypeOf(resp)
	expectsMessages := r != nil && t.streamable
	switch {
	case resp.StatusCode/100 != 2:
		return t.validateRefusal(resp, r)
	case method != http.MethodGet && !expectsMessages:
		return nil // an acknowledgement, which nobody reads
	case mediaType == eventStream:
		resp.Body = &eventFilter{Closer: resp.Body, events: t.events(resp), onFault: t.onFault(r), ofOneCall: r != nil}
		return nil
	case mediaType == "application/json" && method == http.MethodPost:
		return t.validateJSON(resp, r)
	default:
		return notMCPError(fmt.Sprintf("it answered HTTP %d with content of type %q", resp.StatusCode, mediaType))
	}
}

func mediaTypeOf(resp *http.Response) string {
	mediaType, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	return mediaType
}

func (t *httpTransport) events(resp *http.Response) eventReader {
	return eventReader{bufio.NewReader(resp.Body), t.maxBytes}
}

// onFault returns what ends a faulty stream: its call or, if it is the legacy
// stream that all calls share, its session.
func (t *httpTransport) onFault(r *request) func(error) {
	if r != nil {
		return r.abort
	}
	return func(err error) {
		if is[tooLargeError](err) {
			err = tooLargeError{limit: t.maxBytes, shared: true}
		}
		t.session.end(err)
	}
}

// validateRefusal returns a *statusError for a reply that is no success, unless it refuses
// the handshake's revision: the SDK has to see that one to offer another.
func (t *httpTransport) validateRefusal(resp *http.Response, r *request) error {
	body, _ := t.buffer(resp) // the status says enough without it
	status := &statusError{resp: resp, body: body}
	message, _ := decodeMessage(body)
	response, isResponse := message.(*jsonrpc.Response)
	mayHoldRefusal := resp.StatusCode == http.StatusBadRequest || resp.StatusCode == http.StatusNotFound
	if isResponse && mayHoldRefusal {
		status.refusal, _ = errors.AsType[*jsonrpc.Error](response.Error)
	}
	inHandshake := r != nil && r.handshake
	refusesRevision := status.refusal != nil && status.refusal.Code == mcp.CodeUnsupportedProtocolVersion
	if inHandshake && refusesRevision {
		return nil
	}
	return status
}

func (t *httpTransport) validateJSON(resp *http.Response, r *request) error {
	body, err := t.buffer(resp)
	if err != nil {
		return err
	}
	message, text := decodeMessage(body)
	response, ok := message.(*jsonrpc.Response)
	if !ok || response.ID != r.id {
		return notMCPError("its reply is not a JSON-RPC response to the request")
	}
	resp.Body = io.NopCloser(bytes.NewReader(text))
	return nil
}

// buffer reads a body whole, and leaves it to be read again.
func (t *httpTransport) buffer(resp *http.Response) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(resp.Body, int64(t.maxBytes)+1))
	resp.Body.Close()
	resp.Body = io.NopCloser(bytes.NewReader(body))
	switch {
	case len(body) > t.maxBytes:
		return nil, tooLargeError{limit: t.maxBytes}
	case err != nil:
		return nil, fmt.Errorf("the reply broke off: %w", err)
	default:
		return body, nil
	}
}
