package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
)

const atSchema = "/components/schemas/S"

// withSchemas imports an operation whose one argument, v, has the schema S.
func withSchemas(t *testing.T, version, schemas string) *openapi.API {
	t.Helper()
	return mustImport(t, version+`
paths: {/x: {get: {parameters: [{name: v, in: query, schema: {$ref: '#/components/schemas/S'}}]}}}
components:
  schemas:
    `+strings.ReplaceAll(schemas, "@", "#/components/schemas/"))
}

func TestSchemasMeanWhatTheDocumentMeant(t *testing.T) {
	for _, tt := range []struct {
		name, version, schemas string
		valid, invalid         []string
		warning                string // its location under the schema, a space, and some of its text
	}{
		{"nullable", v30, "S: {type: string, enum: [a], nullable: true}", []string{`null`, `"a"`}, []string{`"b"`, `1`}, ""},
		{"nullable reference", v30, "S: {allOf: [{$ref: '@T'}], nullable: true}\n    T: {type: integer}", []string{`null`, `1`}, []string{`"a"`}, ""},
		{"x-nullable", v20, "S: {type: integer, x-nullable: true}", []string{`null`}, []string{`"a"`}, ""},
		{"exclusive flags", v30, "S: {minimum: 1, exclusiveMinimum: true, maximum: 3, exclusiveMaximum: false}", []string{`2`, `3`}, []string{`1`, `4`}, ""},
		{"exclusive numbers", v31, "S: {exclusiveMinimum: 1}", []string{`2`}, []string{`1`}, ""},
		{"exact numbers", v30, "S: {maximum: 9007199254740993}", []string{`9007199254740993`}, []string{`9007199254740994`}, ""},
		{"beside a 3.0 reference", v30, "S: {$ref: '@T', type: object}\n    T: {type: integer}", []string{`1`}, []string{`{}`}, ""},
		{"beside a 3.1 reference", v31, "S: {$ref: '@T', maximum: 5}\n    T: {type: integer}", []string{`5`}, []string{`6`, `"a"`}, ""},
		{"tuples", v31, "S: {prefixItems: [{const: null}], items: false}", []string{`[null]`}, []string{`[1]`, `[null,1]`}, ""},
		{"escaped reference", v31, "S: {$ref: '@a~1b%20c/allOf/0'}\n    a/b c: {allOf: [{type: integer}]}", []string{`1`}, []string{`"a"`}, ""},
		{"own $defs", v31, "S: {items: {$ref: '#/$defs/N'}, $defs: {N: {type: integer}}}", []string{`[1]`}, []string{`["a"]`}, ""},
		{"unquoted text", v30, "S: {type: string, enum: [200, true]}", []string{`"200"`, `"true"`}, []string{`200`}, ""},
		{"needless escapes", v30, `S: {pattern: '^(?!x)[\w\_\-]+\:$'}`, []string{`"a-_:"`}, []string{`"x:"`}, ""},
		{"lookahead", v30, `S: {pattern: '^(?!x)\p{L}+$'}`, []string{`"é"`}, []string{`"x"`}, ""},
		{
			"read-only in another part", v30,
			"S: {allOf: [{$ref: '@T'}, {required: [id, a]}]}\n    T: {properties: {id: {$ref: '@ID'}}}\n    ID: {readOnly: true}",
			[]string{`{"a":1}`}, []string{`{}`}, "",
		},
		{
			"properties named like keywords", v30,
			"S: {properties: {allOf: {type: integer}, $ref: {type: integer}, nullable: {type: integer}}}",
			[]string{`{"allOf":1,"$ref":2}`}, []string{`{"allOf":""}`, `{"$ref":""}`, `{"nullable":true}`}, "",
		},
		{
			"recursion", v30, "S: {properties: {next: {$ref: '@T'}}}\n    T: {type: array, items: {$ref: '@S'}}",
			[]string{`{"next":[{"next":[{}]}]}`}, []string{`{"next":[{"next":[{"next":1}]}]}`}, "",
		},
		{
			"children that extend the parent that lists them", v30,
			`S: {oneOf: [{$ref: '@Cat'}, {$ref: '@Dog'}], required: [name], discriminator: {propertyName: kind, mapping: {cat: '@Cat'}}}
    Cat: {allOf: [{$ref: '@S'}, {properties: {lives: {type: integer}}}]}
    Dog: {allOf: [{$ref: '@S'}]}`,
			[]string{`{"kind":"cat","name":1}`, `{"kind":"Dog","name":1,"lives":""}`},
			[]string{`{"kind":"cat","name":1,"lives":""}`, `{"kind":"Cat","name":1}`, `{"kind":"Dog"}`, `{"name":1}`}, "",
		},
		{
			"alternatives that pin their own tag", v31,
			"S: {oneOf: [{$ref: '@A'}], discriminator: {propertyName: t}}\n    A: {properties: {t: {const: a}}}",
			[]string{`{"t":"a"}`}, []string{`{"t":"A"}`}, "",
		},
		{
			"alternatives that rule out their own name", v30,
			"S: {oneOf: [{$ref: '@A'}], discriminator: {propertyName: t}}\n    A: {properties: {t: {enum: [a, b]}}}",
			[]string{`{"t":"b"}`}, []string{`{"t":"A"}`}, "",
		},
		{
			"a condition on a read-only property", v30, "S: {properties: {id: {readOnly: true}}, not: {required: [id]}}",
			[]string{`{}`}, []string{`{"id":1}`}, "",
		},

		{"a loop", v31, "S: {$ref: '@S', type: integer}", []string{`1`}, []string{`"a"`}, "/$ref never end"},
		{"a missing target", v30, "S: {oneOf: [{$ref: '@Gone'}, {type: integer}]}", []string{`1`, `"a"`}, nil, "/oneOf/0/$ref not in the document"},
		{"a required flag", v30, "S: {properties: {a: {required: true}}}", []string{`{"a":1}`}, []string{`{}`}, "/properties/a/required belongs in its object's"},
		{"a list as items", v20, "S: {items: [{type: integer}, {type: boolean}]}", []string{`[true,1,2]`}, []string{`["a"]`}, "/items should be one schema"},
		{"an enum on the list", v20, "S: {type: array, items: {}, enum: [a]}", []string{`["a"]`}, []string{`["b"]`}, "/enum those of the items"},
		{"an enum of another type", v30, "S: {type: integer, enum: ['1']}", []string{`1`}, []string{`"1"`}, "/enum no value of the schema's type"},
		{"an unknown type", v30, "S: {type: int, nullable: true, maximum: 1}", []string{`1`}, []string{`2`}, "/type is faulty"},
		{"a mistyped bound", v30, "S: {items: {type: integer, minimum: low}}", []string{`[1]`}, []string{`["a"]`}, "/items/minimum want number"},
		{"no schema", v30, "S: {properties: {a: string}}", []string{`{"a":1}`}, nil, "/properties/a not a schema"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			api := withSchemas(t, tt.version, tt.schemas)
			for _, value := range tt.valid {
				if err := validate(api.Tools[0], `{"v":`+value+`}`); err != nil {
					t.Errorf("%s: %v\n%s", value, err, api.Tools[0].Parameters)
				}
			}
			for _, value := range tt.invalid {
				expect.Error(t, validate(api.Tools[0], `{"v":`+value+`}`), "do not match")
			}
			if location, text, ok := strings.Cut(tt.warning, " "); ok {
				wantWarning(t, api, atSchema+location, text)
			} else if len(api.Warnings) > 0 {
				t.Errorf("got the warnings %v", api.Warnings)
			}
		})
	}
}

