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
)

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
	return fmt.Sprintf("HTTP %d %s", e.resp.StatusCode, http.StatusText(e.resp.StatusCode))
}

var lostSession = regexp.MustCompile(`(?i)session[ -]id|(no|invalid|unknown|missing|expired) session|session (not found|expired)|not initialized|unsupported protocol version`)

// disownsSession reports whether the server may no longer know what the handshake settled.
// It should say so with 404, but some use 401 or 410, and many another refusal and words.
// If a 401 is about the credential after all, the next handshake gets it too.
func (e *statusError) disownsSession(stateless bool) bool {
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

type tooLargeError struct {
	limit  int
	shared bool // it came on a stream that all calls share, so whose it was is unknown
}

func (e tooLargeError) Error() string {
	return fmt.Sprintf("the server sent a message larger than the limit of %d bytes (--max-tool-reply-bytes)", e.limit)
}

type notMCPError string

func (e notMCPError) Error() string { return "the server does not speak MCP: " + string(e) }

type silenceError time.Duration

func (e silenceError) Error() string {
	return fmt.Sprintf("the server did not answer within %s", time.Duration(e))
}

func (silenceError) Unwrap() error { return context.DeadlineExceeded }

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
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && !isSDKs(refusal) {
		return rpcError{refusal}
	}
	for inner := errors.Unwrap(err); inner != nil; inner = errors.Unwrap(inner) {
		switch inner.(type) { //nolint:errorlint // this loop is the unwrapping
		case *exitError, notMCPError, tooLargeError, silenceError:
			return inner
		}
	}
	return err
}

func isSDKs(err *jsonrpc.Error) bool { return -32005 <= err.Code && err.Code <= -32003 }

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
