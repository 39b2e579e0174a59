package mcptool_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

func TestEveryRevisionOverEveryTransport(t *testing.T) {
	for _, revision := range mcp.SupportedProtocolVersions() {
		over := func(transport mcptest.Transport) mcptool.Server {
			return at(mcptest.Start(t, mcptest.Options{Tools: sampleTools(), Transport: transport, Revision: revision}).URL)
		}
		servers := map[string]mcptool.Server{"streamable": over(mcptest.Streamable), "json": over(mcptest.StreamableJSON), "stdio": stdio(revision)}
		if revision < mcptest.Stateless {
			servers["sse"] = over(mcptest.LegacySSE)
		}
		for name, server := range servers {
			t.Run(revision+" "+name, func(t *testing.T) {
				t.Parallel()
				client := connect(t, server)
				expect.Equal(t, "description", find(t, discover(t, client), "echo").Description, "Repeats its arguments")
				const arguments = `{"z":12345678901234567890,"a":null,"é":[1.50]}`
				expect.Equal(t, "echo", mustCall(t, client, "echo", arguments), arguments)
			})
		}
	}
}

func TestTheCallsIDStaysOutOfItsArguments(t *testing.T) {
	var key atomic.Value
	server, client := serve(t, mcptest.Options{Tools: sampleTools(), Middleware: intercept("tools/call", func(_ http.ResponseWriter, m message) {
		key.Store(m.request.Header.Get("Idempotency-Key"))
		m.passOn()
	})})
	mustCall(t, client, "echo", "")
	got := server.Calls()[0]
	expect.Equal(t, "arguments", string(got.Arguments), "{}")
	expect.Equal(t, "_meta", got.Meta[mcptool.CallIDKey], "call-1")
	expect.Equal(t, "Idempotency-Key", key.Load(), "call-1")
}

func TestConcurrentCallsShareASessionThatOutlivesARestart(t *testing.T) {
	onEachTransport(t, func(t *testing.T, options mcptest.Options) {
		server, client := serve(t, options)
		const callers = 20
		burst := func() {
			var group sync.WaitGroup
			for i := range callers {
				group.Go(func() {
					arguments := fmt.Sprintf(`{"n":%d}`, i)
					if result, err := call(t.Context(), client, "echo", arguments); err != nil || result.Text != arguments {
						t.Errorf("got %q and %v, want %s", result.Text, err, arguments)
					}
				})
			}
			group.Wait()
		}
		burst()
		expect.Equal(t, "handshakes", server.Handshakes(), 1)
		server.Restart()
		burst()
		expect.Equal(t, "calls", len(server.Calls()), 2*callers)
		if options.Revision != mcptest.Stateless {
			expect.Equal(t, "handshakes after the restart", server.Handshakes(), 2)
		}
	})
}

func TestALostSessionIsReopenedOnlyOnce(t *testing.T) {
	for name, tt := range map[string]struct {
		status     int
		want, body string
	}{
		"bare 404":          {http.StatusNotFound, "HTTP 404", ""},
		"401":               {http.StatusUnauthorized, "HTTP 401", "Unauthorized: Session not found"},
		"404 with an error": {http.StatusNotFound, "Session not found", `{"jsonrpc":"2.0","id":"server-error","error":{"code":-32600,"message":"Session not found"}}`},
		"400 in words":      {http.StatusBadRequest, "HTTP 400", `{"jsonrpc":"2.0","error":{"code":-32000,"message":"Bad Request: No valid session ID provided"}}`},
	} {
		t.Run(name, func(t *testing.T) {
			var attempts atomic.Int32
			server, client := serve(t, mcptest.Options{Middleware: intercept("tools/call", func(w http.ResponseWriter, _ message) {
				attempts.Add(1)
				http.Error(w, tt.body, tt.status)
			})})
			_, err := call(t.Context(), client, "echo", "{}")
			wantFailure(t, err, tool.Refused, tt.want)
			expect.Equal(t, "attempts", attempts.Load(), 2)
			expect.Equal(t, "handshakes", server.Handshakes(), 2)
		})
	}
}

