package openapi_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
)

func TestWhatCannotBeImportedIsNamed(t *testing.T) {
	opts := openapi.Options{MaxBytes: 4000, MaxDepth: 10, MaxTools: 2}
	deep := strings.Repeat("[", 10) + strings.Repeat("]", 10)
	shared := strings.Repeat("{$ref: '#/p'},", 100)
	for _, tt := range []struct {
		document string
		kind     fault.Kind
		want     string
	}{
		{"", fault.KindMalformed, "empty"},
		{"just words", fault.KindInvalid, "not OpenAPI"},
		{`[1]`, fault.KindInvalid, "not OpenAPI"},
		{`{"asyncapi": "3.0.0"}`, fault.KindInvalid, `no "openapi" or "swagger" field`},
		{"\n<!DOCTYPE html><title>Docs: API</title>", fault.KindInvalid, "not the page that shows it"},
		{`{"swaggerVersion": "1.2"}`, fault.KindInvalid, `the version is "1.2"`},
		{"openapi: 4.0.0", fault.KindInvalid, `the version is "4.0.0"`},
		{"{\"openapi\": \"3.0.0\",\n\"paths\": {,}}", fault.KindMalformed, "line 2"},
		{`{"openapi": "3.0.0"} {}`, fault.KindMalformed, "not valid JSON"},
		{v30 + "paths:\n\t/x: {}", fault.KindMalformed, "line 3"},
		{v30 + "#" + strings.Repeat("x", 4000), fault.KindTooLarge, "4000 bytes (--max-spec-bytes)"},
		{`{"openapi": "3.0.0"}` + strings.Repeat(" ", 4000), fault.KindTooLarge, "4000 bytes (--max-spec-bytes)"},
		{v30 + "a: &a " + strings.Repeat("x", 1000) + "\nb: [*a, *a, *a, *a, *a]", fault.KindTooLarge, "--max-spec-bytes"},
		{v30 + "p: {name: a, in: query, description: " + strings.Repeat("x", 1000) + "}\npaths: {/x: {get: {parameters: [" + shared + "]}}}", fault.KindTooLarge, "references expand it"},
		{v30 + "x: " + deep, fault.KindMalformed, "10 levels (--max-nesting)"},
		{`{"openapi": "3.0.0", "x": ` + deep + "}", fault.KindMalformed, "10 levels (--max-nesting)"},
		{v30 + "paths: {/x: {get: {}, put: {}, post: {}}}", fault.KindTooLarge, "2 operations (--max-endpoint-tools)"},
	} {
		_, err := openapi.Import([]byte(tt.document), opts)
		expect.Error(t, err, tt.want)
		if !fault.Is(err, tt.kind) {
			t.Errorf("%.40q: got %#v, want a fault of kind %d", tt.document, err, tt.kind)
		}
	}
	expect.DeepEqual(t, "tools at the limit", len(importWith(t, v30+"paths: {/x: {get: {}, put: {}}}", opts).Tools), 2)
}

func TestAFlawCostsOnlyItsOwnPlace(t *testing.T) {
	api := mustImport(t, `{"openapi": "3.2.0", "info": {"title": "Old", "title": "Pets"}, "paths": {
		"x-note": "not a path",
		"/a": [],
		"/b": {"get": "nothing", "put": {"tags": {}, "summary": 404, "parameters": {}}},
		"/c": {"$ref": "#/paths/~1c"},
		"/d": {"$ref": "#/paths/~1b", "post": {"requestBody": {"$ref": "#/gone"}}},
		"/e/{id}": {"get": {"parameters": [
			{"name": "q", "in": "query", "required": "true", "explode": 3, "style": "matrix"},
			{"name": "other", "in": "path"},
			{"in": "query"},
			{"name": "x", "in": "nowhere"},
			null
		], "requestBody": {"content": {"json": {}}}}}}}`)
	expect.DeepEqual(t, "title", api.Title, "Pets")
	expect.DeepEqual(t, "tools", fmt.Sprint(names(api)), "[put_b put_d post_d get_e_by_id]")
	want := map[string]string{
		"/openapi":                                      "read as 3.1",
		"/info/title":                                   "given twice",
		"/paths/~1a":                                    "not an object",
		"/paths/~1b/get":                                "not an object",
		"/paths/~1b/put/tags":                           "wrong type",
		"/paths/~1b/put/parameters":                     "not a list",
		"/paths/~1c/$ref":                               "never end",
		"/paths/~1d/post/requestBody":                   "any JSON",
		"/paths/~1d/post/requestBody/$ref":              "not in the document",
		"/paths/~1e~1{id}/get":                          "{id} is not declared",
		"/paths/~1e~1{id}/get/parameters/0/explode":     "wrong type",
		"/paths/~1e~1{id}/get/parameters/0/style":       "form is used",
		"/paths/~1e~1{id}/get/parameters/1":             "no {other}",
		"/paths/~1e~1{id}/get/parameters/2":             "needs a name",
		"/paths/~1e~1{id}/get/parameters/3":             "needs a name",
		"/paths/~1e~1{id}/get/requestBody":              "any JSON",
		"/paths/~1e~1{id}/get/requestBody/content/json": "not a media type",
	}
	for location, text := range want {
		wantWarning(t, api, location, text)
	}
	expect.DeepEqual(t, "warnings", len(api.Warnings), len(want))
	expect.DeepEqual(t, "description", api.Tools[0].Description, "404\n\nPUT /b")
	expect.Error(t, validate(api.Tools[3], `{"id":"1"}`), "'q'")
	expect.DeepEqual(t, "request", send(t, api.Tools[3], `{"id":"1","q":[2,3]}`).RequestURI, "/e/1?q=2&q=3")
}

