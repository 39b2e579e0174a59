package llm

import (
	"maps"
	"slices"
	"strconv"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// A subschema is one level of a JSON Schema, reduced to the schemas that it leads to. That is
// all that a renaming needs, to find where in a call's arguments a key is a declared property.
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

// read returns the subschema of a decoded schema. Anything but an object gives an empty one.
func (r schemaReader) read(tree any) *subschema {
	node, _ := tree.(map[string]any)
	s := &subschema{properties: map[string]*subschema{}}
	for keyword, value := range node {
		byName, _ := value.(map[string]any)
		switch keyword {
		case "properties":
			for name, schema := range byName {
				s.properties[name] = r.read(schema)
				r.properties[name] = true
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

// appendAll reads a schema, or a list of them, and appends the results to a list.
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

// follow returns the target of a $ref. One that leads outside the schema gives an empty subschema.
func (r schemaReader) follow(ref string) *subschema {
	target := &subschema{}
	path := localPath(rawjson.Quote(ref))
	if path == nil {
		return target
	}
	pointer := pointerTo(path)
	if known := r.referred[pointer]; known != nil {
		return known
	}
	r.referred[pointer] = target // before it is read, as it may refer to itself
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
		i, err := strconv.Atoi(step)
		if err != nil || i < 0 || i >= len(list) {
			return nil
		}
		return list[i]
	}
	node, _ := tree.(map[string]any)
	return node[step]
}

// valueSchemas is all the subschemas that may describe one value in a call's arguments.
type valueSchemas struct {
	schemas  []*subschema    // with all their branches
	declares map[string]bool // the properties that any of them has

	// What member and item have returned. Every item of a long list asks for the same.
	members map[string]*valueSchemas
	others  *valueSchemas
	items   *valueSchemas
}

// newValueSchemas returns the given schemas together with their branches, at any depth.
func newValueSchemas(schemas ...*subschema) *valueSchemas {
	s := &valueSchemas{declares: map[string]bool{}, members: map[string]*valueSchemas{}}
	seen := map[*subschema]bool{}
	for i := 0; i < len(schemas); i++ {
		next := schemas[i]
		if seen[next] {
			continue
		}
		seen[next] = true
		s.schemas = append(s.schemas, next)
		schemas = append(schemas, next.branches...)
		for name := range next.properties {
			s.declares[name] = true
		}
	}
	return s
}

// gather returns the schemas that from picks out of each of s's.
func (s *valueSchemas) gather(from func(*subschema) []*subschema) *valueSchemas {
	var schemas []*subschema
	for _, schema := range s.schemas {
		schemas = append(schemas, from(schema)...)
	}
	return newValueSchemas(schemas...)
}

// item returns the schemas of an item of the value, if that is a list.
func (s *valueSchemas) item() *valueSchemas {
	if s.items == nil {
		s.items = s.gather(func(schema *subschema) []*subschema { return schema.items })
	}
	return s.items
}

// member returns the schemas of a member of the value, if that is an object.
func (s *valueSchemas) member(name string) *valueSchemas {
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
