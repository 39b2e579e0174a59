package demo

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A shape is a list of schemas that one value must all satisfy.
type shape []*jsonschema.Schema

// shapes yields each way of meeting the schemas: with references and allOf
// followed, and one branch taken wherever there is a choice.
func (s *sampler) shapes(schemas shape) iter.Seq[shape] {
	return func(yield func(shape) bool) { s.unfold(nil, schemas, nil, yield) }
}

// unfold reports whether to go on. Each of choices is a list of branches.
func (s *sampler) unfold(done, pending shape, choices [][]shape, yield func(shape) bool) bool {
	done, pending, choices = slices.Clip(done), slices.Clip(pending), slices.Clip(choices)
	for i := 0; i < len(pending); i++ {
		part := pending[i]
		if !s.spend() {
			return false
		}
		if part == nil || slices.Contains(done, part) {
			continue
		}
		done = append(done, part)
		pending = append(append(pending, part.Ref, part.RecursiveRef), part.AllOf...)
		if part.DynamicRef != nil {
			pending = append(pending, part.DynamicRef.Ref)
		}
		choices = append(choices, choicesOf(part)...)
	}
	if len(choices) == 0 {
		return yield(done)
	}
	for _, branch := range choices[0] {
		if !s.unfold(done, branch, choices[1:], yield) {
			return false
		}
	}
	return true
}

func choicesOf(schema *jsonschema.Schema) (choices [][]shape) {
	for _, alternatives := range []shape{schema.OneOf, schema.AnyOf} {
		var branches, nulls []shape // null says least, so it is tried last
		for _, branch := range alternatives {
			if branch.Types != nil && slices.Equal(branch.Types.ToStrings(), []string{"null"}) {
				nulls = append(nulls, shape{branch})
			} else {
				branches = append(branches, shape{branch})
			}
		}
		if len(alternatives) > 0 {
			choices = append(choices, append(branches, nulls...))
		}
	}
	if schema.If != nil {
		choices = append(choices, []shape{{schema.If, schema.Then}, {schema.Else}})
	}
	return choices
}

func (sh shape) accepts(value any) bool {
	return !slices.ContainsFunc(sh, func(s *jsonschema.Schema) bool { return s.Validate(value) != nil })
}

// most returns the greatest value of a keyword, or 0 if no schema has it.
func (sh shape) most(keyword func(*jsonschema.Schema) *int) (n int) {
	for _, s := range sh {
		if value := keyword(s); value != nil {
			n = max(n, *value)
		}
	}
	return n
}

// offered returns the values that the schemas name, with text ahead of the
// examples of a plain string. If closed, no other value can be valid.
func (sh shape) offered(text string) (values []any, closed bool) {
	var defaults, examples, allowed []any
	plain := text != "" && slices.Equal(sh.types(false)[:1], []string{"string"})
	for _, s := range sh {
		if s.Default != nil && *s.Default != nil && *s.Default != "" {
			defaults = append(defaults, *s.Default)
		}
		if s.Const != nil {
			allowed = append(allowed, *s.Const)
		}
		if s.Enum != nil {
			allowed = append(allowed, s.Enum.Values...)
		}
		examples = append(examples, s.Examples...)
		plain = plain && s.Format == nil
	}
	if plain {
		defaults = append(defaults, text)
	}
	return slices.Concat(defaults, examples, allowed), len(allowed) > 0
}

// types returns the JSON types that are worth a try, likeliest first.
func (sh shape) types(root bool) []string {
	kinds := []string{"string", "integer", "number", "boolean", "object", "array", "null"}
	var likely string
	if root {
		likely = "object"
	}
	for _, s := range sh {
		switch {
		case len(s.Properties)+len(s.Required) > 0:
			likely = "object"
		case s.Items != nil || s.Items2020 != nil || len(s.PrefixItems) > 0:
			likely = "array"
		case s.Minimum != nil || s.Maximum != nil:
			likely = "number"
		}
		if s.Types != nil {
			stated := s.Types.ToStrings()
			kinds = slices.DeleteFunc(kinds, func(kind string) bool {
				return !slices.Contains(stated, kind) && (kind != "integer" || !slices.Contains(stated, "number"))
			})
		}
	}
	if i := slices.Index(kinds, likely); i > 0 {
		kinds[0], kinds[i] = kinds[i], kinds[0]
	}
	if len(kinds) == 0 {
		return []string{"null"}
	}
	return kinds
}

func (sh shape) required() (names []string) {
	for _, s := range sh {
		names = append(names, s.Required...)
	}
	return names
}

func (sh shape) optional() []string {
	names := map[string]*jsonschema.Schema{}
	for _, s := range sh {
		maps.Copy(names, s.Properties)
	}
	for _, name := range sh.required() {
		delete(names, name)
	}
	return slices.Sorted(maps.Keys(names))
}

// dependents returns the properties that the named one needs beside it.
func (sh shape) dependents(name string) (names []string) {
	for _, s := range sh {
		legacy, _ := s.Dependencies[name].([]string)
		names = slices.Concat(names, s.DependentRequired[name], legacy)
	}
	return names
}

func (sh shape) property(name string) (schemas shape) {
	for _, s := range sh {
		var own shape
		for pattern, schema := range s.PatternProperties {
			if pattern.MatchString(name) {
				own = append(own, schema)
			}
		}
		slices.SortFunc(own, byLocation)
		if schema, ok := s.Properties[name]; ok {
			own = append(own, schema)
		}
		if schema, ok := s.AdditionalProperties.(*jsonschema.Schema); ok && own == nil {
			own = shape{schema}
		}
		schemas = append(schemas, own...)
	}
	return schemas
}

func byLocation(a, b *jsonschema.Schema) int { return strings.Compare(a.Location, b.Location) }

func (sh shape) item(i int) (schemas shape) {
	for _, s := range sh {
		tuple, rest := itemsOf(s)
		if i < len(tuple) {
			schemas = append(schemas, tuple[i])
		} else if rest != nil {
			schemas = append(schemas, rest)
		}
		if s.Contains != nil && i >= len(tuple) {
			schemas = append(schemas, s.Contains)
		}
	}
	return schemas
}

func (sh shape) tupleLength() (n int) {
	for _, s := range sh {
		tuple, _ := itemsOf(s)
		n = max(n, len(tuple))
	}
	return n
}

// itemsOf hides the difference between the drafts.
func itemsOf(s *jsonschema.Schema) (tuple shape, rest *jsonschema.Schema) {
	switch items := s.Items.(type) {
	case *jsonschema.Schema:
		return nil, items
	case []*jsonschema.Schema:
		rest, _ = s.AdditionalItems.(*jsonschema.Schema)
		return items, rest
	default:
		return s.PrefixItems, s.Items2020
	}
}
