package mcptool

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
)

// These types say what is known of a request that failed. diagnose.go turns them into a
// tool.Failure for a call, and into a tool.StageError for discovery.

// An openError is a failure to get a session, so no request of ours was made.
type openError struct{ error }

func (e *openError) Unwrap() error { return e.error }

// An unsentError is the failure of a request that never left.
type unsentError struct{ error }

func (e *unsentError) Unwrap() error { return e.error }

// A staleError is the failure of a request that came after its session's end,
// and so was not acted on.
type staleError struct{ error }

func (e *staleError) Unwrap() error { return e.error }

// A startError is a URL or a command that cannot be used at all.
type startError struct{ error }

// An rpcError is the server's own refusal of a request.
type rpcError struct{ wire *jsonrpc.Error }

func (e rpcError) Error() string {
	text := fmt.Sprintf("MCP error %d: %s", e.wire.Code, e.wire.Message)
	if data := string(e.wire.Data); data != "" && data != "null" {
		text += " " + data
	}
	if e.wire.Code == mcp.CodeHeaderMismatch {
		text += " (if the tool has changed, an admin has to refresh the endpoint's tools)"
	}
	return text
}

// refusalIn returns the server's own refusal, which may have come with an HTTP error, or nil.
func refusalIn(err error) *jsonrpc.Error {
	if status, ok := errors.AsType[*statusError](err); ok {
		return status.refusal
	}
	refusal, _ := errors.AsType[rpcError](err)
	return refusal.wire
}

// A statusError is an HTTP reply that is not a success.
type statusError struct {
	resp    *http.Response
	body    []byte
	refusal *jsonrpc.Error // what the body of a 400 or a 404 says, if it is JSON-RPC
}

func (e *statusError) Error() string {
	return egress.StatusLine(e.resp.StatusCode)
}

// lostSession matches the ways in which servers say that they do not know a session.
var lostSession = regexp.MustCompile(`(?i)session[ -]id|(no|invalid|unknown|missing|expired) session|session (not found|expired)|not initialized|unsupported protocol version`)

// saysSessionIsUnknown reports whether the reply says that the server no longer knows the
// session, and so has not acted on the request. It should say so with 404, but some servers
// use 401 or 410, and many use another status and words. If a 401 is about the credential
// after all, the next handshake gets it too.
func (e *statusError) saysSessionIsUnknown(stateless bool) bool {
	if stateless && e.refusal != nil && e.refusal.Code == jsonrpc.CodeInvalidParams {
		return false // its words are about a tool's own sessions
	}
	switch e.resp.StatusCode {
	case http.StatusNotFound, http.StatusUnauthorized, http.StatusGone:
		return !stateless
	case http.StatusBadRequest, http.StatusForbidden, http.StatusUnprocessableEntity:
		return lostSession.Match(e.body)
	default:
		return false
	}
}

// A tooLargeError is a message from the server that is over the limit of bytes.
type tooLargeError struct {
	limit  int
	shared bool // it came on a stream that all calls share, so whose it was is unknown
}

func (e tooLargeError) Error() string {
	return fmt.Sprintf("the server sent a message larger than the limit of %d bytes (--max-tool-reply-bytes)", e.limit)
}

// A notMCPError is a reply that is not MCP. Its value says what it was.
type notMCPError string

func (e notMCPError) Error() string { return "the server does not speak MCP: " + string(e) }

// A timeoutError is a server's silence for that long.
type timeoutError time.Duration

func (e timeoutError) Error() string {
	return fmt.Sprintf("the server did not answer within %s", time.Duration(e))
}

func (timeoutError) Unwrap() error { return context.DeadlineExceeded }

// An exitError is the end of a server's process, with the last that it wrote.
type exitError struct{ state, output string }

func (e *exitError) Error() string {
	return withOutput(fmt.Sprintf("the server's process ended (%s)", e.state), e.output)
}

func withOutput(message, output string) string {
	if output == "" {
		return message
	}
	return message + "; its last output was:\n" + output
}

// cause strips an error of what the SDK and net/http have wrapped it in.
func cause(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return withURL.Err
	}
	refusal, isRefusal := errors.AsType[*jsonrpc.Error](err)
	if isRefusal && !isFromSDK(refusal) {
		return rpcError{refusal}
	}
	for inner := errors.Unwrap(err); inner != nil; inner = errors.Unwrap(inner) {
		switch inner.(type) { //nolint:errorlint // this loop is the unwrapping
		case *exitError, notMCPError, tooLargeError, timeoutError:
			return inner
		}
	}
	return err
}

// isFromSDK reports whether the error has one of the codes that the SDK itself gives when its
// connection closes or a request is rejected, so that it is not the server's.
func isFromSDK(err *jsonrpc.Error) bool { return -32005 <= err.Code && err.Code <= -32003 }

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
