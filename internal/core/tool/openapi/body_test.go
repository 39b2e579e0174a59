package openapi_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
)

func withContent(content string) string {
	return v31 + "paths: {/x: {post: {requestBody: {content: {" + content + "}}}}}"
}

func TestEveryKindOfBody(t *testing.T) {
	const (
		fields = "{schema: {type: object, properties: {a: {}, b: {}}}}"
		binary = "{schema: {type: string, format: binary}}"
		form   = "application/x-www-form-urlencoded"
	)
	server := newRecorder(t)
	for _, tt := range []struct{ name, content, arguments, wantType, wantBody string }{
		{"fields", "application/json: " + fields, `{"b":[1.0,9007199254740993],"a":"<é>"}`, "application/json", `{"a":"<é>","b":[1.0,9007199254740993]}`},
		{"an optional body left out", "application/json: " + fields, `{}`, "", ""},
		{"a list", "application/json: {schema: {type: array}}", `{"body":[{"a":1}]}`, "application/json", `[{"a":1}]`},
		{"a string", "application/json: {schema: {type: string}}", `{"body":"hi"}`, "application/json", `"hi"`},
		{"null", "application/json: {}", `{"body":null}`, "application/json", "null"},
		{"any object", "application/json: {schema: {type: object}}", `{"body":{"z":1}}`, "application/json", `{"z":1}`},
		{"open fields", "application/json: {schema: {properties: {a: {}}, additionalProperties: true}}", `{"body":{"z":1}}`, "application/json", `{"z":1}`},
		{"alternatives", "application/json: {schema: {oneOf: [{required: [a]}, {required: [b]}]}}", `{"body":{"b":1}}`, "application/json", `{"b":1}`},
		{"allOf", "application/json: {schema: {allOf: [{properties: {a: {}}}, {properties: {b: {}}}]}}", `{"a":1,"b":2}`, "application/json", `{"a":1,"b":2}`},
		{"a kind of JSON", "application/merge-patch+json: " + fields, `{"a":null}`, "application/merge-patch+json", `{"a":null}`},
		{"JSON before all else", "application/xml: {}, application/json-patch+json: {}, application/json: {}", `{"body":1}`, "application/json", "1"},
		{"any type", "'*/*': " + fields, `{"a":1}`, "application/json", `{"a":1}`},
		{"JSON lines", "application/x-ndjson: {schema: {type: array}}", `{"body":[{"a":1},"b"]}`, "application/x-ndjson", "{\"a\":1}\n\"b\"\n"},
		{"YAML", "application/yaml: " + fields, `{"body":{"a":1}}`, "application/yaml", `{"a":1}`},
		{"a form", form + ": " + fields, `{"a":["x y","&"],"b":{"c":1}}`, form, "a=x%20y&a=%26&b=%7B%22c%22%3A1%7D"},
		{"an open form", form + ": {}", `{"body":{"k=":true,"n":null}}`, form, "k%3D=true"},
		{
			"a form with styles", form + ": {schema: {properties: {a: {}, b: {}}}, encoding: {a: {explode: false}, b: {style: deepObject}}}",
			`{"a":[1,2],"b":{"c":[3]}}`, form, "a=1,2&b%5Bc%5D%5B0%5D=3",
		},
		{"text", "text/plain: {schema: {type: string}}", `{"body":"é \"x\"\n"}`, "text/plain; charset=utf-8", "é \"x\"\n"},
		{"text that looks like a file", "text/csv: {}", `{"body":"data:,a"}`, "text/csv; charset=utf-8", "data:,a"},
		{"a number as text", "'text/*': {schema: {type: integer}}", `{"body":7}`, "text/plain; charset=utf-8", "7"},
		{"another charset", "'text/plain; charset=latin1': {}", `{"body":"é"}`, "text/plain; charset=utf-8", "é"},
		{"XML", "application/xml: {}", `{"body":"<a/>"}`, "application/xml", "<a/>"},
		{"a file as text", "application/octet-stream: {}", `{"body":"plain"}`, "application/octet-stream", "plain"},
		{"a file as bytes", "application/json: " + binary + ", application/x-tar: " + binary, `{"body":"data:;base64,AP8="}`, "application/x-tar", "\x00\xff"},
		{"a file of its own type", "'image/*': {}", `{"body":"data:image/gif;base64,R0lG"}`, "image/gif", "GIF"},
		{"a file of the declared type", "application/octet-stream: {}", `{"body":"data:image/gif;base64,R0lG"}`, "application/octet-stream", "GIF"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got := server.call(t, onlyTool(t, withContent(tt.content)), tt.arguments)
			expect.DeepEqual(t, "type", got.Header.Get("Content-Type"), tt.wantType)
			expect.DeepEqual(t, "body", got.body, tt.wantBody)
		})
	}
}

