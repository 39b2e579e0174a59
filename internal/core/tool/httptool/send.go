package httptool

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A Sender turns one HTTP request and its reply into a tool's result. It is safe for concurrent use.
type Sender struct {
	Client   *http.Client
	MaxBytes int // of a reply, after decompression
}

// Send makes the request of a call, which is a write unless readOnly. Its error is a
// *tool.Failure. The secrets are redacted from whatever it returns.
func (s Sender) Send(req *http.Request, readOnly bool, secrets secret.Redactor) (tool.Result, error) {
	ctx := egress.WithSecrets(req.Context(), secrets)
	if !readOnly {
		ctx = egress.Once(ctx)
	}
	result, failure := s.roundTrip(req.WithContext(ctx), readOnly)
	if failure != nil {
		failure.Message = secrets.Redact(failure.Message)
		return tool.Result{}, failure
	}
	return result.Redacted(secrets), nil
}

// roundTrip sends the request, and returns a result or a failure. Neither is redacted yet.
func (s Sender) roundTrip(req *http.Request, readOnly bool) (tool.Result, *tool.Failure) {
	// Once there is a connection, some of the request may have left.
	var connected atomic.Bool
	ctx := httptrace.WithClientTrace(req.Context(), &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})
	resp, err := s.Client.Do(req.WithContext(ctx))
	if err != nil {
		return tool.Result{}, ConnectionFailure(ctx, err, connected.Load())
	}
	defer resp.Body.Close()

	body, err := io.ReadAll(io.LimitReader(resp.Body, int64(s.MaxBytes)+1))
	tooLarge := len(body) > s.MaxBytes
	if tooLarge {
		body = nil
	}
	switch {
	case resp.StatusCode/100 != 2:
		return tool.Result{}, s.failureOf(req, resp, body, tooLarge)
	case tooLarge && readOnly:
		return tool.Result{}, &tool.Failure{Message: s.tooLargeMessage(resp)}
	case tooLarge: // the write is done, and an error would invite the model to make it again
		label := tool.Label("the request succeeded", "but "+s.tooLargeMessage(resp), "and is left out")
		return tool.Result{Text: strings.TrimSpace(successText(resp, nil) + "\n" + label)}, nil
	case err != nil:
		return tool.Result{}, ConnectionFailure(ctx, fmt.Errorf("the reply broke off: %w", err), true)
	default:
		return successResult(resp, body), nil
	}
}

// failureOf classifies a reply to req whose status is not a success. body is nil if it is too large.
func (s Sender) failureOf(req *http.Request, resp *http.Response, body []byte, tooLarge bool) *tool.Failure {
	failure := StatusFailure(resp, body)
	if tooLarge {
		failure.Message += ": " + s.tooLargeMessage(resp)
	}
	if redirectedToGet := resp.Request.Method != req.Method; redirectedToGet {
		failure.Kind = tool.Unanswered
		failure.Message = "the request was taken, and the page with its result answered " + failure.Message
		return failure
	}
	failure.Rejected = failure.Kind == tool.Refused && resp.StatusCode/100 == 4
	return failure
}

func (s Sender) tooLargeMessage(resp *http.Response) string {
	return fmt.Sprintf("the reply (HTTP %d) is larger than the limit of %d bytes (--max-tool-reply-bytes)", resp.StatusCode, s.MaxBytes)
}

// ConnectionFailure classifies the error of a request that got no whole reply. sent says
// whether any of the request may have left: if so, the call may have had its effect. The
// message never has the URL, which may hold a key.
func ConnectionFailure(ctx context.Context, err error, sent bool) *tool.Failure {
	if failure, ok := errors.AsType[*tool.Failure](err); ok { // from a transport that adds credentials
		return new(*failure)
	}
	if refusal, ok := errors.AsType[*fault.Error](err); ok { // from the outbound rules
		return &tool.Failure{Kind: tool.Refused, Message: refusal.Error(), AccessRefused: true}
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	} else if errors.Is(err, io.EOF) {
		err = errors.New("the connection was closed")
	}
	if !sent {
		return &tool.Failure{Kind: tool.NotTaken, Message: "the request could not be sent: " + err.Error()}
	}
	return &tool.Failure{Kind: tool.Unanswered, Message: "the request got no complete answer: " + err.Error()}
}

// statusOriginTimeout is Cloudflare's own code for a gateway's timeout.
const statusOriginTimeout = 524

// StatusFailure classifies a reply whose status is not a success. Its message has the body,
// from which the caller must redact secrets.
func StatusFailure(resp *http.Response, body []byte) *tool.Failure {
	failure := &tool.Failure{
		Message:       egress.StatusLine(resp.StatusCode),
		RetryAfter:    egress.RetryAfter(resp.Header),
		AccessRefused: resp.StatusCode == http.StatusUnauthorized || resp.StatusCode == http.StatusForbidden,
	}
	if len(body) > 0 {
		failure.Message += ": " + replyText(resp.Header, body)
	}
	switch {
	case resp.StatusCode == http.StatusTooManyRequests:
		failure.Kind = tool.NotTaken
	case resp.StatusCode == http.StatusGatewayTimeout, resp.StatusCode == statusOriginTimeout:
		failure.Kind = tool.Unanswered // a gateway has given up, and the backend may yet act
	case resp.StatusCode == http.StatusRequestTimeout, resp.StatusCode >= http.StatusInternalServerError:
		failure.Kind = tool.Faulted
	}
	return failure
}
