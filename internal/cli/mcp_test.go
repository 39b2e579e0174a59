package cli_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/cli"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

// A stdio is a running toolroom mcp, as its client has it.
type stdio struct {
	t      *testing.T
	stdin  io.WriteCloser
	stdout io.ReadCloser
	lines  *bufio.Reader
	ended  func() outcome // waits for its end
}

func (e env) mcp(t *testing.T, args ...string) stdio {
	stdin, toStdin := io.Pipe()
	fromStdout, stdout := io.Pipe()
	ended := make(chan outcome, 1)
	go func() {
		var stderr strings.Builder
		p := cli.Process{Args: append([]string{"mcp"}, args...), Stdin: stdin, Stdout: stdout, Stderr: &stderr, Getenv: func(name string) string { return e[name] }}
		code := cli.Main(t.Context(), p)
		stdin.CloseWithError(fmt.Errorf("it has ended: %s", &stderr))
		stdout.Close()
		ended <- outcome{t: t, code: code, stderr: stderr.String()}
	}()
	s := stdio{t, toStdin, fromStdout, bufio.NewReader(fromStdout), sync.OnceValue(func() outcome { return <-ended })}
	t.Cleanup(func() { s.ended().exits(0) })
	return s
}

func (s stdio) send(format string, args ...any) stdio {
	s.t.Helper()
	if _, err := fmt.Fprintf(s.stdin, format+"\n", args...); err != nil {
		s.t.Fatal(err)
	}
	return s
}

func (s stdio) call(id int, tool, arguments string) stdio {
	s.t.Helper()
	return s.send(`{"jsonrpc": "2.0", "id": %d, "method": "tools/call", "params": {"name": %q, "arguments": %s}}`, id, tool, arguments)
}

// gets checks that the next line is JSON, and holds each text.
func (s stdio) gets(texts ...string) string {
	s.t.Helper()
	line, err := s.lines.ReadString('\n')
	if err != nil || !gjson.Valid(line) {
		s.t.Fatalf("got %q and %v", line, err)
	}
	expect.Contains(s.t, line, texts...)
	return line
}

// connect returns the official client's session, and a channel with its progress reports and notices.
func (s stdio) connect(revision string) (*sdk.ClientSession, chan string) {
	s.t.Helper()
	heard := make(chan string, 16)
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{
		ToolListChangedHandler:      func(context.Context, *sdk.ToolListChangedRequest) { heard <- "changed" },
		ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) { heard <- r.Params.Message },
	})
	listening := make(chan struct{})
	acknowledge := sync.OnceFunc(func() { close(listening) })
	client.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, r sdk.Request) (sdk.Result, error) {
			if method == "notifications/subscriptions/acknowledged" {
				acknowledge()
			}
			return next(ctx, method, r)
		}
	})
	session, err := client.Connect(s.t.Context(), &sdk.IOTransport{Reader: s.stdout, Writer: s.stdin}, &sdk.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		s.t.Fatal(err)
	}
	expect.Equal(s.t, "revision", session.InitializeResult().ProtocolVersion, revision)
	if revision == mcptest.Stateless { // on stdio, Connect does not wait for its subscription
		<-listening
	}
	return session, heard
}

func answerOf(result *sdk.CallToolResult, err error) string {
	if err != nil {
		return err.Error()
	}
	return result.Content[0].(*sdk.TextContent).Text
}

func TestMCPInEachRevision(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.MCP("m",
		mcptest.Tool{Name: "echo", Schema: `{"type": "object", "properties": {"town": {"type": "string", "x-mcp-header": "Town"}}}`},
		mcptest.Tool{Name: "watch", ReadOnly: true, Handler: func(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			_ = r.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Message: "watching"})
			<-ctx.Done()
			return nil, ctx.Err()
		}})
	in.Toolset("shop", Bind("m"))
	in.Do("PUT /toolsets/shop/labels/live", `{"version": 1}`)
	e := env{"TOOLROOM_SERVER": in.URL, "TOOLROOM_TOKEN": in.Limited("agent", "runner", `"toolsets": ["shop@live"]`).Token}

	var notices []chan string
	for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", mcptest.Stateless} {
		session, heard := e.mcp(t, "shop@live").connect(revision)
		notices = append(notices, heard)

		ctx, cancel := context.WithCancel(t.Context())
		go session.CallTool(ctx, &sdk.CallToolParams{Name: "watch", Meta: sdk.Meta{"progressToken": "p"}}) //nolint:errcheck // it is cancelled
		expect.Equal(t, "progress", <-heard, "watching")
		echo := answerOf(session.CallTool(t.Context(), &sdk.CallToolParams{Name: "echo", Arguments: map[string]any{"town": "Tromsø"}}))
		expect.Equal(t, "a call beside it in "+revision, echo, `{"town":"Tromsø"}`)
		cancel()
		runSession := in.Await("/runs", "items.1.status", "cancelled").Field("items.0.session")
		in.Get("/runs?session="+runSession).Has("items.#.tool", `["echo","watch"]`)
	}
	in.Toolset("shop")
	in.Do("PUT /toolsets/shop/labels/live", `{"version": 2}`)
	for _, heard := range notices {
		expect.Equal(t, "notice", <-heard, "changed")
	}
}

