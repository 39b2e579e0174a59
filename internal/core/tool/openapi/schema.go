package openapi

import (
	"cmp"
	"maps"
	"slices"
)

// A definition is a schema of the document, converted to JSON Schema 2020-12 as
// it applies to requests. Where it referred to another, it has a link.
type definition struct {
	schema *node   // nil while it is being converted
	size   int     // as JSON
	cost   int     // its size, and what it takes to compile
	links  []*node // the targets
	lossy  bool    // a reference could not be followed, so it allows more than was meant
}

// linkTo returns a node that stands for a schema of the document until a bundler resolves it.
func linkTo(target *node) *node { return &node{kind: '{', target: target} }

// define converts a schema of the document, once. For a schema that is still being converted,
// it returns a definition whose schema is nil.
func (r *reader) define(source *node) *definition {
	def := r.definitions[source]
	if def == nil {
		def = &definition{}
		r.definitions[source] = def
		r.defineDepth++
		schema := converter{reader: r, def: def, atRoot: true}.schema(source)
		r.defineDepth--
		def.schema = schema
		def.size = len(schema.appendJSON(nil))
		def.cost += def.size
		r.spend(def.cost)
	}
	return def
}

// A converter rewrites what OpenAPI spells its own way, and drops what says
// nothing about a request. Faults of plain JSON Schema are left for tool.RepairSchema.
type converter struct {
	*reader
	def      *definition
	atRoot   bool            // the schema applies to the same value as the definition does
	readOnly map[string]bool // the properties of that value which belong in replies
}

// sameValue returns the converter for a condition on the same value, such as a "not". It knows
// of no read-only properties, since dropping one from a condition would change its meaning.
func (c converter) sameValue() converter {
	return converter{reader: c.reader, def: c.def, atRoot: c.atRoot}
}

// nestedValue returns the converter for the schema of a property or an item.
func (c converter) nestedValue() converter { return converter{reader: c.reader, def: c.def} }

// schema returns the converted copy of a schema. Its $ref becomes a link at the head of its
// allOf.
func (c converter) schema(source *node) *node {
	c.def.cost += schemaCost
	if !source.is('{') {
		return source
	}
	if source.get("$ref") != nil && c.version < version31 {
		source = withoutSiblingRules(source)
	}
	c.readOnly = c.readOnlyNames(source)
	out := source.emptyCopy()
	out.isSchema = true
	for _, m := range source.members {
		out.set(m.name, c.keywordValue(m))
	}
	if ref := source.get("$ref"); ref != nil {
		allOf := newArray(c.link(source, ref))
		allOf.members = append(allOf.members, out.get("allOf").children('[')...)
		out.set("allOf", allOf)
	}
	out.set("required", c.required(source))
	out.set("examples", examples(source))
	return c.translate(source, out)
}

// withoutSiblingRules drops the keywords beside a $ref, which have no force before OpenAPI
// 3.1. It keeps annotations and nullable, which authors do mean.
func withoutSiblingRules(reference *node) *node {
	kept := reference.emptyCopy()
	for _, m := range reference.members {
		if isAnnotation(m.name) || slices.Contains([]string{"$ref", "nullable", "x-nullable"}, m.name) {
			kept.set(m.name, m.node)
		}
	}
	return kept
}

// isAnnotation reports whether a keyword describes a value without restricting it.
func isAnnotation(keyword string) bool {
	return slices.Contains([]string{"title", "description", "default", "deprecated", "examples"}, keyword)
}

