package httptool

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// Diagnose names the stage at which a request that got no reply failed.
func Diagnose(err error) *tool.StageError {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	diagnosis := &tool.StageError{Stage: tool.StageAddress, Message: err.Error()}
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		diagnosis.Message, diagnosis.Hint = refusal.Error(), "check the URL"
		return diagnosis
	}
	network, _ := errors.AsType[*net.OpError](err)
	switch {
	case is[*tool.Failure](err): // from a transport that adds credentials
		diagnosis.Stage, diagnosis.Hint = tool.StageSignIn, "check the endpoint's credentials, or connect it again"
	case is[*tls.CertificateVerificationError](err):
		diagnosis.Stage, diagnosis.Hint = tool.StageTLS, "check the host name, or point SSL_CERT_FILE at the certificate of your own authority"
	case errors.Is(err, http.ErrSchemeMismatch), is[tls.RecordHeaderError](err), network != nil && network.Op == "remote error":
		diagnosis.Stage, diagnosis.Hint = tool.StageTLS, "check whether this port speaks https:// or http://"
	case is[*net.DNSError](err):
		diagnosis.Hint = "check the host name"
	case network != nil && (network.Op == "dial" || network.Op == "proxyconnect"):
		diagnosis.Hint = "check the host and port, and that the server is running"
	case errors.Is(err, context.DeadlineExceeded):
		diagnosis.Stage, diagnosis.Message = tool.StageProtocol, "the server did not answer in time"
		diagnosis.Hint = "check that it is healthy, and that no firewall drops the connection"
	case errors.Is(err, io.EOF):
		diagnosis.Stage, diagnosis.Message = tool.StageProtocol, "the server closed the connection without an answer"
		diagnosis.Hint = "check that this port speaks HTTP, and look at the server's log"
	default:
		diagnosis.Stage, diagnosis.Hint = tool.StageProtocol, "check that this port speaks HTTP"
	}
	return diagnosis
}

// DiagnoseStatus names the stage at which a request with that reply failed.
func DiagnoseStatus(status int) *tool.StageError {
	message := fmt.Sprintf("the server answered HTTP %d %s", status, http.StatusText(status))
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
