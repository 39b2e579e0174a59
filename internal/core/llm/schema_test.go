package llm

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func TestToolSchemas(t *testing.T) {
	const spaced = `{ "type": "object", "properties": { "a": { "type": "array", "items": true } } }`
	noBounds := func(keyword string, _ jsontext.Value) bool { return keyword == "minimum" }
	for name, tt := range map[string]struct {
		rules        schemaRules
		schema, want string
	}{
		"a sound one keeps its bytes": {schema: spaced, want: spaced},
		"true":                        {schema: `true`, want: `{"type":"object","properties":{}}`},
		"arrays at any depth": {
			schema: `{"type":"object","properties":{"a":{"anyOf":[{"type":["array","null"]}]}},"$defs":{"b":{"type":"array"}}}`,
			want:   `{"type":"object","properties":{"a":{"anyOf":[{"type":["array","null"],"items":{}}]}},"$defs":{"b":{"type":"array","items":{}}}}`,
		},
		"values are not schemas": {
			rules:  schemaRules{plain: true},
			schema: `{"type":"object","properties":{"const":{"default":{"type":"array","const":1}}}}`,
			want:   `{"type":"object","properties":{"const":{"default":{"type":"array","const":1}}}}`,
		},
		"allOf requires all, oneOf what is shared": {
			schema: `{"allOf":[{"properties":{"a":{}},"required":["a"]}],"oneOf":[{"required":["a","b","c"]},{"required":["c"]}]}`,
			want:   `{"type":"object","properties":{"a":{}},"required":["a","c"]}`,
		},
		"branches that differ on a property": {
			schema: `{"anyOf":[{"properties":{"a":{"const":1}}},{"properties":{"a":{"const":2}}},{"properties":{"a":{"const":1}}}]}`,
			want:   `{"type":"object","properties":{"a":{"anyOf":[{"const":1},{"const":2}]}}}`,
		},
		"a reference that leads back to itself": {
			schema: `{"$ref":"#/$defs/a~1b","$defs":{"a/b":{"properties":{"x":{}},"allOf":[{"$ref":"#"}]}}}`,
			want:   `{"$defs":{"a/b":{"properties":{"x":{}},"allOf":[{"$ref":"#"}]}},"type":"object","properties":{"x":{}}}`,
		},
		"plain": {
			rules:  schemaRules{plain: true},
			schema: `{"$schema":"x","type":"object","properties":{"a":{"const":"b"}}}`,
			want:   `{"type":"object","properties":{"a":{"enum":["b"]}}}`,
		},
		"strict": {
			rules:  schemaRules{strict: true, unenforceable: noBounds},
			schema: `{"type":"object","properties":{"minimum":{"oneOf":[{"description":"Days.","minimum":1}]}}}`,
			want:   `{"type":"object","properties":{"minimum":{"anyOf":[{"description":"Days. {\"minimum\":1}"}]}},"additionalProperties":false}`,
		},
		"bounds stay unless strict": {
			rules:  schemaRules{unenforceable: noBounds},
			schema: `{"type":"object","properties":{"a":{"type":"array","items":{"minimum":1}}}}`,
			want:   `{"type":"object","properties":{"a":{"type":"array","items":{"minimum":1}}}}`,
		},
	} {
		got := tt.rules.adaptParameters(jsontext.Value(tt.schema))
		if string(got) != tt.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, tt.want)
		}
		if again := tt.rules.adaptParameters(got); string(again) != string(got) {
			t.Errorf("%s: a second pass gives %s", name, again)
		}
	}
}
