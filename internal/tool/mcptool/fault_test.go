package mcptool_test

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/egress"
	"github.com/toolroom-dev/toolroom/internal/tool"
	"github.com/toolroom-dev/toolroom/internal/tool/mcptool"
	"github.com/toolroom-dev/toolroom/internal/tool/mcptool/mcptest"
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
		"401": {func(w http.ResponseWriter, _ message) { http.Error(w, "bad key", http.StatusUnauthorized) }, tool.Refused, "HTTP 401 Unauthorized: bad key"},
		"429": {func(w http.ResponseWriter, _ message) { http.Error(w, "slow down", http.StatusTooManyRequests) }, tool.NotTaken, "slow down"},
		"503": {func(w http.ResponseWriter, _ message) { w.WriteHeader(http.StatusServiceUnavailable) }, tool.Faulted, "HTTP 503"},
		"invalid params": {func(w http.ResponseWriter, m message) {
			m.reply(w, `"error":{"code":-32602,"message":"no city","data":{"at":"city"}}`)
		}, tool.Refused, `MCP error -32602: no city {"at":"city"}`},
		"internal error": {func(w http.ResponseWriter, m message) { m.reply(w, `"error":{"code":-32603,"message":"oops"}`) }, tool.Faulted, "oops"},
		"not a result":   {func(w http.ResponseWriter, m message) { m.reply(w, `"result":[1]`) }, tool.Refused, "not a tool result: [1]"},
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
		}, tool.Refused, "--max-tool-reply-bytes"},
		"endless event": {func(w http.ResponseWriter, _ message) {
			stream(w, "data: ")
			pour(w)
		}, tool.Refused, "--max-tool-reply-bytes"},
		"endless gzip": {func(w http.ResponseWriter, _ message) {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Content-Encoding", "gzip")
			packed := gzip.NewWriter(w)
			fmt.Fprint(packed, strings.Repeat(" ", 10*limits.MaxReplyBytes))
			packed.Close()
		}, tool.Refused, "--max-tool-reply-bytes"},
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
			wantEqual(t, "attempts", attempts.Load(), 1)
			wantEqual(t, "handshakes", server.Handshakes(), 1)
		})
	}
}

func TestRefusalsOverEveryTransport(t *testing.T) {
	onEachTransport(t, func(t *testing.T, options mcptest.Options) {
		_, client := serve(t, options)
		_, err := call(t.Context(), client, "absent", "{}")
		wantFailure(t, err, tool.Refused, `MCP error -32602: unknown tool "absent"`)

		_, err = call(t.Context(), client, "flood", "{}")
		kind := tool.Refused
		if options.Transport == mcptest.LegacySSE {
			kind = tool.Unanswered // on the stream of all calls, it might have been another's
		}
		wantFailure(t, err, kind, "larger than the limit of 65536 bytes")
		wantEqual(t, "the next call", mustCall(t, client, "echo", "{}"), "{}")
	})
}

func TestEventsThatAreNotMessagesArePassedOver(t *testing.T) {
	const noise = ": keep-alive\r\n\r\nevent: ping\r\ndata: noon\r\n\r\nbare\r\n\r\n"
	_, client := serve(t, mcptest.Options{Middleware: intercept("tools/call", func(w http.ResponseWriter, m message) {
		stream(w, strings.Repeat(noise, limits.MaxReplyBytes/10))
		stream(w, `data: {"jsonrpc":"2.0","id":`+string(m.ID)+",\r\ndata: \"result\":{\"structuredContent\":1}}")
	})})
	wantEqual(t, "result", mustCall(t, client, "any", "{}"), "1")
}

