package demo_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm/demo"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

func TestSampleFitsTheSchema(t *testing.T) {
	for _, tt := range []struct{ schema, want string }{
		{`{"type":"string","examples":["Paris"]}`, `"Oslo"`},
		{`{"type":"string","default":"metric"}`, `"metric"`},
		{`{"type":"string","default":7}`, `"Oslo"`},
		{`{"type":"string","enum":["c","f"]}`, `"c"`},
		{`{"const":12345678901234567890}`, `12345678901234567890`},
		{`{"type":"integer","examples":[42]}`, `42`},
		{`{"type":"string","maxLength":2}`, `"Os"`},
		{`{"type":"string","minLength":6}`, `"Oslooo"`},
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
		{`{"type":"array","items":{"type":"string"},"minItems":2}`, `["Oslo","Oslo"]`},
		{`{"type":"array","maxItems":0}`, `[]`},
	} {
		t.Run(tt.schema, func(t *testing.T) {
			schema := jsontext.Value(`{"type":"object","required":["v"],"properties":{"v":` + tt.schema + `}}`)
			got, err := demo.Sample(schema, demo.SampleOptions{Text: "Oslo"})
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
		opts         demo.SampleOptions
		want         string
	}{
		{"not unasked", search, demo.SampleOptions{}, `{}`},
		{"a sole one, for the text", `{"properties":{"q":{"type":"string"}}}`, demo.SampleOptions{Text: "go"}, `{"q":"go"}`},
		{"all that can be", search, demo.SampleOptions{Optional: true}, `{"page":1,"q":"example"}`},
		{"recursive ones finitely", `{"properties":{"up":{"$ref":"#"}}}`, demo.SampleOptions{Optional: true}, strings.Repeat(`{"up":`, 6) + "{}" + strings.Repeat("}", 6)},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if got, err := demo.Sample(jsontext.Value(tt.schema), tt.opts); err != nil || string(got) != tt.want {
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
		if got, err := demo.Sample(jsontext.Value(schema), demo.SampleOptions{}); err == nil {
			t.Errorf("%s gave %.40s, want an error", schema, got)
		}
	}
}

// These are made up, in the forms that Pydantic and Zod give the schemas of an MCP server's tools.
func TestSampleFitsTheSchemasOfOrdinaryTools(t *testing.T) {
	for name, tt := range map[string]struct{ schema, want string }{
		"Pydantic": {
			`{"type":"object","required":["address","size","note"],
			"properties":{"address":{"$ref":"#/$defs/Address"},"size":{"$ref":"#/$defs/Size"},
				"note":{"anyOf":[{"type":"string"},{"type":"null"}]},"limit":{"type":"integer","default":10}},
			"$defs":{"Size":{"type":"string","enum":["small","large"]},
				"Address":{"type":"object","required":["city","zip"],
					"properties":{"city":{"type":"string"},"zip":{"type":"string","pattern":"^\\d{4}$"}}}}}`,
			`{"address":{"city":"Oslo","zip":"1111"},"note":"Oslo","size":"small"}`,
		},
		"Zod": {
			`{"$schema":"http://json-schema.org/draft-07/schema#","type":"object","additionalProperties":false,
			"required":["url","tags","count"],
			"properties":{"url":{"type":"string","format":"uri"},"count":{"type":"number","minimum":5,"maximum":50},
				"tags":{"type":"array","minItems":1,"items":{"type":"string"}}}}`,
			`{"count":5,"tags":["Oslo"],"url":"https://example.com/1"}`,
		},
	} {
		got, err := demo.Sample(jsontext.Value(tt.schema), demo.SampleOptions{Text: "Oslo"})
		if err != nil || string(got) != tt.want {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, tt.want)
		}
	}
}