func TestASchemaReadsAsItWasWritten(t *testing.T) {
	found := onlyTool(t, v30+`
paths:
  /pets/{id}:
    parameters: [{name: id, in: path, description: Overridden}]
    put:
      parameters:
        - {name: id, in: path, description: Which pet, example: 7, schema: {type: integer}}
        - {name: "page[size]", in: query, deprecated: true, schema: {description: How many}}
      requestBody: {$ref: '#/components/requestBodies/Pet'}
components:
  requestBodies:
    Pet:
      content:
        application/json:
          schema:
            required: [zone, created]
            properties:
              zone: {$ref: '#/components/schemas/Zone', description: Where it lives}
              created: {readOnly: true}
              age: {maximum: 1.50, xml: {name: a}, x-internal: true}
  schemas:
    Zone: {type: string, description: A zone}
`)
	expect.DeepEqual(t, "schema", string(found.Parameters), `{"type":"object","properties":{`+
		`"id":{"type":"integer","description":"Which pet","examples":[7]},`+
		`"page_size":{"description":"How many\n\nDeprecated.\n\nSent as \"page[size]\" in the query."},`+
		`"zone":{"type":"string","description":"Where it lives"},"age":{"maximum":1.50}},`+
		`"required":["id","zone"],"additionalProperties":false}`)
}

