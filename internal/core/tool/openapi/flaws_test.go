package openapi_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"
)

const richDocument = `
host: api.test
servers: [{url: 'https://{r}.test/v1', variables: {r: {default: eu}}}]
consumes: [application/json]
paths:
  /a/{id}:
    servers: [{url: /v2}]
    parameters: [{$ref: '#/d/id'}]
    put:
      operationId: put
      parameters:
        - {name: q, in: query, style: deepObject, examples: {one: {value: 1}}, schema: {$ref: '#/d/Pet'}}
        - {name: h, in: header, content: {application/json: {schema: {type: string}}}}
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/d/Cat'}}}}
      responses: {'200': {content: {application/json: {}}}}
    post:
      requestBody:
        content:
          multipart/form-data:
            schema: {required: [f], properties: {f: {type: array, items: {format: binary}}, o: {$ref: '#/d/Pet'}}}
            encoding: {f: {contentType: image/png}, o: {style: form, explode: true}}
    patch: {parameters: [{name: f, in: formData, type: array, collectionFormat: ssv, items: {type: string}, enum: [a]}]}
    delete: {parameters: [{name: b, in: body, schema: {$ref: '#/d/Pet'}}]}
d:
  id: {name: id, in: path, schema: {type: integer, minimum: 0, exclusiveMinimum: true, nullable: true}}
  Pet: {oneOf: [{$ref: '#/d/Cat'}], discriminator: {propertyName: kind, mapping: {cat: '#/d/Cat'}}, properties: {kind: {enum: [cat]}}}
  Cat: {allOf: [{$ref: '#/d/Pet'}, {required: [id], properties: {id: {readOnly: true}, kin: {items: {$ref: '#/d/Cat'}}}}]}
`

// setters returns a function for each place in a tree, which puts a value there.
func setters(tree any) (all []func(any)) {
	switch tree := tree.(type) {
	case []any:
		for i := range tree {
			all = append(append(all, func(v any) { tree[i] = v }), setters(tree[i])...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(tree)) {
			all = append(append(all, func(v any) { tree[key] = v }), setters(tree[key])...)
		}
	}
	return all
}

func TestNoFlawSinksADocument(t *testing.T) {
	wrong := []string{`null`, `true`, `-1`, `""`, `"x"`, `"#"`, `"#/d"`, `"#/d/Pet"`, `[]`, `[null]`, `[[]]`, `{}`, `{"a":null}`,
		`{"$ref":"#/d/Cat"}`, `{"$ref":"#/d/id"}`, `{"$ref":"#/host"}`, `{"$ref":"#/consumes"}`, `{"$ref":7}`, `{"allOf":[1]}`}
	rapid.Check(t, func(rt *rapid.T) {
		var tree map[string]any
		if err := yaml.Unmarshal([]byte(richDocument), &tree); err != nil {
			rt.Fatal(err)
		}
		set := setters(tree)
		for range rapid.IntRange(1, 6).Draw(rt, "flaws") {
			position := rapid.IntRange(0, 1<<20).Draw(rt, "position") * 31 % len(set)
			set[position](jsontext.Value(rapid.SampledFrom(wrong).Draw(rt, "value")))
		}
		key, version, _ := strings.Cut(rapid.SampledFrom([]string{"swagger 2.0", "openapi 3.0.0", "openapi 3.1.0"}).Draw(rt, "version"), " ")
		tree[key] = version
		document, _ := json.Marshal(tree, json.Deterministic(true))

		for _, found := range mustImport(t, string(document)).Tools {
			arguments, err := sampleOf(found.Parameters, true)
			if err != nil {
				continue // a flaw can make a schema that nothing fits
			}
			if req, err := newRequest(t, "http://api.test", found, string(arguments)); err == nil && req.URL.Host != "api.test" {
				rt.Fatalf("the request goes to %s", req.URL)
			}
		}
	})
}
