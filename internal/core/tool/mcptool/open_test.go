package mcptool_test

import (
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

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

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
	expect.Equal(t, "the other server was reached", reached.Load(), false)
}

func TestARedirectWithinTheOriginIsFollowed(t *testing.T) {
	server := mcptest.Start(t, mcptest.Options{Tools: sampleTools(), Middleware: func(next http.Handler) http.Handler {
		mux := http.NewServeMux()
		mux.Handle("/mcp", next)
		mux.Handle("/mcp/", http.RedirectHandler("/mcp", http.StatusTemporaryRedirect))
		return mux
	}})
	expect.Equal(t, "echo", mustCall(t, connect(t, at(server.URL+"/")), "echo", "{}"), "{}")
}
