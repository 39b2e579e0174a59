package mcptool_test

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

const (
	brief   = 200 * time.Millisecond // a wait that is meant to run out
	patient = 20 * time.Second       // one that is not
)

func stream(w http.ResponseWriter, events string) {
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprint(w, events)
	w.(http.Flusher).Flush()
}

// pour writes far more than the limit, unless the reader leaves.
func pour(w io.Writer) {
	for range 1000 {
		if _, err := io.WriteString(w, strings.Repeat(" ", limits.MaxReplyBytes)); err != nil {
			return
		}
	}
}

func listen(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func hang(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body) // until then, the server does not notice a hang-up
	<-r.Context().Done()
}

func TestAFaultStaysWithItsCall(t *testing.T) {
	for name, tt := range map[string]struct {
		answer func(http.ResponseWriter, message)
		kind   tool.FailureKind
		text   string
	}{
		"403": {func(w http.ResponseWriter, _ message) { http.Error(w, "not yours", http.StatusForbidden) }, tool.Refused, "HTTP 403 Forbidden: not yours"},
		"429": {func(w http.ResponseWriter, _ message) { http.Error(w, "slow down", http.StatusTooManyRequests) }, tool.NotTaken, "slow down"},
		"503": {func(w http.ResponseWriter, _ message) { w.WriteHeader(http.StatusServiceUnavailable) }, tool.Faulted, "HTTP 503"},
		"504": {func(w http.ResponseWriter, _ message) { w.WriteHeader(http.StatusGatewayTimeout) }, tool.Unanswered, "HTTP 504"},
		"a proxy's timeout": {func(w http.ResponseWriter, m message) {
			m.reply(w, `"error":{"code":-32001,"message":"Request timed out"}`)
		}, tool.Unanswered, "timed out"},
		"invalid params": {func(w http.ResponseWriter, m message) {
			m.reply(w, `"error":{"code":-32602,"message":"no city","data":{"at":"city"}}`)
		}, tool.Refused, `MCP error -32602: no city {"at":"city"}`},
		"internal error": {func(w http.ResponseWriter, m message) { m.reply(w, `"error":{"code":-32603,"message":"oops"}`) }, tool.Faulted, "oops"},
		"not a result":   {func(w http.ResponseWriter, m message) { m.reply(w, `"result":[1]`) }, tool.Unanswered, "not a tool result: [1]"},
		"another's id": {func(w http.ResponseWriter, m message) {
			m.ID = []byte("999")
			m.reply(w, `"result":{}`)
		}, tool.Unanswered, "not a JSON-RPC response"},
		"a page":        {func(w http.ResponseWriter, _ message) { fmt.Fprint(w, "<html>") }, tool.Unanswered, "text/html"},
		"hang-up":       {func(http.ResponseWriter, message) { panic(http.ErrAbortHandler) }, tool.Unanswered, "the connection was closed"},
		"empty stream":  {func(w http.ResponseWriter, _ message) { stream(w, ": hello\n\n") }, tool.Unanswered, "the connection was closed"},
		"garbled event": {func(w http.ResponseWriter, _ message) { stream(w, "data: {\"jsonrpc\n\n") }, tool.Unanswered, "not JSON-RPC"},
		"cut event":     {func(w http.ResponseWriter, _ message) { stream(w, "data: {\"jsonrpc") }, tool.Unanswered, "the connection was closed"},
		"no resumption": {func(w http.ResponseWriter, _ message) { stream(w, "id: 1\nretry: 1\ndata:\n\n") }, tool.Unanswered, "could not be resumed"},
		"endless JSON": {func(w http.ResponseWriter, m message) {
			m.reply(w, `"result":{}`)
			pour(w)
		}, tool.Unanswered, "--max-tool-reply-bytes"},
		"endless event": {func(w http.ResponseWriter, _ message) {
			stream(w, "data: ")
			pour(w)
		}, tool.Unanswered, "--max-tool-reply-bytes"},
		"endless gzip": {func(w http.ResponseWriter, _ message) {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Content-Encoding", "gzip")
			packed := gzip.NewWriter(w)
			fmt.Fprint(packed, strings.Repeat(" ", 10*limits.MaxReplyBytes))
			packed.Close()
		}, tool.Unanswered, "--max-tool-reply-bytes"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var attempts atomic.Int32
			server, client := serve(t, mcptest.Options{Tools: sampleTools(), Middleware: intercept("tools/call", func(w http.ResponseWriter, m message) {
				if m.Params.Name == "echo" {
					m.passOn()
					return
				}
				attempts.Add(1)
				tt.answer(w, m)
			})})
			mustCall(t, client, "echo", "{}") // net/http resends only on a connection that it has used before
			_, err := call(t.Context(), client, "faulty", "{}")
			wantFailure(t, err, tt.kind, tt.text)
			mustCall(t, client, "echo", "{}")
			expect.Equal(t, "attempts", attempts.Load(), 1)
			expect.Equal(t, "handshakes", server.Handshakes(), 1)
		})
	}
}

