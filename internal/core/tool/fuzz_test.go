package tool_test

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// FuzzMend wants, of any JSON, a schema that compiles and needs no more mending.
// One that compiled as it was must stay as it was.
func FuzzMend(f *testing.F) {
	f.Add(`{"type":"object","properties":{"a":{"type":"int","pattern":"(["},"b":{"$ref":"#/$defs/b"}},"required":["a"],"$defs":{"b":{"items":[{}]}}}`, `{"a":1,"b":[2]}`)
	f.Add(`{"$schema":"http://json-schema.org/draft-04/schema#","id":"x","oneOf":[{"not":{"$ref":"#a"}},true],"dependencies":{"a":["b"]}}`, `{"a":"x"}`)
	f.Add(`{"patternProperties":{"(?=a)":{"multipleOf":0.1,"enum":[1e3]}},"unevaluatedProperties":false,"if":{"$dynamicRef":"#"}}`, `{"a":0.3}`)
	f.Fuzz(func(t *testing.T, schema, arguments string) {
		text := jsontext.Value(schema)
		if !text.IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
			return
		}
		compiler := tool.NewCompiler(mendDepth)
		mended, warnings := tool.Mend(text, mendDepth)
		compiled, err := compiler.Compile(mended)
		if err != nil {
			t.Fatalf("%s gives %s, which %v", schema, mended, err)
		}
		if _, err := compiler.Compile(text); err == nil && text.Kind() == '{' && (string(mended) != schema || warnings != nil) {
			t.Fatalf("%s is sound, and gives %s with %v", schema, mended, warnings)
		}
		if value := jsontext.Value(arguments); compiled.Validate(value) == nil && (!value.IsValid() || value.Kind() != '{') {
			t.Fatalf("%s takes %q", mended, arguments)
		}
	})
}
