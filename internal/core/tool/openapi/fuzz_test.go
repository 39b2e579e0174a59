package openapi_test

import (
	"bufio"
	"bytes"
	"errors"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
)

const (
	fuzzed3 = v30 + `servers: [{url: "https://{h}/v1", variables: {h: {default: example.com}}}]
paths:
  /a/{id}/b/{m}?k={q}:
    parameters: [{name: id, in: path}, {name: m, in: path, style: matrix, explode: true}, {name: q, in: path}]
    put:
      parameters: [{name: f, in: query, style: deepObject}, {name: o, in: query, allowReserved: true}, {name: h, in: header}, {name: c, in: cookie}]
      requestBody: {content: {multipart/form-data: {schema: {properties: {file: {format: binary}, x: {}}}, encoding: {x: {contentType: text/plain}}}}}
  /pets:
    post: {operationId: add, requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/P"}}}}}
components:
  schemas:
    P: {oneOf: [{$ref: "#/components/schemas/C"}], discriminator: {propertyName: t, mapping: {c: C}}, nullable: true}
    C: {allOf: [{$ref: "#/components/schemas/P"}, {properties: {n: {type: integer, minimum: 1, exclusiveMinimum: true, enum: [2], readOnly: true}}}]}
`
	fuzzed2 = v20 + `host: example.com
paths:
  /a/{id}:
    post:
      consumes: [application/x-www-form-urlencoded]
      parameters: [{name: id, in: path, type: string}, {name: x, in: formData, type: array, items: [{}], collectionFormat: pipes}]
    put: {parameters: [{name: b, in: body, schema: {$ref: "#/$defs/d"}}]}
$defs: {d: {type: file, example: 1}}
`
	fuzzedArguments = `{"id": "a/b", "m": {"k": [1]}, "q": "&", "f": {"a": {"b": [1]}}, "o": {"z": "%41#"}, "h": ["x"], "c": "a;b",
		"file": "data:text/plain;name=a.txt;base64,YQ==", "x": ["a", {}]}`
)

// FuzzImport wants a fault, or tools with legal and distinct names whose schemas
// compile and whose requests are sound.
func FuzzImport(f *testing.F) {
	f.Add(fuzzed3)
	f.Add(fuzzed2)
	legal := regexp.MustCompile(`^[\w-]{1,64}$`)
	f.Fuzz(func(t *testing.T, document string) {
		api, err := openapi.Import([]byte(document), openapi.Options{MaxBytes: 1 << 16, MaxDepth: 50, MaxTools: 20})
		if _, ok := errors.AsType[*fault.Error](err); ok {
			return
		} else if err != nil {
			t.Fatalf("not a fault: %v", err)
		}
		for i, found := range api.Tools {
			if _, err := tool.NewCompiler(50).Compile(found.Parameters); err != nil || !legal.MatchString(found.Name) || slices.Index(names(api), found.Name) != i {
				t.Fatalf("the tool %q has %s: %v", found.Name, found.Parameters, err)
			}
			soundRequest(t, found, fuzzedArguments)
		}
	})
}

// FuzzRequest wants no arguments to lead a request out of its operation.
func FuzzRequest(f *testing.F) {
	f.Add(fuzzedArguments)
	tools := []tool.Discovered{mustImport(f, fuzzed3).Tools[0], mustImport(f, fuzzed2).Tools[0]}
	f.Fuzz(func(t *testing.T, arguments string) {
		for i, segments := range []int{5, 3} {
			req := soundRequest(t, tools[i], arguments)
			if req == nil {
				continue
			}
			if strings.Count(req.URL.EscapedPath(), "/") != segments || !strings.HasPrefix(path.Clean(req.URL.Path), "/base/a/") ||
				len(req.URL.Query()["key"]) != 1 || len(req.Header["Idempotency-Key"]) != 1 {
				t.Fatalf("%s gives %s with %v", arguments, req.URL, req.Header)
			}
		}
	})
}

// soundRequest returns a call's request as a server reads it, or nil if it is refused.
func soundRequest(t *testing.T, found tool.Discovered, arguments string) *http.Request {
	req, err := newRequest(t, "https://example.com/base?key=1", found, arguments)
	if _, ok := errors.AsType[*tool.Failure](err); ok {
		return nil
	}
	var wire bytes.Buffer
	if err != nil || req.Write(&wire) != nil {
		t.Fatalf("%s cannot be sent: %v", arguments, err)
	}
	got, err := http.ReadRequest(bufio.NewReader(&wire))
	if err != nil || got.Host != "example.com" || got.URL.RawQuery != req.URL.RawQuery {
		t.Fatalf("%s gives %s, which is read as %+v, %v", arguments, req.URL, got, err)
	}
	return got
}
