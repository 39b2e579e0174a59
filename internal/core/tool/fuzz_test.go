package tool_test

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// FuzzRepairSchema wants, of any JSON, a schema that compiles and needs no more repair.
// One that compiled as it was must stay as it was.
func FuzzRepairSchema(f *testing.F) {
	f.Add(`{"type":"object","properties":{"a":{"type":"int","pattern":"(["},"b":{"$ref":"#/$defs/b"}},"required":["a"],"$defs":{"b":{"items":[{}]}}}`, `{"a":1,"b":[2]}`)
	f.Add(`{"$schema":"http://json-schema.org/draft-04/schema#","id":"x","oneOf":[{"not":{"$ref":"#a"}},true],"dependencies":{"a":["b"]}}`, `{"a":"x"}`)
	f.Add(`{"patternProperties":{"(?=a)":{"multipleOf":0.1,"enum":[1e3]}},"unevaluatedProperties":false,"if":{"$dynamicRef":"#"}}`, `{"a":0.3}`)
	f.Fuzz(func(t *testing.T, schema, arguments string) {
		text := jsontext.Value(schema)
		if !text.IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
			return
		}
		compiler := tool.NewCompiler(repairDepth)
		repaired, warnings := tool.RepairSchema(text, repairDepth)
		compiled, err := compiler.Compile(repaired)
		if err != nil {
			t.Fatalf("%s gives %s, which %v", schema, repaired, err)
		}
		_, err = compiler.Compile(text)
		wasSound := err == nil && text.Kind() == '{'
		wasChanged := string(repaired) != schema || warnings != nil
		if wasSound && wasChanged {
			t.Fatalf("%s is sound, and gives %s with %v", schema, repaired, warnings)
		}
		value := jsontext.Value(arguments)
		isObject := value.IsValid() && value.Kind() == '{'
		if compiled.Validate(value) == nil && !isObject {
			t.Fatalf("%s takes %q", repaired, arguments)
		}
	})
}