func TestAnyAnswerToTheProbeFallsBackToInitialize(t *testing.T) {
	status := func(code int) func(http.ResponseWriter, message) {
		return func(w http.ResponseWriter, _ message) { http.Error(w, "no", code) }
	}
	for name, answer := range map[string]func(http.ResponseWriter, message){
		"400":          status(http.StatusBadRequest),
		"403":          status(http.StatusForbidden),
		"404":          status(http.StatusNotFound),
		"500":          status(http.StatusInternalServerError),
		"text":         status(http.StatusOK),
		"-32600":       func(w http.ResponseWriter, m message) { m.reply(w, `"error":{"code":-32600,"message":"no"}`) },
		"-32601":       func(w http.ResponseWriter, m message) { m.reply(w, `"error":{"code":-32601,"message":"no"}`) },
		"empty result": func(w http.ResponseWriter, m message) { m.reply(w, `"result":{}`) },
		"hang-up":      func(http.ResponseWriter, message) { panic(http.ErrAbortHandler) },
		"silence":      func(_ http.ResponseWriter, m message) { <-m.request.Context().Done() },
		"garbage":      func(w http.ResponseWriter, _ message) { stream(w, "data: what?\n\n") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, client := serve(t, mcptest.Options{Tools: sampleTools(), Middleware: intercept("server/discover", answer)})
			client.Hurry(patient, brief)
			expect.Equal(t, "echo", mustCall(t, client, "echo", "{}"), "{}")
		})
	}
}

func wantProgressAndCancellation(t *testing.T, client *mcptool.Client) {
	ctx, cancel := context.WithCancelCause(t.Context())
	var got []tool.Progress
	_, err := client.Call(ctx, tool.Discovered{Name: "work"}, tool.Call{OnProgress: func(p tool.Progress) {
		if got = append(got, p); p.Done == p.Total {
			cancel(errors.New("the run was cancelled"))
		}
	}})
	cancel(nil)
	wantFailure(t, err, tool.Unanswered, "the run was cancelled")
	want := []tool.Progress{{Done: 1, Total: 3, Message: "working"}, {Done: 2, Total: 3, Message: "working"}, {Done: 3, Total: 3, Message: "working"}}
	if !slices.Equal(got, want) {
		t.Errorf("got the progress %v, want %v", got, want)
	}
	expect.Equal(t, "the server's side", mustCall(t, client, "await-cancellation", "{}"), "cancelled")
}

func TestProgressAndCancellation(t *testing.T) {
	onEachTransport(t, func(t *testing.T, options mcptest.Options) {
		if options.Revision == mcptest.Stateless && options.Transport == mcptest.StreamableJSON {
			options.Transport = mcptest.Streamable // it would have no way to report progress
		}
		server, client := serve(t, options)
		wantProgressAndCancellation(t, client)
		expect.Equal(t, "handshakes", server.Handshakes(), 1)
	})
	for _, revision := range []string{"2025-11-25", mcptest.Stateless} {
		t.Run("stdio "+revision, func(t *testing.T) { wantProgressAndCancellation(t, connect(t, stdio(revision))) })
	}
}

func TestProgressReturnsAfterItsStreamFailedToOpen(t *testing.T) {
	var failed atomic.Bool
	_, client := serve(t, mcptest.Options{Tools: sampleTools(), Transport: mcptest.StreamableJSON, Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet && !failed.Swap(true) {
				w.WriteHeader(http.StatusBadGateway)
				return
			}
			next.ServeHTTP(w, r)
		})
	}})
	mustCall(t, client, "echo", "{}")
	ctx, cancel := context.WithTimeout(t.Context(), patient)
	defer cancel()
	_, err := client.Call(ctx, tool.Discovered{Name: "work"}, tool.Call{OnProgress: func(tool.Progress) { cancel() }})
	wantFailure(t, err, tool.Unanswered, "canceled")
}

