package tool_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

const depthLimit = 10

func compileSchema(text string) (*tool.Schema, error) {
	return tool.NewCompiler(depthLimit).Compile(jsontext.Value(text))
}

func TestValidate(t *testing.T) {
	const (
		order   = `{"properties":{"id":{"type":"integer"},"lines":{"items":{"required":["sku"]}}},"required":["id"],"additionalProperties":false}`
		draft4  = `{"$schema":"http://json-schema.org/draft-04/schema#","properties":{"n":{"maximum":5,"exclusiveMaximum":true}}}`
		draft7  = `{"$schema":"http://json-schema.org/draft-07/schema#","properties":{"p":{"items":[{"type":"string"}]}}}`
		tree    = `{"properties":{"kids":{"items":{"$ref":"#"}},"name":{"$ref":"#/$defs/name"}},"$defs":{"name":{"type":"string"}}}`
		exact   = `{"properties":{"id":{"const":9007199254740993},"price":{"multipleOf":0.01}}}`
		pattern = `{"properties":{"code":{"pattern":"^(?!x)\\w+$"}}}`
	)
	nested := func(depth int) string { return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth) }
	for _, test := range []struct{ schema, arguments, want string }{
		{order, ` {"id": 1.0, "lines": [{"sku": null}]} `, ""},
		{order, `{"lines":[{"sku":true},{}],"x":1}`, "at /: additional properties 'x' not allowed; at /: missing property 'id'; at /lines/1: missing property 'sku'"},
		{draft4, `{"n":5}`, "at /n: exclusiveMaximum"},
		{draft7, `{"p":[1]}`, "at /p/0: got number, want string"},
		{tree, `{"kids":[{"kids":[{"name":1}]}]}`, "at /kids/0/kids/0/name"},
		{exact, `{"id":9007199254740993,"price":19.99}`, ""},
		{exact, `{"id":9007199254740992}`, "at /id"},
		{pattern, `{"code":"ax"}`, ""},
		{pattern, `{"code":"xa"}`, "at /code"},
		{`{"additionalProperties":{"items":false}}`, `{"a":[` + strings.Repeat("0,", 24) + `0]}`, "; and 5 more"},

		{"", `{"anything":[]}`, ""},
		{"", `null`, "must be a JSON object"},
		{"", `"{}"`, "must be a JSON object"},
		{"", ``, "ends too early"},
		{"", `{"a":[1,`, "ends too early"},
		{"", `{}{}`, "more text follows"},
		{"", `{"a":[1,]}`, "not valid JSON"},
		{"", `{"a":1,"\u0061":2}`, "duplicate"},
		{"", "{\"a\":\"\xff\"}", "invalid UTF-8"},
		{"", `{"a":1e308,"b":1E-0000007}`, ""},
		{"", `{"a":1e999999}`, "a number is out of range"},
		{"", `{"a":` + strings.Repeat("9", 401) + `}`, "a number is out of range"},
		{"", nested(depthLimit), ""},
		{"", nested(depthLimit + 1), "deeper than the limit of 10 levels"},
	} {
		schema, err := compileSchema(test.schema)
		if err != nil {
			t.Fatalf("%s: %v", test.schema, err)
		}
		err = schema.Validate(jsontext.Value(test.arguments))
		if test.want == "" {
			if err != nil {
				t.Errorf("%.80s gave %v, want no error", test.arguments, err)
			}
		} else if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.80s gave %v, want %q", test.arguments, err, test.want)
		}
	}
}

func TestFaultySchemaIsRefusedInPlainWords(t *testing.T) {
	for text, want := range map[string]string{
		`{"properties":{"a":{"type":"strnig"}}}`: "is not a valid JSON Schema: at /properties/a/type",
		`{"required":"a"}`:                       "at /required: got string, want array",
		`{"pattern":"("}`:                        "at /pattern",
		`{"$ref":"#/$defs/absent"}`:              "#/$defs/absent",
		`{"$ref":"other.json"}`:                  "refers to other.json, but a schema must stand alone",
		`{"type":"object","type":"array"}`:       "duplicate",
		`{"maximum":1e999999}`:                   "a number is out of range",
	} {
		if _, err := compileSchema(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "toolroom:") {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}

func TestSchemaLoadsNothing(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a URL was loaded") }))
	defer server.Close()
	path := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(path, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, keyword := range []string{"$ref", "$schema"} {
		for _, url := range []string{server.URL, "file://" + filepath.ToSlash(path)} {
			if _, err := compileSchema(fmt.Sprintf(`{%q:%q}`, keyword, url)); err == nil || !strings.Contains(err.Error(), "must stand alone") {
				t.Errorf("%s %s gave %v", keyword, url, err)
			}
		}
	}
}

func TestSchemaThatRefersOnlyToItselfEnds(t *testing.T) {
	schema, err := compileSchema(`{"$ref":"#"}`)
	if err == nil {
		err = schema.Validate(jsontext.Value("{}"))
	}
	if err == nil || !strings.Contains(err.Error(), "cycle") {
		t.Errorf("got %v", err)
	}
}

func TestCompilerRemembersABoundedAmount(t *testing.T) {
	compiler := tool.NewCompiler(depthLimit)
	compile := func(text string) *tool.Schema {
		buffer := jsontext.Value(text)
		schema, err := compiler.Compile(buffer)
		clear(buffer)
		if err != nil || string(schema.JSON) != text {
			t.Fatalf("the schema did not keep its own copy of its text: %v", err)
		}
		return schema
	}
	const small = `{ "type": "object" }`
	first := compile(small)
	if compile(small) != first {
		t.Error("a schema was compiled twice")
	}
	for i := range 5 {
		compile(fmt.Sprintf(`{"title":"%d%s"}`, i, strings.Repeat(" ", 1<<20)))
	}
	if compile(small) == first {
		t.Error("5 MiB of schemas are all remembered")
	}
}
