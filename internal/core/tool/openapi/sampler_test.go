package openapi_test

import (
	"bytes"
	"cmp"
	stdjson "encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// This file makes up valid arguments for an imported operation, so that tests can call
// every operation of a document. samplescalars_test.go has the strings and numbers.

// These bound the search, whatever the schema.
const (
	maxValues        = 20_000
	maxDepth         = 12
	maxOptionalDepth = 6
	maxBranches      = 4 // how many branches of an anyOf or a oneOf are tried
)

// sampleOf returns a value that is valid against a JSON Schema, and always the same one.
// It proposes a few likely values and lets the validator choose, so it satisfies ordinary
// schemas. For an intricate one it may return an error, but never an invalid value.
// With optional, it fills the optional properties too.
func sampleOf(schema jsontext.Value, optional bool) (jsontext.Value, error) {
	if len(schema) == 0 {
		return jsontext.Value("{}"), nil
	}
	root, err := compileForSampling(schema)
	if err != nil {
		return nil, err
	}
	s := sampler{optional: optional}
	value, ok := s.value(schemas{root}, 0)
	if !ok {
		return nil, errors.New("found no value that fits the schema")
	}
	exactNumbers := json.MarshalFunc(func(n stdjson.Number) ([]byte, error) { return []byte(n), nil })
	return json.Marshal(value, json.Deterministic(true), json.WithMarshalers(exactNumbers))
}

func compileForSampling(schema jsontext.Value) (*jsonschema.Schema, error) {
	const url = "toolroom:///sample"
	tree, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // which loads nothing
	compiler.UseRegexpEngine(tool.CompilePattern)
	compiler.AssertFormat()
	if err := compiler.AddResource(url, tree); err != nil {
		return nil, err
	}
	return compiler.Compile(url)
}

// schemas are all the schemas that one value must satisfy.
type schemas []*jsonschema.Schema

func (all schemas) accept(value any) bool {
	return !slices.ContainsFunc(all, func(s *jsonschema.Schema) bool { return s.Validate(value) != nil })
}

// expand adds what the schemas refer to, their allOf, and the n-th branch of each anyOf
// and oneOf. hasMore reports whether any of those has a further branch.
func (all schemas) expand(n int) (expanded schemas, hasMore bool) {
	pending := slices.Clone(all)
	for i := 0; i < len(pending); i++ {
		s := pending[i]
		if s == nil || slices.Contains(expanded, s) {
			continue
		}
		expanded = append(expanded, s)
		pending = append(append(pending, s.Ref), s.AllOf...)
		if branches := slices.Concat(s.OneOf, s.AnyOf); len(branches) > 0 {
			pending = append(pending, branches[min(n, len(branches)-1)])
			hasMore = hasMore || n < len(branches)-1
		}
	}
	return expanded, hasMore
}

type sampler struct {
	optional bool
	values   int // how many have been sought so far
}

// value returns the first candidate that all the schemas accept.
func (s *sampler) value(all schemas, depth int) (value any, ok bool) {
	s.values++
	if s.values > maxValues || depth > maxDepth {
		return nil, false
	}
	for branch := range maxBranches {
		parts, hasMore := all.expand(branch)
		for _, candidate := range s.candidates(parts, depth) {
			if all.accept(candidate) {
				return candidate, true
			}
		}
		if !hasMore {
			break
		}
	}
	return nil, all.accept(nil) // null says least, so it comes last
}

// candidates returns the values that the schemas suggest, and then made-up ones.
func (s *sampler) candidates(parts schemas, depth int) []any {
	var madeUp []any
	switch typeOf(parts, depth) {
	case "object":
		madeUp = s.objects(parts, depth)
	case "array":
		madeUp = s.arrays(parts, depth)
	case "string":
		madeUp = sampleStrings(parts)
	case "integer", "number":
		madeUp = sampleNumbers(parts)
	case "boolean":
		madeUp = []any{true, false}
	}
	return append(suggested(parts), madeUp...)
}

// typeOf returns the type that the schemas state or imply, and null only if they allow no other.
func typeOf(parts schemas, depth int) string {
	implied := "string"
	if depth == 0 {
		implied = "object"
	}
	for _, s := range parts {
		if s.Types != nil {
			stated := s.Types.ToStrings() // in which null comes first
			return stated[len(stated)-1]
		}
		if len(s.Properties)+len(s.Required) > 0 {
			implied = "object"
		}
	}
	return implied
}

// objects returns one with the optional properties that are wanted, and one without.
func (s *sampler) objects(parts schemas, depth int) []any {
	properties := map[string]schemas{}
	for _, part := range parts {
		for name, schema := range part.Properties {
			properties[name] = append(properties[name], schema)
		}
	}
	required := map[string]any{}
	for _, part := range parts {
		for _, name := range part.Required {
			value, ok := s.value(properties[name], depth+1)
			if !ok {
				return nil
			}
			required[name] = value
		}
	}
	full := maps.Clone(required)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		_, isRequired := required[name]
		if isRequired || !s.wantsOptional(depth) {
			continue
		}
		if value, ok := s.value(properties[name], depth+1); ok {
			full[name] = value
		}
	}
	return []any{full, required}
}

// wantsOptional leaves half of the search to what is required.
func (s *sampler) wantsOptional(depth int) bool {
	return s.optional && depth < maxOptionalDepth && s.values < maxValues/2
}

// arrays returns a short array, one of its first item alone, and the empty one.
func (s *sampler) arrays(parts schemas, depth int) []any {
	length := 1
	if s.optional && depth < maxOptionalDepth/2 {
		length = 2
	}
	for _, part := range parts {
		length = max(length, len(part.PrefixItems))
		if part.MinItems != nil {
			length = max(length, *part.MinItems)
		}
	}
	items := []any{}
	for i := range length {
		item, ok := s.value(itemSchemas(parts, i), depth+1)
		if !ok {
			break
		}
		items = append(items, item)
	}
	return []any{items, items[:min(1, len(items))], []any{}}
}

// itemSchemas returns the schemas of the i-th item of an array.
func itemSchemas(parts schemas, i int) (found schemas) {
	for _, part := range parts {
		inEarlierDraft, _ := part.Items.(*jsonschema.Schema)
		if i < len(part.PrefixItems) {
			found = append(found, part.PrefixItems[i])
		} else if schema := cmp.Or(part.Items2020, inEarlierDraft); schema != nil {
			found = append(found, schema)
		}
	}
	return found
}