// keywordValue returns the converted value of a keyword, or nil if the keyword is dropped or
// is written by schema itself.
func (c converter) keywordValue(m member) *node {
	if m.isAbsent() && m.name != "const" {
		return nil
	}
	switch m.name {
	case "type", "enum", "const", "format", "pattern", "title", "description", "default", "deprecated",
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength",
		"minItems", "maxItems", "uniqueItems", "minContains", "maxContains", "minProperties", "maxProperties",
		"dependentRequired", "contentEncoding", "contentMediaType":
		return m.node
	case "not", "if", "then", "else":
		return c.sameValue().schema(m.node)
	case "allOf":
		return c.list(m.node)
	case "anyOf", "oneOf":
		return c.sameValue().list(m.node)
	case "dependentSchemas":
		return c.sameValue().byName(m.node, nil)
	case "additionalProperties", "unevaluatedProperties", "propertyNames", "unevaluatedItems", "contains", "contentSchema":
		return c.nestedValue().schema(m.node)
	case "prefixItems":
		return c.nestedValue().list(m.node)
	case "properties":
		return c.nestedValue().byName(m.node, c.readOnly)
	case "patternProperties":
		return c.nestedValue().byName(m.node, nil)
	case "items":
		if m.is('[') {
			c.warn(m.node, "this should be one schema, so each item may fit any of these")
			return newObject(member{"anyOf", c.nestedValue().list(m.node)})
		}
		return c.nestedValue().schema(m.node)
	default:
		return nil
	}
}

// list converts a list of schemas. It returns nil for an empty one.
func (c converter) list(source *node) *node {
	if len(c.items(source)) == 0 {
		return nil
	}
	out := source.emptyCopy()
	for _, item := range source.members {
		out.members = append(out.members, member{node: c.schema(item.node)})
	}
	return out
}

// byName converts an object of schemas, leaving out the names in except.
func (c converter) byName(source *node, except map[string]bool) *node {
	out := source.emptyCopy()
	out.kind = '{'
	for _, m := range c.members(source) {
		if !except[m.name] {
			out.set(m.name, c.schema(m.node))
		}
	}
	return out
}

// link follows a reference. One that leads back to the definition without going
// into the value would send a validator round for ever, so it is cut.
func (c converter) link(reference, ref *node) *node {
	target := c.inherited(reference, c.follow(ref))
	if target != nil && c.neverEnds(target) {
		c.warn(ref, "skipped, as its references never end")
		target = nil
	}
	if target == nil {
		c.def.lossy = true
		return newObject()
	}
	c.def.links = append(c.def.links, target)
	return linkTo(target)
}

// neverEnds reports whether a reference to target closes a cycle of schemas that all apply
// to the same value, or makes a chain of them that is too long to follow.
func (c converter) neverEnds(target *node) bool {
	if !c.atRoot {
		return false
	}
	return c.defineDepth >= c.MaxDepth || c.define(target).schema == nil
}

// readOnlyNames returns the properties that a request leaves out. It looks through all the
// parts of a schema, as one may require what another marks as read-only. The parts that are
// written in place share the answer.
func (c converter) readOnlyNames(source *node) map[string]bool {
	namesProperties := source.get("properties") != nil || source.get("required") != nil
	joinsParts := len(source.get("allOf").children('[')) > 1
	if !namesProperties && !joinsParts {
		return c.readOnly
	}
	names := map[string]bool{}
	if c.spend(memberCost * len(c.readOnly)) {
		maps.Copy(names, c.readOnly)
	}
	for _, p := range c.properties(c.parts(source)) {
		if c.isReadOnly(p.node) {
			names[p.name] = true
		}
	}
	return names
}

// required returns a schema's "required" list without repeats and read-only properties, or nil
// if that leaves none.
func (c converter) required(source *node) *node {
	var names []*node
	seen := map[string]bool{}
	for _, name := range c.requiredNames(source) {
		if !seen[name] && !c.readOnly[name] {
			names = append(names, newText(name))
		}
		seen[name] = true
	}
	if len(names) == 0 {
		return nil
	}
	return newArray(names...)
}

// maxExampleBytes leaves out the examples that would crowd a prompt.
const maxExampleBytes = 200

// examples returns the first example of a schema or a parameter as a list, or nil.
func examples(owner *node) *node {
	example := cmp.Or(owner.get("example"), owner.get("examples").step("0"))
	named := owner.get("examples").children('{')
	if example == nil && len(named) > 0 {
		example = named[0].get("value")
	}
	if example.isAbsent() || example.bytesLeft(maxExampleBytes) < 0 {
		return nil
	}
	return newArray(example)
}
