package tool

import (
	"fmt"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// The validator cannot be interrupted, keeps every fault, and tries each
// alternative of a schema on a whole value, so its work can double with each
// level of the value. That work is counted first.
const maxChecks = 250_000

var errTooMuchWork = fmt.Errorf("it would take more than the limit of %d checks; send less, or nest it less deeply", maxChecks)

// A budget is the checks that are left.
type budget int

// covers reports whether the budget is enough for the most that validating value
// could take. Subschemas come in the validator's own forms, and may be nil. The
// validator stops at one that it is already applying to the same value.
func (b *budget) covers(subschema, value any, chain int, applying ...*jsonschema.Schema) bool {
	s, _ := subschema.(*jsonschema.Schema)
	if s == nil {
		return true
	}
	if *b -= budget(1 + chain/16); *b < 0 { // a fault holds its whole path
		return false
	}
	if slices.Contains(applying, s) {
		return true
	}
	exceeds := func(next *jsonschema.Schema) bool {
		return next != nil && !b.covers(next, value, chain+1, append(applying, s)...)
	}
	if s.DynamicRef != nil && exceeds(s.DynamicRef.Ref) {
		return false
	}
	for _, list := range [][]*jsonschema.Schema{{s.Ref, s.RecursiveRef, s.Not, s.If, s.Then, s.Else}, s.AllOf, s.AnyOf, s.OneOf} {
		if slices.ContainsFunc(list, exceeds) {
			return false
		}
	}
	switch value := value.(type) {
	case map[string]any:
		return b.coversObject(s, value, chain+1)
	case []any:
		return b.coversList(s, value, chain+1)
	default:
		return true
	}
}

func (b *budget) coversObject(s *jsonschema.Schema, object map[string]any, chain int) bool {
	ok := true
	for name, value := range object {
		own := s.Properties[name]
		ok = ok && b.covers(own, value, chain) && b.covers(s.PropertyNames, name, chain) &&
			b.covers(s.DependentSchemas[name], object, chain) && b.covers(s.Dependencies[name], object, chain) &&
			(own != nil || b.covers(s.AdditionalProperties, value, chain) && b.covers(s.UnevaluatedProperties, value, chain))
		for pattern, matched := range s.PatternProperties {
			ok = ok && (!pattern.MatchString(name) || b.covers(matched, value, chain))
		}
	}
	return ok
}

func (b *budget) coversList(s *jsonschema.Schema, list []any, chain int) bool {
	prefix, ok := s.Items.([]*jsonschema.Schema)
	if !ok {
		prefix = s.PrefixItems
	}
	for i, item := range list {
		subschemas := []any{s.Contains, s.Items, s.Items2020, s.AdditionalItems, s.UnevaluatedItems}
		if i < len(prefix) {
			subschemas = []any{s.Contains, prefix[i]}
		}
		if slices.ContainsFunc(subschemas, func(subschema any) bool { return !b.covers(subschema, item, chain) }) {
			return false
		}
	}
	return true
}

func (s *Schema) affordable(tree any) bool { return new(budget(maxChecks)).covers(s.compiled, tree, 0) }