func TestMCPFromAFile(t *testing.T) {
	t.Parallel()
	backend := StartBackend(t)
	server := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "find", Schema: `{"type": "object", "properties": {"team": {}, "id": {}}}`}}})
	e := env{"TOOLROOM_CONFIG": file(t, "c.yaml", fmt.Sprintf("mcpServers: {m: {url: %q}}", server.URL)), "CRM_KEY": "hush-hush-hush"}
	shop := file(t, "shop.json", "{"+Bind("m", `"fixed": {"team": "{{team}}"}`)+", "+Tools(
		HTTPTool("refund", "post", backend.URL+"/refund", `"approval": true`),
		HTTPTool("ship", "post", backend.URL+"/held/ship", `"timeout_ms": 300`),
		Tool("ask"),
		Tool("look", fmt.Sprintf(`"request": {"method": "get", "url": "%s/look", "headers": {"Authorization": "{{secrets.CRM_KEY}}"}}`, backend.URL)))+"}")
	data := t.TempDir()
	s := e.mcp(t, shop, "--var", "team=blue", "--secret", "CRM_KEY", "--max-request-bytes", "2000", "--data", data, "--session", "desk")
	other := e.mcp(t, shop, "--var", "team=red", "--secret", "CRM_KEY")

	s.call(9007199254740993, "find", `{"id": 12345678901234567890.10, "team": "red"}`).gets(`"id":9007199254740993,`, `12345678901234567890.10`, `\"team\":\"blue\"`)
	other.call(1, "find", `{}`).gets(`\"team\":\"red\"`)
	s.call(1, "look", `{}`).gets("GET /look", "redacted")
	for range 2 {
		if answer := s.call(2, "refund", `{}`).gets(`"isError":true`, "has not been sent, and will not be"); strings.Contains(answer, "/runs/") {
			t.Errorf("it links to a page that nobody serves: %s", answer)
		}
		s.call(3, "ship", `{}`).gets(`"isError":true`, "may or may not have taken effect")
	}
	s.call(4, "ask", `{}`).gets("needs a person to answer it")
	expect.Equal(t, "refunds", len(backend.Requests("/refund")), 0)
	expect.Equal(t, "shipments", len(backend.Requests("/held/ship")), 1)

	long := strings.Repeat("x", 10_000)
	s.send("\r\nnot JSON").gets(`"id":null`, "-32700")
	s.send(`[{"jsonrpc": "2.0", "id": 5, "method": "ping"}]`).gets("batches are not taken")
	s.send(`{"jsonrpc": "2.0", "id": "a", "method": "no/such"}`).gets(`"id":"a"`, "-32601")
	s.call(6, "find", `{"id": "`+long+`"}`).gets(`"id":6`, "limit of 2000 bytes")
	s.send(`{"method": "tools/call", "params": {"id": %q}, "id": 7}`, long).gets(`"id":7`, "limit of 2000 bytes")
	e.run(t, "mcp", "shop", "--data", data).exits(2, "another Toolroom process")

	s.send(`{"jsonrpc": "2.0", "id": 8, "method": "tools/list"}`).stdin.Close()
	s.gets(`"name":"refund"`)
	s.ended().exits(0, "those of these tools are refused: refund")

	kept := serveProcess(t, data, Token, "TOOLROOM_ADMIN_TOKEN="+Token)
	kept.Get("/runs?session=desk").Has("items.#.tool", `["ask","refund","ship","refund","look","find"]`)
	kept.Get("/inbox").Has("items.#", "1", "items.0.call.name", "ship")
}

