package mcptool_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// soundReplies has a server's message for each method. ID stands for the request's id.
var soundReplies = map[string]string{
	"server/discover": `{"jsonrpc":"2.0","id":ID,"error":{"code":-32601,"message":"no such method"}}`,
	"initialize":      `{"jsonrpc":"2.0","id":ID,"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1.5"}}}`,
	"tools/list":      `{"jsonrpc":"2.0","id":ID,"result":{"tools":[{"name":"count","inputSchema":{"type":"object","properties":{}},"annotations":{"readOnlyHint":true},"_meta":{}}]}}`,
	"tools/call":      `{"jsonrpc":"2.0","id":ID,"result":{"content":[{"type":"text","text":"42"}],"isError":false,"inputRequests":{}}}`,
}

// slipping returns the address of a server whose sound replies are edited by pairs of old and new text.
func slipping(t *testing.T, asEvents bool, edits ...string) string {
	return listen(t, func(w http.ResponseWriter, r *http.Request) {
		var m message
		if json.UnmarshalRead(r.Body, &m) != nil || soundReplies[m.Method] == "" {
			w.WriteHeader(http.StatusAccepted)
			return
		}
		text := strings.NewReplacer(edits...).Replace("^" + soundReplies[m.Method] + "$")
		text = strings.NewReplacer("ID", string(m.ID), "^", "", "$", "").Replace(text)
		if asEvents {
			stream(w, "id: 7\ndata: "+text+"\n\n")
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, text)
	})
}

func TestSlipsThatOtherClientsForgive(t *testing.T) {
	for name, edits := range map[string][]string{
		"an id in quotes":             {`ID`, `"ID"`},
		"an id with a point":          {`ID`, `ID.0`},
		"a list of one message":       {`^`, `[`, `$`, `]`},
		"a byte order mark":           {`^`, "\ufeff"},
		"null for what is absent":     {`"result":`, `"error":null,"method":null,"result":`, `"isError":false`, `"isError":null`},
		"a code in quotes":            {`-32601`, `"-32601"`},
		"lists for empty objects":     {`{}`, `[]`},
		"no capabilities":             {`{"tools":{}}`, `[]`},
		"numbers for numeric text":    {`"2.0"`, `2`, `"1.5"`, `1.5`, `"42"`, `42`},
		"numbers for truth":           {`true`, `1`, `false`, `0`},
		"truth in quotes":             {`true`, `"true"`, `false`, `"false"`},
		"objects for lists with gaps": {`[{`, `{"2":{`, `}]`, `}}`},
		"false for no cursor":         {`{"tools":[`, `{"nextCursor":false,"tools":[`},
	} {
		for _, asEvents := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", as events: ", asEvents), func(t *testing.T) {
				t.Parallel()
				client := connect(t, at(slipping(t, asEvents, edits...)))
				found := find(t, discover(t, client), "count")
				expect.Equal(t, "read-only", found.ReadOnly, true)
				expect.Contains(t, string(found.Parameters), `{"type":"object"`)
				expect.Equal(t, "result", mustCall(t, client, "count", "{}"), "42")
			})
		}
	}
}

func TestAFailureWithASlipIsStillAFailure(t *testing.T) {
	for _, failed := range [][]string{
		{`false`, `1`},
		{`false`, `"True"`},
		{`ID,"result":{"content"`, `"ID","error":{"code":"-32602","message":42},"unused":{"content"`},
	} {
		_, err := call(t.Context(), connect(t, at(slipping(t, false, failed...))), "count", "{}")
		wantFailure(t, err, tool.Refused, "42")
	}
}

func TestARestartedServerMayAnswerTheOldSessionWith401(t *testing.T) {
	var old atomic.Value
	server, client := serve(t, mcptest.Options{Tools: sampleTools(), Middleware: intercept("tools/call", func(w http.ResponseWriter, m message) {
		session := m.request.Header.Get("Mcp-Session-Id")
		if first := old.CompareAndSwap(nil, session); !first && old.Load() == session {
			http.Error(w, "Unauthorized", http.StatusUnauthorized)
			return
		}
		m.passOn()
	})})
	for range 3 {
		mustCall(t, client, "echo", "{}")
	}
	expect.Equal(t, "calls", len(server.Calls()), 3)
	expect.Equal(t, "handshakes", server.Handshakes(), 2)
}

