package openapi_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

func TestSampleFitsTheSchema(t *testing.T) {
	for _, tt := range []struct{ schema, want string }{
		{`{"type":"string","examples":["Paris"]}`, `"Paris"`},
		{`{"type":"string","default":"metric"}`, `"metric"`},
		{`{"type":"string","default":7}`, `"example"`},
		{`{"type":"string","enum":["c","f"]}`, `"c"`},
		{`{"const":12345678901234567890}`, `12345678901234567890`},
		{`{"type":"integer","examples":[42]}`, `42`},
		{`{"type":"string","maxLength":2}`, `"ex"`},
		{`{"type":"string","minLength":9}`, `"exampleee"`},
		{`{"type":"string","format":"date"}`, `"2025-01-15"`},
		{`{"type":"string","format":"email"}`, `"user1@example.com"`},
		{`{"type":"string","pattern":"^[A-Z]{2}-\\d{3}$"}`, `"AA-111"`},
		{`{"type":"string","pattern":"^[0-9]+$","minLength":5}`, `"11111"`},
		{`{"type":"integer","exclusiveMinimum":10,"multipleOf":5}`, `15`},
		{`{"type":"integer","exclusiveMaximum":-3}`, `-4`},
		{`{"type":"number","exclusiveMinimum":0,"exclusiveMaximum":0.5}`, `0.25`},
		{`{"type":["null","boolean"]}`, `true`},
		{`{"anyOf":[{"type":"null"},{"type":"integer"}]}`, `1`},
		{`{"allOf":[{"type":"integer"},{"minimum":4},{"not":{"const":4}}]}`, `5`},
		{`{"oneOf":[{"type":"integer"},{"type":"integer","maximum":2}]}`, `3`},
		{`{"type":"array","prefixItems":[{"type":"integer"},{"type":"boolean"}]}`, `[1,true]`},
		{`{"type":"array","items":{"type":"string"},"minItems":2}`, `["example","example"]`},
		{`{"type":"array","maxItems":0}`, `[]`},
	} {
		t.Run(tt.schema, func(t *testing.T) {
			schema := jsontext.Value(`{"type":"object","required":["v"],"properties":{"v":` + tt.schema + `}}`)
			got, err := sampleOf(schema, false)
			if want := `{"v":` + tt.want + `}`; err != nil || string(got) != want {
				t.Fatalf("got %s, %v; want %s", got, err, want)
			}
			compiled, err := tool.NewCompiler(50).Compile(schema)
			if err != nil {
				t.Fatal(err)
			}
			if err := compiled.Validate(got); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestSampleFillsOptionalProperties(t *testing.T) {
	const search = `{"properties":{"q":{"type":"string"},"page":{"type":"integer"},"never":false}}`
	for _, tt := range []struct {
		name, schema string
		optional     bool
		want         string
	}{
		{"not unasked", search, false, `{}`},
		{"all that can be", search, true, `{"page":1,"q":"example"}`},
		{"recursive ones finitely", `{"properties":{"up":{"$ref":"#"}}}`, true, strings.Repeat(`{"up":`, 6) + "{}" + strings.Repeat("}", 6)},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if got, err := sampleOf(jsontext.Value(tt.schema), tt.optional); err != nil || string(got) != tt.want {
				t.Errorf("got %s, %v; want %s", got, err, tt.want)
			}
		})
	}
}

func TestSampleGivesUpOnWhatItCannotSatisfy(t *testing.T) {
	for _, schema := range []string{
		`false`,
		`{"type":"object","required":["self"],"properties":{"self":{"$ref":"#"}}}`,
		`{"type":"integer","minimum":2,"maximum":1}`,
		`{"type":"string","minLength":2000000000}`,
		`{"type":"array","minItems":2000000000}`,
		`{"$ref":"other.json"}`,
		// These can be satisfied, but are too intricate. They must not give an invalid value.
		`{"type":"string","pattern":"^(?=.*\\d)(?=.*[A-Z])\\w{6}$"}`,
		`{"type":"array","items":{"type":"string"},"minItems":3,"uniqueItems":true}`,
		`{"type":"object","minProperties":1,"additionalProperties":{"type":"integer"}}`,
		`{"type":"object","required":["a"],"dependentRequired":{"a":["b"]}}`,
	} {
		if got, err := sampleOf(jsontext.Value(schema), false); err == nil {
			t.Errorf("%s gave %.40s, want an error", schema, got)
		}
	}
}
