package demo

import (
	"cmp"
	stdjson "encoding/json"
	"maps"
	"math"
	"path"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// These bound the work for a schema that refers to itself, or asks for a huge array.
const (
	maxDepth  = 12
	maxValues = 1000
)

// A schema has the keywords of JSON Schema that fill follows. It passes over all others,
// such as pattern and format.
type schema struct {
	Ref                                string            `json:"$ref"`
	Defs                               map[string]schema `json:"$defs"`
	Definitions, Properties            map[string]schema
	AnyOf, OneOf                       []schema
	Items                              *schema
	Type                               any // a name, or a list of names
	Required                           []string
	Const, Default                     jsontext.Value
	Enum, Examples                     []jsontext.Value
	Minimum, ExclusiveMinimum, Maximum *float64
	MinItems, MaxLength                int
}

// fill returns a value for a plain JSON Schema, with text wherever a string may be anything.
// It has only the required properties. It may not fit a schema with other keywords.
func fill(source jsontext.Value, text string) jsontext.Value {
	f := filler{text: text, root: schema{Type: "object"}}
	// The standard decoder skips a keyword of another type, such as "items": true, and goes on.
	_ = stdjson.Unmarshal(source, &f.root)
	if len(f.root.Properties) == 1 { // a sole property is plainly where the text belongs
		f.root.Required = slices.Collect(maps.Keys(f.root.Properties))
	}
	filled, err := json.Marshal(f.value(f.root, 0), json.Deterministic(true))
	if err != nil {
		return jsontext.Value("{}")
	}
	return filled
}

type filler struct {
	root   schema
	text   string
	values int // how many it has made
}

func (f *filler) value(s schema, depth int) any {
	f.values++
	branches := slices.DeleteFunc(slices.Concat(s.AnyOf, s.OneOf), func(branch schema) bool { return branch.Type == "null" })
	kind := s.kind()
	takesText := kind == "string" && f.text != ""
	switch {
	case depth > maxDepth || f.values > maxValues:
		return nil
	case s.Const != nil:
		return s.Const
	case s.Default != nil && s.Default.Kind() != 'n' && string(s.Default) != `""`:
		return s.Default
	case len(s.Enum) > 0:
		return s.Enum[0]
	case s.Ref != "":
		target, ok := f.root.Defs[path.Base(s.Ref)]
		if !ok {
			target = f.root.Definitions[path.Base(s.Ref)]
		}
		return f.value(target, depth+1)
	case len(branches) > 0 && s.Properties == nil:
		return f.value(branches[0], depth+1)
	case len(s.Examples) > 0 && !takesText:
		return s.Examples[0]
	case kind == "object":
		object := map[string]any{}
		for _, name := range s.Required {
			object[name] = f.value(s.Properties[name], depth+1)
		}
		return object
	case kind == "array":
		item := *cmp.Or(s.Items, &schema{})
		items := []any{f.value(item, depth+1)}
		for len(items) < s.MinItems && f.values < maxValues {
			items = append(items, f.value(item, depth+1))
		}
		return items
	case kind == "integer" || kind == "number":
		return s.number()
	case kind == "boolean":
		return true
	default:
		return cut(cmp.Or(f.text, "example"), cmp.Or(max(s.MaxLength, 0), math.MaxInt))
	}
}

// kind returns the schema's first type other than null, or the type that it implies.
func (s schema) kind() any {
	types, _ := s.Type.([]any) // none, unless the schema lists several
	if i := slices.IndexFunc(types, func(t any) bool { return t != "null" }); i >= 0 {
		return types[i]
	}
	if s.Type == nil && s.Properties != nil {
		return "object"
	}
	return s.Type
}

// number returns 1, or the nearest number to it within the schema's bounds.
func (s schema) number() float64 {
	n := 1.0
	if s.ExclusiveMinimum != nil {
		n = max(n, *s.ExclusiveMinimum+1)
	}
	n = max(n, *cmp.Or(s.Minimum, &n))
	return min(n, *cmp.Or(s.Maximum, &n))
}