// chain returns the schemas S, S1 and so on, each of which holds the next in the given way.
func chain(length int, holding string) string {
	var schemas strings.Builder
	schemas.WriteString("S: {$ref: '@S0'}\n")
	for i := range length {
		fmt.Fprintf(&schemas, "    S%d: %s\n", i, strings.ReplaceAll(holding, "NEXT", fmt.Sprintf("{$ref: '@S%d'}", i+1)))
	}
	return schemas.String() + fmt.Sprintf("    S%d: {type: integer}", length)
}

func TestSharedSchemasAreWrittenOnce(t *testing.T) {
	api := withSchemas(t, v30, chain(100, "{properties: {a: NEXT, b: NEXT}}"))
	if size := len(api.Tools[0].Parameters); size > 10_000 || len(api.Warnings) > 0 {
		t.Errorf("got %d bytes of schema, and the warnings %v", size, api.Warnings)
	}
}

func TestALongChainOfSchemasStaysShallow(t *testing.T) {
	api := withSchemas(t, v30, chain(150, "{items: NEXT}"))
	expect.DeepEqual(t, "warnings", len(api.Warnings), 0)
	nested := func(value string) string {
		return `{"v":` + strings.Repeat("[", 150) + value + strings.Repeat("]", 150) + "}"
	}
	expect.DeepEqual(t, "a number at the end", validate(api.Tools[0], nested("1")), nil)
	expect.Error(t, validate(api.Tools[0], nested(`""`)), "want integer")

	wantWarning(t, withSchemas(t, v30, chain(1000, "NEXT")), atSchema+"197/$ref", "never end")
}

func TestAHugeSchemaLosesItsDeepestParts(t *testing.T) {
	api := withSchemas(t, v30, chain(100, "{type: array, items: NEXT, description: "+strings.Repeat("x", 10_000)+"}"))
	wantWarning(t, api, "/paths/~1x/get", "the deepest parts")
	if size := len(api.Tools[0].Parameters); size > 256<<10 {
		t.Errorf("got %d bytes of schema", size)
	}
	expect.Error(t, validate(api.Tools[0], `{"v":[[1]]}`), "want array")
}

func TestAnOperationHasABoundedNumberOfArguments(t *testing.T) {
	var parameters, properties strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&parameters, "{name: p%d, in: query},", i)
		fmt.Fprintf(&properties, "f%d: {},", i)
	}
	api := mustImport(t, v30+"paths: {/x: {get: {parameters: ["+parameters.String()+"]}}}")
	wantWarning(t, api, "/paths/~1x/get/parameters/1000", "may have 1000 parameters")

	found := onlyTool(t, withContent("application/json: {schema: {properties: {"+properties.String()+"}}}"))
	expect.DeepEqual(t, "body", send(t, found, `{"body":{"f1000":1}}`).body, `{"f1000":1}`)
}
