package mcptool_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

var limits = mcptool.Limits{MaxTools: 300, MaxReplyBytes: 64 << 10, MaxDepth: 20}

// TestMain lets the test binary be a stdio server, or the conformance client.
func TestMain(m *testing.M) {
	switch {
	case os.Getenv(roleVariable) != "":
		play(os.Getenv(roleVariable))
	case os.Getenv(scenarioVariable) != "":
		conform()
	default:
		m.Run()
	}
}

func loopbackClient() *http.Client {
	policy, _ := egress.NewPolicy(false, []string{"127.0.0.1", "::1"})
	return egress.NewClient(policy, nil)
}

func at(url string) mcptool.Server { return mcptool.Server{URL: url, Client: loopbackClient()} }

func connect(t *testing.T, server mcptool.Server) *mcptool.Client {
	client := mcptool.New(server, limits)
	t.Cleanup(func() { client.Close() })
	return client
}

func serve(t *testing.T, options mcptest.Options) (*mcptest.Server, *mcptool.Client) {
	server := mcptest.Start(t, options)
	return server, connect(t, at(server.URL))
}

// onEachTransport runs a test against a server of each kind that speaks HTTP.
func onEachTransport(t *testing.T, test func(*testing.T, mcptest.Options)) {
	for name, options := range map[string]mcptest.Options{
		"streamable":     {},
		"json":           {Transport: mcptest.StreamableJSON},
		"sse":            {Transport: mcptest.LegacySSE},
		"stateless":      {Revision: mcptest.Stateless},
		"stateless json": {Revision: mcptest.Stateless, Transport: mcptest.StreamableJSON},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options.Tools = sampleTools()
			test(t, options)
		})
	}
}

// A message is a JSON-RPC request that a test has intercepted.
type message struct {
	ID     jsontext.Value `json:"id"`
	Method string         `json:"method"`
	Params struct {
		Name   string  `json:"name"`
		Cursor *string `json:"cursor"`
	} `json:"params"`

	request *http.Request
	passOn  func()
}

// intercept returns middleware that takes the requests for one method.
func intercept(method string, answer func(http.ResponseWriter, message)) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			m := message{request: r, passOn: func() { next.ServeHTTP(w, r) }}
			if json.Unmarshal(body, &m) == nil && m.Method == method {
				answer(w, m)
			} else {
				m.passOn()
			}
		})
	}
}

// reply writes a response with one more member, such as `"result":{}`.
func (m message) reply(w http.ResponseWriter, member string) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%s}`, m.ID, member)
}

// refuse writes a JSON-RPC error with an HTTP status.
func (m message) refuse(w http.ResponseWriter, status, code int, text string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	m.reply(w, fmt.Sprintf(`"error":{"code":%d,"message":%q}`, code, text))
}

// answering returns a client of a server that always gives one result to a method.
func answering(t *testing.T, method, result string) *mcptool.Client {
	_, client := serve(t, mcptest.Options{Middleware: intercept(method, func(w http.ResponseWriter, m message) {
		m.reply(w, `"result":`+result)
	})})
	return client
}

func call(ctx context.Context, client *mcptool.Client, name, arguments string) (tool.Result, error) {
	return client.Call(ctx, tool.Discovered{Name: name}, tool.Call{ID: "call-1", Arguments: jsontext.Value(arguments)})
}

func mustCall(t *testing.T, client *mcptool.Client, name, arguments string) string {
	t.Helper()
	result, err := call(t.Context(), client, name, arguments)
	if err != nil {
		t.Fatalf("%s failed: %v", name, err)
	}
	return result.Text
}

func discover(t *testing.T, client *mcptool.Client) tool.Catalog {
	t.Helper()
	catalog, err := client.Discover(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func find(t *testing.T, catalog tool.Catalog, name string) tool.Discovered {
	t.Helper()
	i := slices.IndexFunc(catalog.Tools, func(d tool.Discovered) bool { return d.Name == name })
	if i < 0 {
		t.Fatalf("%s was not discovered; the warnings are %v", name, catalog.Warnings)
	}
	return catalog.Tools[i]
}

func wantFailure(t *testing.T, err error, kind tool.FailureKind, parts ...string) {
	t.Helper()
	failure, ok := errors.AsType[*tool.Failure](err)
	if !ok || failure.Kind != kind {
		t.Fatalf("got %#v, want a failure of kind %d", err, kind)
	}
	expect.Contains(t, failure.Message, parts...)
}

func wantStage(t *testing.T, client *mcptool.Client, stage tool.Stage, parts ...string) {
	t.Helper()
	catalog, err := client.Discover(t.Context())
	diagnosis, ok := errors.AsType[*tool.StageError](err)
	if !ok || diagnosis.Stage != stage || diagnosis.Hint == "" || catalog.Tools != nil {
		t.Fatalf("got %d tools and %#v, want a hint at the stage %s", len(catalog.Tools), err, stage)
	}
	expect.Contains(t, diagnosis.Error(), parts...)
}
