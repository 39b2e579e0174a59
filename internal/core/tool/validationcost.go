package tool

import (
	"fmt"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// maxValidationSteps bounds the cost of one validation, where a step applies one subschema to
// one value. The validator cannot be interrupted, keeps every violation, and tries each
// alternative of a schema on a whole value, so its work can double with each level of the
// value. The steps are therefore counted before it starts.
const maxValidationSteps = 250_000

var errTooCostly = fmt.Errorf("it would take more than the limit of %d checks; send less, or nest it less deeply", maxValidationSteps)

// withinCostLimit reports whether validating a parsed value is sure to stay within maxValidationSteps.
func (s *Schema) withinCostLimit(value any) bool {
	return new(costLimit(maxValidationSteps)).allows(s.compiled, value, 0)
}

// A costLimit is the number of steps that are left. Its methods walk a schema and a value as
// the validator would at worst, and return false as soon as the steps run out.
type costLimit int

// allows counts the steps of applying a subschema to a value. The subschema comes in one of
// the validator's own forms, and costs nothing if it is nil or a boolean. depth is the number
// of schemas that led here. applying lists those that are being applied to this same value:
// the validator stops when it meets one of them again.
func (l *costLimit) allows(subschema, value any, depth int, applying ...*jsonschema.Schema) bool {
	s, _ := subschema.(*jsonschema.Schema)
	if s == nil {
		return true
	}
	*l -= costLimit(1 + depth/16) // a violation holds its whole path, so a deep one costs more
	if *l < 0 {
		return false
	}
	if slices.Contains(applying, s) {
		return true
	}
	exceeds := func(next *jsonschema.Schema) bool {
		return next != nil && !l.allows(next, value, depth+1, append(applying, s)...)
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
		return l.allowsObject(s, value, depth+1)
	case []any:
		return l.allowsList(s, value, depth+1)
	default:
		return true
	}
}

func (l *costLimit) allowsObject(s *jsonschema.Schema, object map[string]any, depth int) bool {
	for name := range object {
		if !l.allowsProperty(s, object, name, depth) {
			return false
		}
	}
	return true
}

// allowsProperty counts the steps that one property of an object gives rise to.
func (l *costLimit) allowsProperty(s *jsonschema.Schema, object map[string]any, name string, depth int) bool {
	if !l.allows(s.PropertyNames, name, depth) {
		return false
	}
	if !l.allowsEach(object, depth, s.DependentSchemas[name], s.Dependencies[name]) {
		return false
	}
	value := object[name]
	for pattern, subschema := range s.PatternProperties {
		if pattern.MatchString(name) && !l.allows(subschema, value, depth) {
			return false
		}
	}
	if declared := s.Properties[name]; declared != nil {
		return l.allows(declared, value, depth)
	}
	return l.allowsEach(value, depth, s.AdditionalProperties, s.UnevaluatedProperties)
}

// allowsEach counts the steps of applying several subschemas to one value.
func (l *costLimit) allowsEach(value any, depth int, subschemas ...any) bool {
	for _, subschema := range subschemas {
		if !l.allows(subschema, value, depth) {
			return false
		}
	}
	return true
}

func (l *costLimit) allowsList(s *jsonschema.Schema, list []any, depth int) bool {
	prefix, ok := s.Items.([]*jsonschema.Schema)
	if !ok {
		prefix = s.PrefixItems
	}
	for i, item := range list {
		subschemas := []any{s.Contains, s.Items, s.Items2020, s.AdditionalItems, s.UnevaluatedItems}
		if i < len(prefix) {
			subschemas = []any{s.Contains, prefix[i]}
		}
		if !l.allowsEach(item, depth, subschemas...) {
			return false
		}
	}
	return true
}
