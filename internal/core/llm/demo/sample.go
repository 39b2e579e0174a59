package demo

import (
	"bytes"
	"encoding/base64"
	stdjson "encoding/json"
	"errors"
	"iter"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

const (
	maxSteps         = 100_000 // bounds the search, whatever the schema
	maxRecursion     = 2       // how often a schema may be entered within itself
	maxOptionalDepth = 6
	sampleURL        = "toolroom:///sample"
)

// SampleOptions shape a sample.
type SampleOptions struct {
	Text     string // for strings that may hold anything
	Optional bool   // fill optional properties too
}

// Sample returns a value that is valid against a JSON Schema of any draft, and
// always the same one. A schema that is empty or allows anything gives {}.
func Sample(schema jsontext.Value, opts SampleOptions) (jsontext.Value, error) {
	if len(schema) == 0 {
		return jsontext.Value("{}"), nil
	}
	root, err := compile(schema)
	if err != nil {
		return nil, err
	}
	s := sampler{SampleOptions: opts, entered: map[*jsonschema.Schema]int{}}
	value, ok := s.value(shape{root}, place{})
	if !ok {
		return nil, errors.New("found no value that fits the schema")
	}
	numbers := json.MarshalFunc(func(n stdjson.Number) ([]byte, error) { return []byte(n), nil })
	return json.Marshal(value, json.Deterministic(true), json.WithMarshalers(numbers))
}

func compile(schema jsontext.Value) (*jsonschema.Schema, error) {
	tree, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.UseRegexpEngine(tool.CompilePattern)
	compiler.AssertFormat()
	compiler.RegisterFormat(&jsonschema.Format{Name: "byte", Validate: func(value any) error {
		text, _ := value.(string)
		_, err := base64.StdEncoding.DecodeString(text)
		return err
	}})
	if err := compiler.AddResource(sampleURL, tree); err != nil {
		return nil, err
	}
	return compiler.Compile(sampleURL)
}

// A sampler proposes likely values and lets the validator pick among them, so it
// needs to understand only the keywords that say how to build one.
type sampler struct {
	SampleOptions
	steps   int
	entered map[*jsonschema.Schema]int
}

// A place is where in the sample a value goes.
type place struct {
	depth   int
	variant int // differs between the items of an array, so that they do
}

func (p place) inside() place { return place{p.depth + 1, p.variant} }

func (s *sampler) spend() bool {
	s.steps++
	return s.steps <= maxSteps
}

// value returns the first candidate that satisfies all of the schemas.
func (s *sampler) value(schemas shape, at place) (any, bool) {
	for sh := range s.shapes(schemas) {
		if slices.ContainsFunc(sh, func(part *jsonschema.Schema) bool { return s.entered[part] >= maxRecursion }) {
			continue
		}
		s.enter(sh, +1)
		value, ok := s.pick(s.candidates(sh, at), schemas, at.variant)
		s.enter(sh, -1)
		if ok {
			return value, true
		}
	}
	return nil, false
}

func (s *sampler) enter(sh shape, by int) {
	for _, part := range sh {
		s.entered[part] += by
	}
}

// pick passes over skip distinct valid scalars, if there are that many.
// Containers vary through their contents.
func (s *sampler) pick(candidates iter.Seq[any], schemas shape, skip int) (value any, ok bool) {
	seen := map[any]bool{}
	for candidate := range candidates {
		if !s.spend() {
			break
		}
		if !schemas.accepts(candidate) {
			continue
		}
		switch candidate.(type) {
		case []any, map[string]any:
			return candidate, true
		}
		value, ok, seen[candidate] = candidate, true, true
		if len(seen) > skip {
			break
		}
	}
	return value, ok
}

// candidates yields the values that the schema itself offers, then made-up ones.
func (s *sampler) candidates(sh shape, at place) iter.Seq[any] {
	return func(yield func(any) bool) {
		offered, closed := sh.offered(s.Text)
		for _, value := range offered {
			if !yield(value) {
				return
			}
		}
		if closed {
			return
		}
		for _, kind := range sh.types(at.depth == 0) {
			for value := range s.ofType(kind, sh, at) {
				if !yield(value) {
					return
				}
			}
		}
	}
}

func (s *sampler) ofType(kind string, sh shape, at place) iter.Seq[any] {
	switch kind {
	case "object":
		return s.objects(sh, at)
	case "array":
		return s.arrays(sh, at)
	case "string":
		return texts(sh, s.Text, at.variant)
	case "integer", "number":
		return numbers(sh, at.variant)
	case "boolean":
		return slices.Values([]any{true, false})
	default:
		return slices.Values([]any{nil})
	}
}

// objects yields one with the properties that are needed, one with all of them,
// and one for each optional property, which is often what settles a oneOf.
func (s *sampler) objects(sh shape, at place) iter.Seq[any] {
	return func(yield func(any) bool) {
		needed := map[string]any{}
		for _, name := range sh.required() {
			if !s.fill(needed, name, sh, at) {
				return
			}
		}
		optional := sh.optional()
		for _, name := range append(slices.Clone(optional), "a", "b", "c", "d") {
			if len(needed) < sh.most(func(s *jsonschema.Schema) *int { return s.MinProperties }) {
				s.fill(needed, name, sh, at)
			}
		}
		with := func(names ...string) map[string]any {
			object := maps.Clone(needed)
			for _, name := range names {
				s.fill(object, name, sh, at)
			}
			return object
		}
		if !yield(with(s.wanted(sh, at)...)) || !yield(needed) || !yield(with(optional...)) {
			return
		}
		for _, name := range optional {
			if !yield(with(name)) {
				return
			}
		}
	}
}

// wanted returns the optional properties to try first.
func (s *sampler) wanted(sh shape, at place) []string {
	optional := sh.optional()
	if s.Optional && at.depth < maxOptionalDepth && s.steps < maxSteps/2 {
		return optional
	}
	if at.depth > 0 || len(sh.required()) > 0 || s.Text == "" {
		return nil
	}
	// With nothing required, the text goes where it is plainly meant to.
	free := slices.DeleteFunc(optional, func(name string) bool {
		value, _ := s.value(sh.property(name), at.inside())
		return value != s.Text
	})
	if len(free) > 1 {
		return nil
	}
	return free
}

// fill sets a property, and those that must come with it.
func (s *sampler) fill(object map[string]any, name string, sh shape, at place) bool {
	if _, done := object[name]; done {
		return true
	}
	value, ok := s.value(sh.property(name), at.inside())
	if !ok {
		return false
	}
	object[name] = value
	for _, dependent := range sh.dependents(name) {
		ok = s.fill(object, dependent, sh, at) && ok
	}
	return ok
}

// arrays yields a short array that is not empty, and then ever shorter ones.
func (s *sampler) arrays(sh shape, at place) iter.Seq[any] {
	return func(yield func(any) bool) {
		length := max(1, sh.most(func(s *jsonschema.Schema) *int { return s.MinItems }), sh.tupleLength())
		if s.Optional && at.depth < maxOptionalDepth/2 {
			length = max(length, 2)
		}
		unique := slices.ContainsFunc(sh, func(s *jsonschema.Schema) bool { return s.UniqueItems })
		items := []any{}
		for i := 0; i < length && s.spend(); i++ {
			inside := at.inside()
			if unique {
				inside.variant += i
			}
			item, ok := s.value(sh.item(i), inside)
			if !ok {
				break
			}
			items = append(items, item)
		}
		for n := len(items); n >= 0 && yield(items[:n]); n-- {
			continue
		}
	}
}