func TestACallerWhoGivesUpLeavesTheHandshakeToOthers(t *testing.T) {
	ctx, giveUp := context.WithCancel(t.Context())
	gone := make(chan struct{})
	server, client := serve(t, mcptest.Options{Tools: sampleTools(), Middleware: intercept("initialize", func(_ http.ResponseWriter, m message) {
		giveUp()
		<-gone
		m.passOn()
	})})
	_, err := call(ctx, client, "echo", "{}")
	close(gone)
	wantFailure(t, err, tool.NotTaken)
	mustCall(t, client, "echo", "{}")
	expect.Equal(t, "handshakes", server.Handshakes(), 1)
}

func TestCloseWaitsForCallsThenEndsTheSession(t *testing.T) {
	var client *mcptool.Client
	var closing sync.WaitGroup
	var deleted atomic.Bool
	_, client = serve(t, mcptest.Options{Tools: sampleTools(), Middleware: func(next http.Handler) http.Handler {
		return intercept("tools/call", func(_ http.ResponseWriter, m message) {
			closing.Go(func() { client.Close() })
			m.passOn()
		})(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			deleted.CompareAndSwap(false, r.Method == http.MethodDelete)
			next.ServeHTTP(w, r)
		}))
	}})
	mustCall(t, client, "echo", "{}")
	closing.Wait()
	expect.Equal(t, "the session was deleted", deleted.Load(), true)
	_, err := call(t.Context(), client, "echo", "{}")
	wantFailure(t, err, tool.NotTaken, "closed")
}

func TestAStoredToolIsCalledByItsRoute(t *testing.T) {
	const schema = `{"type":"object","properties":{
		"region":{"type":"string","x-mcp-header":"Region"},
		"page":{"type":"object","properties":{"size":{"type":"integer","x-mcp-header":"Size"}}},
		"dry":{"type":"boolean","x-mcp-header":"Dry"}}}`
	server, first := serve(t, mcptest.Options{Revision: mcptest.Stateless, Tools: []mcptest.Tool{{Name: "query", Schema: schema}}})
	stored := find(t, discover(t, first), "query")
	stored.Name = "renamed_for_the_model"

	// The server refuses a call whose headers do not match its arguments.
	client := connect(t, at(server.URL))
	for _, arguments := range []string{`{}`, `{"region":"eu","page":{"size":-7},"dry":false}`, `{"region":" Zürich\r\nX: y"}`, `{"region":"=?base64?AA==?="}`, `{"region":null}`} {
		result, err := client.Call(t.Context(), stored, tool.Call{Arguments: jsontext.Value(arguments)})
		if err != nil || result.Text != arguments {
			t.Errorf("got %q and %v, want %s", result.Text, err, arguments)
		}
	}
}

func TestANameThatIsNotASCIIIsEncodedInItsHeader(t *testing.T) {
	_, client := serve(t, mcptest.Options{Revision: mcptest.Stateless, Middleware: intercept("tools/call", func(w http.ResponseWriter, m message) {
		m.reply(w, fmt.Sprintf(`"result":{"content":[{"type":"text","text":%q}]}`, m.request.Header.Get("Mcp-Name")))
	})})
	expect.Equal(t, "a plain name", mustCall(t, client, "look up", "{}"), "look up")
	expect.Equal(t, "another", mustCall(t, client, "天气", "{}"), "=?base64?5aSp5rCU?=")
}

func TestAStatelessRefusalIsFinalWhateverItsWords(t *testing.T) {
	for code, text := range map[int]string{-32602: "unknown session id", -32020: "refresh the endpoint's tools"} {
		server, client := serve(t, mcptest.Options{Revision: mcptest.Stateless, Middleware: intercept("tools/call", func(w http.ResponseWriter, m message) {
			m.refuse(w, http.StatusBadRequest, code, map[int]string{-32602: text}[code])
		})})
		_, err := call(t.Context(), client, "browse", "{}")
		wantFailure(t, err, tool.Refused, text)
		expect.Equal(t, "handshakes", server.Handshakes(), 1)
	}
}