func TestMCPRefusesAtItsStart(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Toolset("shop")
	onServer := func(args ...string) []string { return append([]string{"--server", in.URL, "--token", Token}, args...) }
	plain := file(t, "plain.yaml", "tools: []")
	fixed := file(t, "fixed.yaml", `bindings: [{endpoints: [{endpoint: m, fixed: {team: "{{team}}"}}]}]`)
	server := mcptest.Start(t, mcptest.Options{Tools: []mcptest.Tool{{Name: "find", Schema: `{"type": "object", "properties": {"team": {}}}`}}})
	config := file(t, "c.yaml", fmt.Sprintf("mcpServers: {m: {url: %q}}", server.URL))
	for want, args := range map[string][]string{
		"mcp takes one toolset":                 {},
		"no such file":                          {"missing.yaml"},
		"for a saved toolset, add --server":     {"shop"},
		"t.yaml: line 2: model: unknown field":  {file(t, "t.yaml", "name: t\nmodel: a/b")},
		"fixed.yaml: line 1: bindings[0]":       {fixed},
		"add --var team=VALUE":                  {fixed, "--config", config},
		"--var team: is not read":               {plain, "--var", "team=blue"},
		"serves only the toolsets that it has":  onServer(plain),
		"variables are those of the token":      onServer("shop", "--var", "team=blue"),
		`no toolset "shpo"`:                     onServer("shpo"),
		`no label "shop@prod"`:                  onServer("shop@prod"),
		`"nowhere"`:                             onServer("shop", "--project", "nowhere"),
		"not valid":                             onServer("shop", "--token", "wrong"),
		"session: must not begin or end with a": onServer("shop", "--session", " a"),
	} {
		env{}.run(t, append([]string{"mcp"}, args...)...).exits(2, want).prints("")
	}
	in.Stop()
	env{}.run(t, append([]string{"mcp"}, onServer("shop")...)...).exits(1, in.URL).prints("")
}

// A front is a proxy at an address that stays the same when its install restarts.
type front struct {
	in     *Install
	addr   string
	server *httptest.Server
}

// open listens, and passes requests to where the install is now.
func (f *front) open() {
	target, _ := url.Parse(f.in.URL)
	listener, err := net.Listen("tcp", f.addr)
	if err != nil {
		f.in.TB.Fatal(err)
	}
	f.addr = listener.Addr().String()
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	f.server = &httptest.Server{Listener: listener, Config: &http.Server{Handler: proxy}}
	f.server.Start()
	f.in.TB.Cleanup(f.cut)
}

// cut ends every connection at once, as the death of a server does.
func (f *front) cut() { f.server.Config.Close() }

func TestMCPOutlastsARestart(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{"2025-11-25", mcptest.Stateless} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			in, backend := Start(t), StartBackend(t)
			ship := HTTPTool("ship", "post", backend.URL+"/held/ship")
			in.Toolset("shop", Tools(ship))
			address := &front{in: in, addr: "127.0.0.1:0"}
			address.open()
			session, heard := env{"TOOLROOM_TOKEN": Token}.mcp(t, "shop", "--server", "http://"+address.addr).connect(revision)
			answers := make(chan string)
			call := func() { answers <- answerOf(session.CallTool(t.Context(), &sdk.CallToolParams{Name: "ship"})) }

			in.Toolset("shop", Tools(ship, Tool("a")))
			expect.Equal(t, "notice", <-heard, "changed")
			go call()
			<-backend.Held
			address.cut()
			expect.Contains(t, <-answers, "has no outcome yet", "make the same call again")

			go call() // which waits for the server
			in.Await("/runs", "items.0.status", "running")
			in.Toolset("shop", Tools(ship, Tool("b")))
			address.open()
			expect.Equal(t, "notice", <-heard, "changed")
			backend.Release()
			expect.Contains(t, <-answers, "POST /held/ship")
			expect.Equal(t, "shipments", len(backend.Requests("/held/ship")), 1)
		})
	}
}

func TestMCPWriteOutlivesItsClient(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	in.Toolset("shop", Tools(HTTPTool("ship", "post", backend.URL+"/held/ship")))
	e := env{"TOOLROOM_SERVER": in.URL, "TOOLROOM_TOKEN": Token}

	left := e.mcp(t, "shop").call(1, "ship", `{}`)
	<-backend.Held
	left.stdin.Close()
	left.ended().exits(0)

	deaf := e.mcp(t, "shop").call(1, "ship", `{}`)
	deaf.stdout.Close()
	backend.Release()
	deaf.ended().exits(0)

	e.mcp(t, "shop").call(1, "ship", `{}`).gets("POST /held/ship")
	expect.Equal(t, "shipments", len(backend.Requests("/held/ship")), 1)
}
