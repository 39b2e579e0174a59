package llm

import (
	"maps"
	"slices"
	"strconv"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// A subschema is where one level of a schema leads.
type subschema struct {
	properties map[string]*subschema
	others     []*subschema // for the members that are not among its properties
	items      []*subschema // whatever their position
	branches   []*subschema // which describe the same value
}

// A schemaReader makes subschemas of a decoded schema.
type schemaReader struct {
	root       any
	referred   map[string]*subschema // by pointer, so that each is read once
	properties map[string]bool       // the names of all, at any depth
}

func (r schemaReader) read(tree any) *subschema {
	node, _ := tree.(map[string]any)
	s := &subschema{properties: map[string]*subschema{}}
	for keyword, value := range node {
		byName, _ := value.(map[string]any)
		switch keyword {
		case "properties":
			for name, schema := range byName {
				s.properties[name], r.properties[name] = r.read(schema), true
			}
		case "patternProperties":
			s.others = r.appendAll(s.others, slices.Collect(maps.Values(byName)))
		case "additionalProperties":
			s.others = r.appendAll(s.others, value)
		case "items", "prefixItems", "additionalItems", "contains":
			s.items = r.appendAll(s.items, value)
		case "anyOf", "oneOf", "allOf", "if", "then", "else":
			s.branches = r.appendAll(s.branches, value)
		case "dependentSchemas", "dependencies":
			s.branches = r.appendAll(s.branches, slices.Collect(maps.Values(byName)))
		case "$defs", "definitions": // for the names in those that nothing refers to
			r.appendAll(nil, slices.Collect(maps.Values(byName)))
		case "$ref":
			ref, _ := value.(string)
			s.branches = append(s.branches, r.follow(ref))
		}
	}
	return s
}

// appendAll reads a schema, or a list of them.
func (r schemaReader) appendAll(to []*subschema, tree any) []*subschema {
	list, ok := tree.([]any)
	if !ok {
		list = []any{tree}
	}
	for _, schema := range list {
		to = append(to, r.read(schema))
	}
	return to
}

func (r schemaReader) follow(ref string) *subschema {
	path, target := localPath(rawjson.Quote(ref)), &subschema{}
	if path == nil {
		return target
	}
	place := pointerTo(path)
	if known := r.referred[place]; known != nil {
		return known
	}
	r.referred[place] = target
	tree := r.root
	for _, step := range path {
		tree = child(tree, step)
	}
	*target = *r.read(tree)
	return target
}

// child returns a member of an object or an item of a list, or nil.
func child(tree any, step string) any {
	if list, ok := tree.([]any); ok {
		if i, err := strconv.Atoi(step); err == nil && 0 <= i && i < len(list) {
			return list[i]
		}
	}
	node, _ := tree.(map[string]any)
	return node[step]
}

// A shape is all the subschemas that may describe the values at one place in the
// arguments. It keeps the shapes within it, which the items of a list share.
type shape struct {
	schemas  []*subschema
	declares map[string]bool

	members       map[string]*shape
	others, items *shape
}

func newShape(schemas ...*subschema) *shape {
	s := &shape{declares: map[string]bool{}, members: map[string]*shape{}}
	seen := map[*subschema]bool{}
	for i := 0; i < len(schemas); i++ {
		if next := schemas[i]; !seen[next] {
			seen[next], s.schemas, schemas = true, append(s.schemas, next), append(schemas, next.branches...)
			for name := range next.properties {
				s.declares[name] = true
			}
		}
	}
	return s
}

func (s *shape) gather(from func(*subschema) []*subschema) *shape {
	var schemas []*subschema
	for _, schema := range s.schemas {
		schemas = append(schemas, from(schema)...)
	}
	return newShape(schemas...)
}

func (s *shape) item() *shape {
	if s.items == nil {
		s.items = s.gather(func(schema *subschema) []*subschema { return schema.items })
	}
	return s.items
}

func (s *shape) member(name string) *shape {
	if !s.declares[name] {
		if s.others == nil {
			s.others = s.gather(func(schema *subschema) []*subschema { return schema.others })
		}
		return s.others
	}
	if s.members[name] == nil {
		s.members[name] = s.gather(func(schema *subschema) []*subschema {
			if property := schema.properties[name]; property != nil {
				return []*subschema{property}
			}
			return schema.others
		})
	}
	return s.members[name]
}