func TestWhatFollowsTheResponseIsIgnored(t *testing.T) {
	_, client := serve(t, mcptest.Options{Middleware: intercept("tools/call", func(w http.ResponseWriter, m message) {
		stream(w, `data: {"jsonrpc":"2.0","id":`+string(m.ID)+`,"result":{"structuredContent":1}}`+"\n\ndata: [DONE]\n\n")
	})})
	for range 20 {
		wantEqual(t, "result", mustCall(t, client, "any", "{}"), "1")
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

func TestWhatIsNotAnMCPServerIsNamed(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	secure := httptest.NewUnstartedServer(http.NotFoundHandler())
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	t.Cleanup(secure.Close)
	page := listen(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") })

	for name, tt := range map[string]struct {
		url   string
		stage tool.Stage
		text  string
		kind  tool.FailureKind
	}{
		"not a URL":           {"mcp.example", tool.StageAddress, "must be a URL", tool.Refused},
		"closed port":         {closed.URL, tool.StageAddress, "connection refused", tool.NotTaken},
		"unknown certificate": {secure.URL, tool.StageTLS, "SSL_CERT_FILE", tool.NotTaken},
		"https to plain http": {strings.Replace(page, "http", "https", 1), tool.StageTLS, "https:// or http://", tool.NotTaken},
		"wrong path":          {listen(t, http.NotFound), tool.StageProtocol, "HTTP 404", tool.Refused},
		"out of order":        {listen(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }), tool.StageProtocol, "HTTP 502", tool.NotTaken},
		"web page":            {page, tool.StageProtocol, "does not speak MCP", tool.NotTaken},
		"JSON API": {listen(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"status":"ok"}`)
		}), tool.StageProtocol, "does not speak MCP", tool.NotTaken},
		"other events": {listen(t, func(w http.ResponseWriter, _ *http.Request) { stream(w, "data: tick\n\n") }), tool.StageProtocol, "does not speak MCP", tool.NotTaken},
		"not HTTP": {listen(t, func(w http.ResponseWriter, _ *http.Request) {
			conn, _, _ := w.(http.Hijacker).Hijack()
			fmt.Fprint(conn, "-ERR unknown command\r\n")
			conn.Close()
		}), tool.StageProtocol, "speaks HTTP", tool.NotTaken},
		"future revision": {mcptest.Start(t, mcptest.Options{Middleware: intercept("initialize", func(w http.ResponseWriter, m message) {
			m.reply(w, `"result":{"protocolVersion":"2099-01-01"}`)
		})}).URL, tool.StageProtocol, "2099-01-01", tool.NotTaken},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client := connect(t, at(tt.url+"?key=hunter2"))
			wantStage(t, client, tt.stage, tt.text)
			_, listed := client.Discover(t.Context())
			_, err := call(t.Context(), client, "echo", "{}")
			wantFailure(t, err, tt.kind)
			if text := errors.Join(listed, err).Error(); strings.Contains(text, "hunter2") {
				t.Errorf("%q holds the URL's query", text)
			}
		})
	}
}

func TestAServerThatHangs(t *testing.T) {
	t.Run("from the start", func(t *testing.T) {
		client := connect(t, at(listen(t, hang)))
		client.Hurry(brief, brief/2)
		wantStage(t, client, tool.StageProtocol, "did not answer in time")
		_, err := call(t.Context(), client, "echo", "{}")
		wantFailure(t, err, tool.NotTaken, "did not answer within 200ms")
	})
	t.Run("before its endpoint event", func(t *testing.T) {
		client := connect(t, at(listen(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodGet {
				w.WriteHeader(http.StatusMethodNotAllowed)
				return
			}
			stream(w, "")
			hang(w, r)
		})))
		client.Hurry(patient, brief)
		wantStage(t, client, tool.StageProtocol, "HTTP 405")
	})
	t.Run("over its list", func(t *testing.T) {
		_, client := serve(t, mcptest.Options{Middleware: intercept("tools/list", func(w http.ResponseWriter, m message) { hang(w, m.request) })})
		_, _ = call(t.Context(), client, "absent", "{}") // to open the session at leisure
		client.Hurry(brief, brief)
		wantStage(t, client, tool.StageDiscovery, "did not answer in time")
	})
	t.Run("over a call", func(t *testing.T) {
		ctx, cancel := context.WithCancelCause(t.Context())
		defer cancel(nil)
		_, client := serve(t, mcptest.Options{Middleware: intercept("tools/call", func(w http.ResponseWriter, m message) {
			cancel(errors.New("time is up"))
			hang(w, m.request)
		})})
		_, err := call(ctx, client, "echo", "{}")
		wantFailure(t, err, tool.Unanswered, "time is up")
	})
}

func TestAddressRules(t *testing.T) {
	var reached atomic.Bool
	other := listen(t, func(http.ResponseWriter, *http.Request) { reached.Store(true) })

	refused := connect(t, mcptool.Server{URL: other, Client: egress.NewClient(egress.Policy{}, nil)})
	wantStage(t, refused, tool.StageAddress, "--allow-net")
	_, err := call(t.Context(), refused, "echo", "{}")
	wantFailure(t, err, tool.Refused, "--allow-net")

	misled := connect(t, at(listen(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		}
		stream(w, "event: endpoint\ndata: "+other+"/messages\n\n")
		hang(w, r)
	})))
	wantStage(t, misled, tool.StageAddress, "not its own origin")
	wantEqual(t, "the other server was reached", reached.Load(), false)
}

func TestARedirectWithinTheOriginIsFollowed(t *testing.T) {
	server := mcptest.Start(t, mcptest.Options{Tools: sampleTools(), Middleware: func(next http.Handler) http.Handler {
		mux := http.NewServeMux()
		mux.Handle("/mcp", next)
		mux.Handle("/mcp/", http.RedirectHandler("/mcp", http.StatusTemporaryRedirect))
		return mux
	}})
	wantEqual(t, "echo", mustCall(t, connect(t, at(server.URL+"/")), "echo", "{}"), "{}")
}
