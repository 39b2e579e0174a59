package httptool_test

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
)

func TestDiagnose(t *testing.T) {
	for _, test := range []struct {
		err   error
		stage tool.Stage
		says  string
	}{
		{&net.OpError{Op: "dial", Err: fault.New(fault.KindInvalid, "use --allow-net")}, tool.StageAddress, "use --allow-net; check the URL"},
		{&net.OpError{Op: "dial", Err: &net.DNSError{Err: "no such host"}}, tool.StageAddress, "check the host name"},
		{&net.OpError{Op: "dial", Err: context.DeadlineExceeded}, tool.StageAddress, "that the server is running"},
		{&tls.CertificateVerificationError{Err: io.EOF}, tool.StageTLS, "SSL_CERT_FILE"},
		{http.ErrSchemeMismatch, tool.StageTLS, "https:// or http://"},
		{&tool.Failure{Message: "signed out"}, tool.StageSignIn, "signed out"},
		{context.DeadlineExceeded, tool.StageProtocol, "did not answer in time"},
		{io.EOF, tool.StageProtocol, "closed the connection without an answer"},
		{io.ErrNoProgress, tool.StageProtocol, "speaks HTTP"},
	} {
		got := httptool.Diagnose(&url.Error{Op: "Get", URL: "/?key=hidden", Err: test.err})
		if got.Stage != test.stage || !strings.Contains(got.Error(), test.says) || strings.Contains(got.Error(), "hidden") {
			t.Errorf("%v gave %s: %v; want %s with %q", test.err, got.Stage, got, test.stage, test.says)
		}
	}
}

func TestDiagnoseStatus(t *testing.T) {
	for status, want := range map[int]string{
		403: "sign_in: the server answered HTTP 403 Forbidden; check the endpoint's kind of credential",
		404: "protocol: the server answered HTTP 404 Not Found; check the URL's path",
		502: "protocol: the server answered HTTP 502 Bad Gateway; try again later",
	} {
		diagnosis := httptool.DiagnoseStatus(status)
		if got := string(diagnosis.Stage) + ": " + diagnosis.Error(); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
