package httptool_test

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/pdf/pdftest"
	"github.com/toolroom-dev/toolroom/internal/base/picture/picturetest"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
)

func TestStatusSaysWhetherToTryAgain(t *testing.T) {
	for status, kind := range map[int]tool.FailureKind{
		300: tool.Refused, 400: tool.Refused, 401: tool.Refused, 404: tool.Refused, 409: tool.Refused,
		429: tool.NotTaken,
		408: tool.Faulted, 500: tool.Faulted, 503: tool.Faulted,
		504: tool.Unanswered,
	} {
		server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "7")
			w.WriteHeader(status)
			fmt.Fprint(w, `{"why":"because"}`)
		})
		want := fmt.Sprintf(`HTTP %d %s: {"why":"because"}`, status, http.StatusText(status))
		if failure := wantFailure(t, newBackend(t, server, httptool.Target{}), kind, want); failure.RetryAfter != 7*time.Second {
			t.Errorf("HTTP %d asks for a wait of %v", status, failure.RetryAfter)
		}
	}
}

func TestTooManyRequestsAfterAWriteWasTaken(t *testing.T) {
	for redirect, kind := range map[int]tool.FailureKind{
		http.StatusSeeOther:          tool.Unanswered, // it is done, and only its receipt was turned away
		http.StatusTemporaryRedirect: tool.NotTaken,   // the write itself was
	} {
		server := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/orders" {
				http.Redirect(w, r, "/next", redirect)
			} else {
				w.WriteHeader(http.StatusTooManyRequests)
			}
		})
		wantFailure(t, newBackend(t, server, httptool.Target{Method: "POST", URL: "/orders"}), kind, "HTTP 429")
	}
}

func TestWriteIsNeverSilentlyResent(t *testing.T) {
	for _, test := range []struct {
		method   string
		readOnly bool
		want     int32
	}{
		{"POST", false, 1}, {"PUT", false, 1}, {"PATCH", false, 1}, {"DELETE", false, 1}, {"GET", false, 1},
		{"POST", true, 2}, // shows that the transport does resend here, if it may
	} {
		var requests atomic.Int32
		server := serve(t, func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			if requests.Add(1) > 1 {
				panic(http.ErrAbortHandler)
			}
		})
		backend := newBackend(t, server, httptool.Target{Method: test.method})
		backend.ReadOnly = test.readOnly
		wantResult(t, backend, "{}", "") // leaves a connection to reuse
		wantFailure(t, backend, tool.Unanswered, "the connection was closed")
		if got := requests.Load() - 1; got != test.want {
			t.Errorf("%+v arrived %d times", test, got)
		}
	}
}

func TestRequestThatNeverLeft(t *testing.T) {
	server := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a request arrived") })
	target := httptool.Target{Method: "POST", URL: "?key={{secrets.KEY}}"}

	forbidden := newBackend(t, server, target)
	forbidden.Sender.Client = egress.NewClient(egress.Policy{}, nil)
	wantFailure(t, forbidden, tool.Refused, "--allow-net 127.0.0.1")

	server.Close()
	if failure := wantFailure(t, newBackend(t, server, target), tool.NotTaken, "could not be sent"); strings.Contains(failure.Message, "key=") {
		t.Errorf("the message quotes the URL: %s", failure.Message)
	}
}

func TestReplyThatBreaksOff(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		fmt.Fprint(w, `{"paid":`)
	})
	wantFailure(t, newBackend(t, server, httptool.Target{Method: "POST"}), tool.Unanswered, "the reply broke off")
}

func TestTimeoutNamesItsCause(t *testing.T) {
	for _, headersSent := range []bool{false, true} {
		ctx, expire := context.WithCancelCause(t.Context())
		server := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if headersSent {
				w.(http.Flusher).Flush()
			}
			expire(errors.New("timeout after 30s"))
			<-r.Context().Done()
		})
		_, err := call(ctx, newBackend(t, server, httptool.Target{}), "{}")
		want := tool.Failure{Kind: tool.Unanswered, Message: "the request got no complete answer: timeout after 30s"}
		if failure, ok := errors.AsType[*tool.Failure](err); !ok || *failure != want {
			t.Errorf("got %#v, want %#v", err, want)
		}
	}
}

func TestStatusOfAWriteCountsThoughItsReplyIsTooLarge(t *testing.T) {
	writer := func(status int) *httptool.Backend {
		return newBackend(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/orders/7")
			w.WriteHeader(status)
			fmt.Fprint(w, strings.Repeat("x", maxBytes+1))
		}), httptool.Target{Method: "POST"})
	}
	const excess = "is larger than the limit of 65536 bytes (--max-tool-reply-bytes)"
	wantResult(t, writer(201), "{}", "HTTP 201 Created\nLocation: /orders/7\n[the request succeeded, but the reply (HTTP 201) "+excess+", and is left out]")
	wantFailure(t, writer(504), tool.Unanswered, excess)
	wantFailure(t, writer(400), tool.Refused, excess)
}

func TestPictureInJSONIsAnImage(t *testing.T) {
	png := picturetest.Padded(4000)
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"id": 7, "shot": %q}`, base64.StdEncoding.EncodeToString([]byte(png)))
	})
	result, err := newBackend(t, server, httptool.Target{}).Call(t.Context(), tool.Call{})
	if err != nil || result.Text != `{"id": 7, "shot": "[file, image/png, 4000 bytes]"}` || len(result.Images) != 1 || string(result.Images[0].Data) != png {
		t.Errorf("got %.100s with %d images, and %v", result.Text, len(result.Images), err)
	}
}

func TestAReplyIsAnImageOrAPDFByItsBytes(t *testing.T) {
	for _, test := range []struct {
		body, want   string
		images, pdfs int
	}{
		{picturetest.Padded(100), "[file, image/png, 100 bytes]", 1, 0},
		{pdftest.New(1), "[file, application/pdf, 101 bytes]", 0, 1},
		{pdftest.New(1, key), "[file, application/pdf, 137 bytes, left out: it holds a secret]", 0, 0},
		{"%PDF-1.4\n", "[file, application/pdf, 9 bytes, left out: it is damaged or cut short]", 0, 0},
		{"GIF89a is a format", "GIF89a is a format", 0, 0},
	} {
		server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=ISO-8859-1")
			fmt.Fprint(w, test.body)
		})
		result, err := newBackend(t, server, httptool.Target{}).Call(t.Context(), tool.Call{})
		if err != nil || result.Text != test.want || len(result.Images) != test.images || len(result.PDFs) != test.pdfs {
			t.Errorf("got %s with %d images and %d PDFs, and %v; want %s", result.Text, len(result.Images), len(result.PDFs), err, test.want)
		}
	}
}

func TestALongReplyIsKeptWholeAndRedactedToItsEnd(t *testing.T) {
	start := strings.Repeat("a line\n", 200_000)
	backend := newBackend(t, serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, start+key) }), httptool.Target{})
	backend.Sender.MaxBytes = len(start + key)
	if got, err := call(t.Context(), backend, "{}"); err != nil || got != start+"[redacted]" {
		t.Errorf("got %d bytes and %v", len(got), err)
	}
}