func TestARequiredBodyIsSentEvenIfEmpty(t *testing.T) {
	found := onlyTool(t, v20+`paths: {/x: {post: {parameters: [{name: pet, in: body, required: true, schema: {properties: {a: {}}}}]}}}`)
	got := send(t, found, `{}`)
	expect.DeepEqual(t, "body", got.Header.Get("Content-Type")+" "+got.body, "application/json {}")
}

func TestAnXMLSchemaGivesWayToText(t *testing.T) {
	api := mustImport(t, withContent("application/xml: {schema: {type: object}}"))
	wantWarning(t, api, "/paths/~1x/post/requestBody", "writes the body as text")
	expect.DeepEqual(t, "body", send(t, api.Tools[0], `{"body":"<pet/>"}`).body, "<pet/>")
}

// partsOf spells each part as name|filename|type|content.
func partsOf(t *testing.T, got recorded) string {
	t.Helper()
	reader, err := got.MultipartReader()
	if err != nil {
		t.Fatal(err)
	}
	var parts []string
	for part, err := reader.NextPart(); err == nil; part, err = reader.NextPart() {
		content, _ := io.ReadAll(part)
		parts = append(parts, fmt.Sprintf("%s|%s|%s|%s", part.FormName(), part.FileName(), part.Header.Get("Content-Type"), content))
	}
	return strings.Join(parts, " ")
}

func TestMultipartBodies(t *testing.T) {
	found := onlyTool(t, v31+`
paths:
  /x:
    post:
      requestBody:
        content:
          multipart/form-data:
            schema:
              properties:
                plain: {}
                typed: {}
                csv: {}
                spread: {}
                deep: {}
                file: {type: string, format: binary}
                images: {type: array, items: {contentMediaType: application/octet-stream}}
            encoding:
              typed: {contentType: application/json}
              csv: {explode: false}
              spread: {style: form}
              deep: {style: deepObject}
              images: {contentType: "image/png, image/gif"}
`)
	server := newRecorder(t)
	for arguments, want := range map[string]string{
		`{"plain":"a&b\r\n"}`:                                  "plain|||a&b\r\n",
		`{"plain":[1,null,true]}`:                              "plain|||1 plain|||true",
		`{"plain":{"a":[1]}}`:                                  `plain||application/json|{"a":[1]}`,
		`{"typed":"a"}`:                                        `typed||application/json|"a"`,
		`{"csv":["a b","c"]}`:                                  "csv|||a b,c",
		`{"deep":{"a":[1]},"csv":2}`:                           "csv|||2 deep[a][0]|||1",
		`{"spread":{"a\"\r\nX-Other:":1}}`:                     "a%22%0D%0AX-Other:|||1",
		`{"file":"hello"}`:                                     "file|file|application/octet-stream|hello",
		`{"file":"data:text/csv;name=..%2Fq%201.csv,a,b%0A"}`:  "file|q 1.csv|text/csv|a,b\n",
		`{"images":["x","data:image/gif;name=a;base64,AP8="]}`: "images|images|image/png|x images|a|image/gif|\x00\xff",
	} {
		got := server.call(t, found, arguments)
		expect.DeepEqual(t, "a second attempt", server.call(t, found, arguments).body, got.body)
		expect.DeepEqual(t, arguments, partsOf(t, got), want)
	}
	_, err := newRequest(t, server.URL, found, `{"file":"data:;base64,***"}`)
	expect.Error(t, err, `"file" is a data URL whose base64 is not valid`)
	_, err = newRequest(t, server.URL, found, `{"spread":{"plain":1}}`)
	expect.Error(t, err, `may not have the key "plain"`)
}

func TestASwaggerFormWithAFileIsMultipart(t *testing.T) {
	found := onlyTool(t, v20+`
consumes: [application/x-www-form-urlencoded]
parameters:
  file: {name: file, in: formData, type: file, required: true}
paths:
  /x:
    parameters: [{$ref: '#/parameters/file'}]
    post:
      parameters: [{name: tags, in: formData, type: array, items: {type: string}}]
`)
	expect.Error(t, validate(found, `{}`), "file")
	expect.DeepEqual(t, "parts", partsOf(t, send(t, found, `{"file":"x","tags":["a","b"]}`)), "file|file|application/octet-stream|x tags|||a,b")
}
