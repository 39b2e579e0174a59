package tool_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

const repairDepth = 12

func TestRepairSkipsOnlyWhatIsFaulty(t *testing.T) {
	const draft4 = `"$schema":"http://json-schema.org/draft-04/schema#"`
	for name, tt := range map[string]struct{ schema, want, at string }{
		"sound":         {`{"z": 1.50, "pattern": "(?=a)"}`, `{"z": 1.50, "pattern": "(?=a)"}`, ""},
		"absent":        {``, `{"type":"object"}`, ""},
		"not an object": {`"any"`, `{"type":"object"}`, "#"},
		"pattern":       {`{"type":"string","pattern":"([","maximum":1.50}`, `{"type":"string","maximum":1.50}`, "#/pattern"},
		"mistyped":      {`{"properties":{"a/b":{"required":true,"type":"string"}}}`, `{"properties":{"a/b":{"type":"string"}}}`, "#/properties/a~1b/required"},
		"no schema":     {`{"properties":{"a":"string","b":true}}`, `{"properties":{"a":{},"b":true}}`, "#/properties/a"},
		"twice":         {`{"type":"array","type":"object"}`, `{"type":"object"}`, "#/type"},
		"broken text":   {"{\"title\":\"a\xff\"}", "{\"title\":\"a\uFFFD\"}", ""},
		"half a pair":   {`{"title":"\ud800","type":"object"}`, "{\"title\":\"\uFFFD\",\"type\":\"object\"}", ""},
		"empty list":    {`{"anyOf":[]}`, `{}`, "#/anyOf"},
		"unknown draft": {`{"$schema":"https://schemas.example/mine","type":"object"}`, `{"type":"object"}`, "#/$schema"},
		"by its draft":  {`{` + draft4 + `,"items":[{}],"type":"int"}`, `{` + draft4 + `,"items":[{}]}`, "#/type"},
		"outside":       {`{"items":{"$ref":"file:///schema.json"}}`, `{"items":{}}`, "#/items/$ref"},
		"dangling":      {`{"items":{"$ref":"#/$defs/b"},"not":{"$ref":"#/$defs/a"},"$defs":{"a":{}}}`, `{"items":{},"not":{"$ref":"#/$defs/a"},"$defs":{"a":{}}}`, "#/items/$ref"},
		"anchor":        {`{"items":{"$ref":"#nowhere"}}`, `{"items":{}}`, "#/items/$ref"},
		"oneOf":         {`{"oneOf":[{"pattern":"(["},{"type":"string"}]}`, `{"anyOf":[{},{"type":"string"}]}`, "#/oneOf/0/pattern"},
		"not":           {`{"not":{"pattern":"(["}}`, `{}`, "#/not/pattern"},
		"names":         {`{"patternProperties":{"([":{}},"additionalProperties":false}`, `{"patternProperties":{}}`, "#/patternProperties/(["},
		"too deep": {
			strings.Repeat(`{"items":`, 50) + "{}" + strings.Repeat("}", 50),
			strings.Repeat(`{"items":`, 10) + "{}" + strings.Repeat("}", 10), "#" + strings.Repeat("/items", 11)},
	} {
		t.Run(name, func(t *testing.T) {
			repaired, warnings := tool.RepairSchema(jsontext.Value(tt.schema), repairDepth)
			var at []string
			for _, warning := range warnings {
				at = append(at, "#"+warning.Location)
			}
			if string(repaired) != tt.want || strings.Join(at, " ") != tt.at {
				t.Errorf("got %s with %v, want %s with warnings at %q", repaired, warnings, tt.want, tt.at)
			}
		})
	}
}

// schemaAndDamaged returns a random schema, and a copy with some of its leaves spoilt.
func schemaAndDamaged(r *rand.Rand, depth int) (sound, damaged string) {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	if depth == 0 {
		sound = pick(`{"type":"string"}`, `{"type":"object"}`, `{"pattern":"^a"}`, `{"minimum":1}`, `{"required":["a"]}`)
		return sound, pick(sound, sound, `{"type":"text"}`, `{"pattern":"(["}`, `{"$ref":"#/gone"}`, `7`)
	}
	form := pick(`{"oneOf":[%s,%s]}`, `{"anyOf":[%s,%s]}`, `{"allOf":[%s,{"not":%s}]}`, `{"if":%s,"then":%s}`, `{"if":%s,"else":%s}`,
		`{"properties":{"a":%s},"additionalProperties":%s}`, `{"prefixItems":[%s],"items":%s}`)
	a, damagedA := schemaAndDamaged(r, r.IntN(depth))
	b, damagedB := schemaAndDamaged(r, r.IntN(depth))
	return fmt.Sprintf(form, a, b), fmt.Sprintf(form, damagedA, damagedB)
}

func TestARepairedSchemaAllowsAllThatItsAuthorMeantTo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	compiler := tool.NewCompiler(repairDepth)
	for range 300 {
		sound, damaged := schemaAndDamaged(r, 3)
		meant, err := compiler.Compile(jsontext.Value(`{"properties":{"v":` + sound + `}}`))
		if err != nil {
			t.Fatal(err)
		}
		text, _ := tool.RepairSchema(jsontext.Value(`{"properties":{"v":`+damaged+`}}`), repairDepth)
		repaired, err := compiler.Compile(text)
		if err != nil {
			t.Fatalf("%s became %s, which %v", damaged, text, err)
		}
		for _, value := range []string{`"a"`, `"b"`, `0`, `2`, `{}`, `{"a":"a"}`, `{"a":0,"b":"b"}`, `["a",2]`} {
			arguments := jsontext.Value(`{"v":` + value + `}`)
			if meant.Validate(arguments) == nil && repaired.Validate(arguments) != nil {
				t.Fatalf("%s allows %s, but %s became %s, which does not", sound, value, damaged, text)
			}
		}
	}
}

func TestASchemaOfTooManyParts(t *testing.T) {
	wide := func(parts int) jsontext.Value {
		return jsontext.Value(`{"anyOf":[` + strings.Repeat(`{},`, parts-2) + `true]}`)
	}
	compiler := tool.NewCompiler(repairDepth)
	if _, err := compiler.Compile(wide(10_000)); err != nil {
		t.Error(err)
	}
	if _, err := compiler.Compile(wide(10_001)); err == nil || !strings.Contains(err.Error(), "limit of 10000") {
		t.Error(err)
	}
	if repaired, warnings := tool.RepairSchema(wide(1_000_000), repairDepth); string(repaired) != `{"type":"object"}` || len(warnings) != 1 {
		t.Errorf("%.100s %v", repaired, warnings)
	}
}