func TestWarningsAreBounded(t *testing.T) {
	api := mustImport(t, v30+"paths: {/x: {get: {parameters: ["+strings.Repeat("1,", 250)+"]}}}")
	expect.DeepEqual(t, "warnings", len(api.Warnings), 201)
	wantWarning(t, api, "", "and 50 more")
}

func TestReferencesOutOfTheDocumentAreNotFollowed(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) { t.Errorf("%s was fetched", req.URL) }))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(file, []byte(`{"type":"integer"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	opts := defaults()
	opts.Location = server.URL + "/openapi.yaml"
	for _, ref := range []string{server.URL + "/schema.json", "schema.json#/Pet", "file://" + file, file} {
		api := importWith(t, withContent(fmt.Sprintf("application/json: {schema: {$ref: %q}}", ref)), opts)
		wantWarning(t, api, "/paths/~1x/post/requestBody/content/application~1json/schema/$ref", "never fetched")
		expect.DeepEqual(t, ref, validate(api.Tools[0], `{"body":"anything"}`), nil)
	}
}

func TestNamesAreLegalDistinctAndIndependentOfOrder(t *testing.T) {
	long := strings.Repeat("long", 20)
	paths := []string{
		"/a: {get: {operationId: listPets}}",
		"/b: {get: {operationId: 'repos/list (all)'}}",
		"/c: {get: {operationId: chat.post}}",
		"/d: {get: {operationId: chat_post}}",
		"/e: {get: {operationId: twice}}",
		"/f: {get: {operationId: twice}}",
		"/g: {get: {operationId: " + long + "1}}",
		"/h: {get: {operationId: " + long + "2}}",
		"/i: {get: {operationId: 一覧}}",
	}
	document := func() string { return v30 + "paths: {" + strings.Join(paths, ", ") + "}" }
	api := mustImport(t, document())
	got := names(api)
	expect.DeepEqual(t, "names", strings.Join(got, " "), "listPets repos_list_all chat_post_24792510 chat_post twice_c7c8a10a twice_915fa4b8 "+
		long[:55]+"_b474b1f1 "+long[:55]+"_f987601c get_i")
	wantWarning(t, api, "/paths/~1f/get/operationId", got[5])
	wantWarning(t, api, "/paths/~1i/get/operationId", "get_i")
	for id, name := range map[string]string{"ｌｉｓｔ": "get_x", "größe": "gr_e", "'?'": "get_x"} {
		wantWarning(t, mustImport(t, v30+"paths: {/x: {get: {operationId: "+id+"}}}"), "/paths/~1x/get/operationId", "is named "+name)
	}
	if slices.ContainsFunc(got, func(name string) bool { return !llm.PortableName(name) }) {
		t.Errorf("not every provider takes %v", got)
	}
	slices.Reverse(paths)
	slices.Reverse(got)
	expect.DeepEqual(t, "names in reverse", fmt.Sprint(names(mustImport(t, document()))), fmt.Sprint(got))
}

func TestDescriptionsAndHints(t *testing.T) {
	api := mustImport(t, v30+`
paths:
  /pets:
    summary: All pets
    head: {}
    get: {summary: List pets, description: List pets by age.}
    put: {summary: Replace, description: Use PATCH., deprecated: true, tags: [pets]}
    post: {description: `+strings.Repeat("é", 1000)+`}
`)
	for i, want := range []string{"true All pets\n\nHEAD /pets", "true List pets by age.\n\nGET /pets", "false Deprecated.\n\nReplace\n\nUse PATCH.\n\nPUT /pets"} {
		expect.DeepEqual(t, "read-only and description", fmt.Sprint(api.Tools[i].ReadOnly, " ", api.Tools[i].Description), want)
	}
	expect.DeepEqual(t, "annotations", string(api.Tools[2].Annotations), `{"method":"PUT","path":"/pets","tags":["pets"],"deprecated":true}`)
	if long := api.Tools[3].Description; len(long) > 1024 || !utf8.ValidString(long) || !strings.HasSuffix(long, "é…\n\nPOST /pets") {
		t.Errorf("a long description became %q", long)
	}
}

func TestBaseURLs(t *testing.T) {
	const fetched = "http://user:word@docs.test:8080/api/spec.json?key=secret"
	for _, tt := range []struct{ document, location, want, warningAt, warning string }{
		{v30 + "servers: [{url: 'https://a.test/v1/'}, {url: 'https://b.test'}]", fetched, "https://a.test/v1", "", ""},
		{v30 + "servers: [{url: 'https://{r}.test:{p}', variables: {r: {enum: [eu]}, p: {default: 8443}}}]", "", "https://eu.test:8443", "", ""},
		{v30 + "servers: [{url: 'https://{tenant}.test'}, {url: 'wss://a.test'}, {url: 'https://b.test'}]", "", "https://b.test", "/servers/1", "skipped, as the server must"},
		{v30 + "servers: [{url: 'https://{tenant}.test'}]", fetched, "", "/servers/0", "a variable without a default"},
		{v30 + "servers: [{url: v2}]", fetched, "http://docs.test:8080/api/v2", "", ""},
		{v30 + "servers: [{url: /v2}]", "", "", "/servers", "the server has no host"},
		{v30, fetched, "http://docs.test:8080", "", ""},
		{v30, "", "", "", ""},
		{v20 + "host: a.test\nbasePath: /v1\nschemes: [http, https]", fetched, "https://a.test/v1", "", ""},
		{v20 + "host: a.test\nschemes: [http]", "", "http://a.test", "", ""},
		{v20 + "host: a.test", "", "https://a.test", "", ""},
		{v20 + "host: a.test", fetched, "http://a.test", "", ""},
		{v20 + "basePath: /v1", fetched, "http://docs.test:8080/v1", "", ""},
	} {
		opts := defaults()
		opts.Location = tt.location
		api := importWith(t, tt.document+"\npaths: {/x: {get: {}}}", opts)
		expect.DeepEqual(t, tt.document, api.BaseURL, tt.want)
		if tt.warningAt != "" {
			wantWarning(t, api, tt.warningAt, tt.warning)
		} else if len(api.Warnings) > 0 {
			t.Errorf("%s: got the warnings %v", tt.document, api.Warnings)
		}
	}
	expect.DeepEqual(t, "a path's server", mustImport(t, v30+"paths: {/x: {servers: [{url: 'https://a.test'}], get: {}}}").BaseURL, "https://a.test")
}

func TestAnOperationsOwnServerChangesOnlyThePath(t *testing.T) {
	api := mustImport(t, v30+`
servers: [{url: 'https://api.test/v1'}]
paths:
  /new: {servers: [{url: 'https://api.test/v2'}], get: {}}
  /files: {get: {servers: [{url: 'https://files.test/upload'}]}}
`)
	wantWarning(t, api, "/paths/~1files/get/servers", "https://files.test/upload")
	for i, want := range []string{"http://proxy.test/api/v2/new", "http://proxy.test/api/v1/files"} {
		req, err := newRequest(t, "http://proxy.test/api/v1", api.Tools[i], `{}`)
		if err != nil {
			t.Fatal(err)
		}
		expect.DeepEqual(t, "URL", req.URL.String(), want)
	}
}

func TestAKeyThatYAMLGivesTwiceIsOneFlaw(t *testing.T) {
	api, err := openapi.Import([]byte("openapi: 3.0.0\npaths:\n  /a:\n    get: {operationId: first, operationId: last}\n"), defaults())
	if err != nil || api.Tools[0].Name != "last" || !strings.Contains(fmt.Sprint(api.Warnings), "/paths/~1a/get/operationId it is given twice") {
		t.Errorf("%+v, %v", api, err)
	}
}
