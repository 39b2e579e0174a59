package openapi_test

import (
	"bytes"
	"flag"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
)

// The documents in these tests are made up, but for those of corpus_test.go.

const (
	v20 = "swagger: '2.0'\n"
	v30 = "openapi: 3.0.3\n"
	v31 = "openapi: 3.1.0\n"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may choose another
	m.Run()
}

func defaults() openapi.Options {
	return openapi.Options{MaxBytes: 32 << 20, MaxDepth: 200, MaxTools: 5000}
}

// importWith imports a document, and checks that each of its schemas compiles.
func importWith(t testing.TB, document string, opts openapi.Options) *openapi.API {
	t.Helper()
	api, err := openapi.Import([]byte(document), opts)
	if err != nil {
		t.Fatal(err)
	}
	compiler := tool.NewCompiler(opts.MaxDepth)
	for _, found := range api.Tools {
		if _, err := compiler.Compile(found.Parameters); err != nil {
			t.Fatalf("the schema of %s %v\n%s", found.Name, err, found.Parameters)
		}
	}
	return api
}

func mustImport(t testing.TB, document string) *openapi.API {
	t.Helper()
	return importWith(t, document, defaults())
}

// onlyTool imports a document of one operation that has no flaw.
func onlyTool(t testing.TB, document string) tool.Discovered {
	t.Helper()
	api := mustImport(t, document)
	if len(api.Tools) != 1 || len(api.Warnings) > 0 {
		t.Fatalf("got %d tools and the warnings %v, want one tool and no warning", len(api.Tools), api.Warnings)
	}
	return api.Tools[0]
}

func toolNamed(t testing.TB, api *openapi.API, name string) tool.Discovered {
	t.Helper()
	i := slices.Index(names(api), name)
	if i < 0 {
		t.Fatalf("there is no tool %s among %v", name, names(api))
	}
	return api.Tools[i]
}

func names(api *openapi.API) []string {
	var names []string
	for _, found := range api.Tools {
		names = append(names, found.Name)
	}
	return names
}

func validate(found tool.Discovered, arguments string) error {
	schema, err := tool.NewCompiler(200).Compile(found.Parameters)
	if err != nil {
		return err
	}
	return schema.Validate(jsontext.Value(arguments))
}

func newRequest(t testing.TB, baseURL string, found tool.Discovered, arguments string) (*http.Request, error) {
	return openapi.NewRequest(t.Context(), baseURL, found.Route, tool.Call{ID: "call_1", Arguments: jsontext.Value(arguments)})
}

// A recorded request is one as a server received it.
type recorded struct {
	*http.Request
	body string
}

// A recorder is a server on loopback that hands back each request it gets.
type recorder struct {
	*httptest.Server
	requests chan recorded
}

func newRecorder(t testing.TB) *recorder {
	c := &recorder{requests: make(chan recorded, 1)}
	c.Server = httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		req = req.Clone(t.Context())
		req.Body = io.NopCloser(bytes.NewReader(body))
		c.requests <- recorded{req, string(body)}
	}))
	t.Cleanup(c.Close)
	return c
}

// call does what a run does: it checks the arguments, and sends their request.
func (c *recorder) call(t testing.TB, found tool.Discovered, arguments string) recorded {
	t.Helper()
	if err := validate(found, arguments); err != nil {
		t.Fatalf("%s: %v\n%s", arguments, err, found.Parameters)
	}
	req, err := newRequest(t, c.URL, found, arguments)
	if err != nil {
		t.Fatalf("%s: %v", arguments, err)
	}
	resp, err := c.Client().Do(req)
	if err != nil {
		t.Fatal(err)
	}
	resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		t.Fatalf("%s: the server could not read the request: %s", arguments, resp.Status)
	}
	return <-c.requests
}

func send(t testing.TB, found tool.Discovered, arguments string) recorded {
	t.Helper()
	return newRecorder(t).call(t, found, arguments)
}

func wantWarning(t testing.TB, api *openapi.API, location, text string) {
	t.Helper()
	if !slices.ContainsFunc(api.Warnings, func(w tool.Warning) bool { return w.Location == location && strings.Contains(w.Message, text) }) {
		t.Errorf("got the warnings %v, want one at %s with %q", api.Warnings, location, text)
	}
}
