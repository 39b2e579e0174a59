package httptool

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// Diagnose names the stage at which a request that got no reply failed, and what to try.
// The message never has the URL, which may hold a key.
func Diagnose(err error) *tool.StageError {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	if refusal, ok := errors.AsType[*fault.Error](err); ok { // from the outbound rules
		return &tool.StageError{Stage: tool.StageAddress, Message: refusal.Error(), Hint: "check the URL"}
	}
	failedAt := func(stage tool.Stage, hint string) *tool.StageError {
		return &tool.StageError{Stage: stage, Message: err.Error(), Hint: hint}
	}
	if failure, ok := errors.AsType[*tool.Failure](err); ok { // from a transport that adds credentials
		failed := failedAt(tool.StageSignIn, "check the endpoint's credentials, or connect it again")
		failed.NoToken = failure.Kind == tool.NotTaken
		return failed
	}
	var operation string
	if network, ok := errors.AsType[*net.OpError](err); ok {
		operation = network.Op
	}
	switch {
	case is[*tls.CertificateVerificationError](err):
		return failedAt(tool.StageTLS, "check the host name, or point SSL_CERT_FILE at the certificate of your own authority")
	case errors.Is(err, http.ErrSchemeMismatch), is[tls.RecordHeaderError](err), operation == "remote error":
		return failedAt(tool.StageTLS, "check whether this port speaks https:// or http://")
	case is[*net.DNSError](err):
		return failedAt(tool.StageAddress, "check the host name")
	case operation == "dial", operation == "proxyconnect":
		return failedAt(tool.StageAddress, "check the host and port, and that the server is running")
	case errors.Is(err, context.DeadlineExceeded):
		return &tool.StageError{
			Stage:   tool.StageProtocol,
			Message: "the server did not answer in time",
			Hint:    "check that it is healthy, and that no firewall drops the connection",
		}
	case errors.Is(err, io.EOF):
		return &tool.StageError{
			Stage:   tool.StageProtocol,
			Message: "the server closed the connection without an answer",
			Hint:    "check that this port speaks HTTP, and look at the server's log",
		}
	default:
		return failedAt(tool.StageProtocol, "check that this port speaks HTTP")
	}
}

// DiagnoseStatus is Diagnose for a request whose reply has a status that is no success.
func DiagnoseStatus(status int) *tool.StageError {
	message := "the server answered " + egress.StatusLine(status)
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return &tool.StageError{Stage: tool.StageSignIn, Message: message, Hint: "check the endpoint's kind of credential and its secret"}
	case status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		return &tool.StageError{Stage: tool.StageProtocol, Message: message, Hint: "try again later, or look at the server's log"}
	default:
		return &tool.StageError{Stage: tool.StageProtocol, Message: message, Hint: "check the URL's path"}
	}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