func TestRefusalsOverEveryTransport(t *testing.T) {
	onEachTransport(t, func(t *testing.T, options mcptest.Options) {
		_, client := serve(t, options)
		_, err := call(t.Context(), client, "absent", "{}")
		wantFailure(t, err, tool.Refused, `MCP error -32602: unknown tool "absent"`)

		_, err = call(t.Context(), client, "flood", "{}")
		wantFailure(t, err, tool.Unanswered, "larger than the limit of 65536 bytes")

		_, err = client.Call(t.Context(), tool.Discovered{Name: "flood", ReadOnly: true}, tool.Call{})
		kind := tool.Refused
		if options.Transport == mcptest.LegacySSE {
			kind = tool.Unanswered // on the stream of all calls, it might have been another's
		}
		wantFailure(t, err, kind, "larger than the limit of 65536 bytes")
		expect.Equal(t, "the next call", mustCall(t, client, "echo", "{}"), "{}")
	})
}

func TestEventsThatAreNotMessagesArePassedOver(t *testing.T) {
	const noise = ": keep-alive\r\n\r\nevent: ping\r\ndata: noon\r\n\r\nbare\r\n\r\n"
	_, client := serve(t, mcptest.Options{Middleware: intercept("tools/call", func(w http.ResponseWriter, m message) {
		stream(w, strings.Repeat(noise, limits.MaxReplyBytes/10))
		stream(w, `data: {"jsonrpc":"2.0","id":`+string(m.ID)+",\r\ndata: \"result\":{\"structuredContent\":1}}")
	})})
	expect.Equal(t, "result", mustCall(t, client, "any", "{}"), "1")
}

func TestWhatFollowsTheResponseIsIgnored(t *testing.T) {
	_, client := serve(t, mcptest.Options{Middleware: intercept("tools/call", func(w http.ResponseWriter, m message) {
		stream(w, `data: {"jsonrpc":"2.0","id":`+string(m.ID)+`,"result":{"structuredContent":1}}`+"\n\ndata: [DONE]\n\n")
	})})
	for range 20 {
		expect.Equal(t, "result", mustCall(t, client, "any", "{}"), "1")
	}
}

func TestRetryAfterIsPassedOn(t *testing.T) {
	_, client := serve(t, mcptest.Options{Middleware: intercept("tools/call", func(w http.ResponseWriter, _ message) {
		w.Header().Set("Retry-After", "7")
		w.WriteHeader(http.StatusTooManyRequests)
	})})
	_, err := call(t.Context(), client, "echo", "{}")
	if failure, ok := errors.AsType[*tool.Failure](err); !ok || failure.RetryAfter != 7*time.Second {
		t.Errorf("got %#v, want a wait of 7 s", err)
	}
}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func TestTheTransportMayAddCredentialsOrFail(t *testing.T) {
	onEachTransport(t, func(t *testing.T, options mcptest.Options) {
		options.Middleware = mcptest.Require("X-Api-Key", "key")
		server := at(mcptest.Start(t, options).URL)
		wantStage(t, connect(t, server), tool.StageSignIn, "HTTP 401")

		var lapsed atomic.Bool
		plain := server.Client.Transport
		server.Client = &http.Client{Transport: transportFunc(func(req *http.Request) (*http.Response, error) {
			if lapsed.Load() {
				return nil, &tool.Failure{Kind: tool.SignedOut, Message: "sign in again"}
			}
			req = req.Clone(req.Context())
			req.Header.Set("X-Api-Key", "key")
			return plain.RoundTrip(req)
		})}
		client := connect(t, server)
		for range 2 { // with no session, then with one
			lapsed.Store(true)
			_, err := call(t.Context(), client, "echo", "{}")
			wantFailure(t, err, tool.SignedOut, "sign in again")
			wantStage(t, client, tool.StageSignIn, "sign in again")
			lapsed.Store(false)
			mustCall(t, client, "echo", "{}")
		}
	})
}
