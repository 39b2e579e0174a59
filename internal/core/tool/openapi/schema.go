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

func linkTo(target *node) *node { return &node{kind: '{', target: target} }

// define converts a schema of the document, once.
func (r *reader) define(source *node) *definition {
	def := r.definitions[source]
	if def == nil {
		def = &definition{}
		r.definitions[source] = def
		r.chain++
		schema := converter{reader: r, def: def, atRoot: true}.schema(source)
		r.chain--
		def.schema, def.size = schema, len(schema.appendJSON(nil))
		def.cost += def.size
		r.spend(def.cost)
	}
	return def
}

// A converter rewrites what OpenAPI spells its own way, and drops what says
// nothing about a request. Faults of plain JSON Schema are left for tool.Mend.
type converter struct {
	*reader
	def      *definition
	atRoot   bool            // the schema applies to the same value as the definition does
	readOnly map[string]bool // the properties of that value which belong in replies
}

// beside converts a condition on the same value, whose meaning would change if it
// lost the read-only properties that it names.
func (c converter) beside() converter {
	return converter{reader: c.reader, def: c.def, atRoot: c.atRoot}
}

// inside converts a schema of something within the value.
func (c converter) inside() converter { return converter{reader: c.reader, def: c.def} }

func (c converter) schema(source *node) *node {
	c.def.cost += schemaCost
	if !source.is('{') {
		return source
	}
	if source.get("$ref") != nil && c.version < version31 {
		source = withoutRules(source)
	}
	c.readOnly = c.readOnlyNames(source)
	out := source.blank()
	out.isSchema = true
	for _, m := range source.members {
		out.set(m.name, c.keywordValue(m))
	}
	if ref := source.get("$ref"); ref != nil {
		out.set("allOf", &node{kind: '[', members: append([]member{{node: c.link(source, ref)}}, out.get("allOf").children('[')...)})
	}
	out.set("required", c.required(source))
	out.set("examples", examples(source))
	return c.translate(source, out)
}

// withoutRules keeps of a reference what its author can have meant. Before
// OpenAPI 3.1, the keywords beside a $ref have no force.
func withoutRules(reference *node) *node {
	kept := reference.blank()
	for _, m := range reference.members {
		if isAnnotation(m.name) || slices.Contains([]string{"$ref", "nullable", "x-nullable"}, m.name) {
			kept.set(m.name, m.node)
		}
	}
	return kept
}

func isAnnotation(keyword string) bool {
	return slices.Contains([]string{"title", "description", "default", "deprecated", "examples"}, keyword)
}

// keywordValue returns nil for a keyword that is dropped, or written elsewhere.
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
		return c.beside().schema(m.node)
	case "allOf":
		return c.list(m.node)
	case "anyOf", "oneOf":
		return c.beside().list(m.node)
	case "dependentSchemas":
		return c.beside().byName(m.node, nil)
	case "additionalProperties", "unevaluatedProperties", "propertyNames", "unevaluatedItems", "contains", "contentSchema":
		return c.inside().schema(m.node)
	case "prefixItems":
		return c.inside().list(m.node)
	case "properties":
		return c.inside().byName(m.node, c.readOnly)
	case "patternProperties":
		return c.inside().byName(m.node, nil)
	case "items":
		if m.is('[') {
			c.warn(m.node, "this should be one schema, so each item may fit any of these")
			return newObject(member{"anyOf", c.inside().list(m.node)})
		}
		return c.inside().schema(m.node)
	default:
		return nil
	}
}

func (c converter) list(source *node) *node {
	if len(c.items(source)) == 0 {
		return nil
	}
	out := source.blank()
	for _, item := range source.members {
		out.members = append(out.members, member{node: c.schema(item.node)})
	}
	return out
}

func (c converter) byName(source *node, except map[string]bool) *node {
	out := source.blank()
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
	if target != nil && c.atRoot && (c.chain >= c.MaxDepth || c.define(target).schema == nil) {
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

// readOnlyNames looks through all the parts of a schema, as one may require what
// another marks as read-only. The parts that are written in place share the answer.
func (c converter) readOnlyNames(source *node) map[string]bool {
	if source.get("properties") == nil && source.get("required") == nil && len(source.get("allOf").children('[')) < 2 {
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
	if named := owner.get("examples").children('{'); example == nil && len(named) > 0 {
		example = named[0].get("value")
	}
	if example.isAbsent() || example.room(maxExampleBytes) < 0 {
		return nil
	}
	return newArray(example)
}