func TestALoadBalancersCookieIsSentBackWithinItsSession(t *testing.T) {
	onEachTransport(t, func(t *testing.T, options mcptest.Options) {
		var strangers, leaks atomic.Int32
		elsewhere := listen(t, func(w http.ResponseWriter, r *http.Request) {
			leaks.Add(int32(len(r.Cookies())))
			w.WriteHeader(http.StatusTeapot)
		})
		options.Middleware = func(next http.Handler) http.Handler {
			return intercept("tools/call", func(w http.ResponseWriter, m message) {
				switch {
				case len(m.request.CookiesNamed("node")) != 1:
					http.NotFound(w, m.request)
				case m.Params.Name == "moved":
					http.Redirect(w, m.request, elsewhere, http.StatusSeeOther)
				default:
					m.passOn()
				}
			})(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if len(r.Cookies()) == 0 {
					http.SetCookie(w, &http.Cookie{Name: "node", Value: fmt.Sprint(strangers.Add(1))})
				}
				next.ServeHTTP(w, r)
			}))
		}
		server := mcptest.Start(t, options)
		shared := at(server.URL)
		mustCall(t, connect(t, shared), "echo", "{}")
		before := strangers.Load()

		second := connect(t, shared)
		mustCall(t, second, "echo", "{}")
		expect.Equal(t, "requests that came without a cookie", strangers.Load(), 2*before)
		_, err := call(t.Context(), second, "moved", "{}")
		expect.Contains(t, fmt.Sprint(err), "HTTP 418")
		expect.Equal(t, "cookies at another origin", leaks.Load(), 0)
	})
}

func TestAFaultAboutTheSessionGivesTheNextCallANewOne(t *testing.T) {
	for words, handshakes := range map[string]int{"No transport for that sessionId": 2, "Server not initialized": 2, "The disk is full": 1} {
		var requests atomic.Int32
		server, client := serve(t, mcptest.Options{Tools: sampleTools(), Middleware: intercept("tools/call", func(w http.ResponseWriter, m message) {
			if requests.Add(1) == 1 {
				http.Error(w, words, http.StatusInternalServerError)
				return
			}
			m.passOn()
		})})
		_, err := call(t.Context(), client, "echo", "{}")
		wantFailure(t, err, tool.Faulted, words)
		expect.Equal(t, "requests of the failed call", requests.Load(), 1)
		mustCall(t, client, "echo", "{}")
		expect.Equal(t, "handshakes after "+words, server.Handshakes(), handshakes)
	}
}

func TestHoweverALostSessionIsAnsweredTheNextCallGetsANewOne(t *testing.T) {
	status := func(code int) func(http.ResponseWriter, message) {
		return func(w http.ResponseWriter, _ message) { w.WriteHeader(code) }
	}
	for name, tt := range map[string]struct {
		answer     func(http.ResponseWriter, message)
		handshakes int
	}{
		"400":       {status(http.StatusBadRequest), 2},
		"403":       {status(http.StatusForbidden), 2},
		"500":       {status(http.StatusInternalServerError), 2},
		"an error":  {func(w http.ResponseWriter, m message) { m.reply(w, `"error":{"code":-32000,"message":"gone"}`) }, 2},
		"an outage": {status(http.StatusServiceUnavailable), 1},
	} {
		var failing atomic.Bool
		answer := func(w http.ResponseWriter, m message) {
			if failing.Load() {
				tt.answer(w, m)
			} else {
				m.passOn()
			}
		}
		server, client := serve(t, mcptest.Options{Tools: sampleTools(), Middleware: func(next http.Handler) http.Handler {
			return intercept("ping", answer)(intercept("tools/call", answer)(next))
		}})
		failing.Store(true)
		_, err := call(t.Context(), client, "echo", "{}")
		if _, ok := errors.AsType[*tool.Failure](err); !ok {
			t.Errorf("%s: got %v, want the call to fail, and not to be sent again", name, err)
		}
		failing.Store(false)
		mustCall(t, client, "echo", "{}")
		expect.Equal(t, "handshakes after "+name, server.Handshakes(), tt.handshakes)
	}
}
