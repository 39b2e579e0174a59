package tool_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

func TestWorkThatDoublesAtEachLevelIsRefused(t *testing.T) {
	const draft7 = `"$schema":"http://json-schema.org/draft-07/schema#",`
	object, list := [2]string{`{"a":`, "}"}, [2]string{"[", "]"}
	for fork, level := range map[string][2]string{
		`"oneOf":[{"properties":{"a":@},"required":["b"]},{"properties":{"a":@}}]`: object,
		`"allOf":[{"additionalProperties":@},{"unevaluatedProperties":@}]`:         object,
		`"patternProperties":{"a":@,"^a":@}`:                                       object,
		`"if":{"properties":{"a":@}},"then":{"properties":{"a":@}}`:                object,
		`"properties":{"a":@},"dependentSchemas":{"a":{"properties":{"a":@}}}`:     object,
		`"contains":@,"prefixItems":[@]`:                                           list,
		draft7 + `"contains":@,"items":@`:                                          list,
	} {
		schema, err := tool.NewCompiler(200).Compile(jsontext.Value("{" + strings.ReplaceAll(fork, "@", `{"$ref":"#"}`) + "}"))
		if err != nil {
			t.Fatal(err)
		}
		for levels, wantRefused := range map[int]bool{5: false, 100: true} {
			err := schema.ValidateValue(jsontext.Value(strings.Repeat(level[0], levels) + "1" + strings.Repeat(level[1], levels)))
			refused := strings.Contains(fmt.Sprint(err), "limit of 250000 checks")
			if refused != wantRefused {
				t.Errorf("%s at %d levels gives %v", fork, levels, err)
			}
		}
	}
}
