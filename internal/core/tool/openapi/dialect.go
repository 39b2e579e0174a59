package openapi

import (
	"slices"
	"strings"
)

// translate finishes the conversion of one schema: it respells the keywords that
// mean something else in OpenAPI than in JSON Schema 2020-12.
func (c converter) translate(source, out *node) *node {
	if out.get("type").String() == "file" {
		out.set("type", newText("string"))
	}
	out = withExclusiveBound(out, "minimum", "exclusiveMinimum")
	out = withExclusiveBound(out, "maximum", "exclusiveMaximum")
	out = c.withUsableEnum(out)
	out = c.withDiscriminator(source, out)
	if source.get("nullable").is('t') || source.get("x-nullable").is('t') {
		return withNull(out)
	}
	return out
}

// withExclusiveBound rewrites the older spelling of an exclusive bound, a flag beside the
// inclusive one, as a bound of its own.
func withExclusiveBound(schema *node, inclusive, exclusive string) *node {
	switch flag := schema.get(exclusive); {
	case flag.is('t') && schema.get(inclusive) != nil:
		schema.set(exclusive, schema.get(inclusive))
		return schema.without(inclusive)
	case flag.is('t') || flag.is('f'):
		return schema.without(exclusive)
	default:
		return schema
	}
}

// withUsableEnum repairs or drops an enum whose values all contradict their schema's type, as
// no argument could satisfy both.
func (c converter) withUsableEnum(schema *node) *node {
	enum := schema.get("enum")
	kind := schema.get("type").String()
	if !enum.is('[') {
		return schema
	}
	if kind == "string" { // YAML reads an unquoted 200 or true as a number or a boolean
		enum = enum.emptyCopy()
		for _, value := range schema.get("enum").members {
			if value.isScalar() && !value.isAbsent() {
				value.node = newText(value.text)
			}
			enum.members = append(enum.members, value)
		}
		schema.set("enum", enum)
	}
	if slices.ContainsFunc(enum.members, func(value member) bool { return hasType(value.node, kind) }) {
		return schema
	}
	items := schema.get("items")
	itemsLackEnum := kind == "array" && items.is('{') && items.get("enum") == nil
	if itemsLackEnum && len(enum.members) > 0 {
		c.warn(enum, "these values are not lists, and were taken to be those of the items")
		items.set("enum", enum)
	} else {
		c.warn(enum, "skipped, as it has no value of the schema's type")
	}
	return schema.without("enum")
}

// hasType reports whether a value is of a JSON Schema type. Any value passes for a string, or
// for a type that is absent or unknown.
func hasType(value *node, kind string) bool {
	switch kind {
	case "integer", "number":
		return value.is('0')
	case "boolean":
		return value.is('t') || value.is('f')
	case "array":
		return value.is('[')
	case "object":
		return value.is('{')
	default:
		return true
	}
}

// withDiscriminator writes into each alternative the value that selects it. The
// alternatives may otherwise overlap, so oneOf becomes anyOf.
func (c converter) withDiscriminator(source, out *node) *node {
	property := source.get("discriminator").get("propertyName").String()
	if property == "" {
		return out
	}
	list := "anyOf"
	if out.get(list) == nil {
		list = "oneOf"
	}
	tags := c.tags(source.get("discriminator").get("mapping"))
	for _, branch := range out.get(list).children('[') {
		link := branch.get("allOf").step("0")
		isReference := link != nil && link.target != nil
		if !isReference || branch.get("properties") != nil {
			continue
		}
		values := tags[link.target.key]
		if len(values) == 0 {
			values = []*node{newText(link.target.key)}
		}
		if c.constrainsProperty(link.target, property, values[0].text) {
			continue
		}
		branch.set("properties", newObject(member{property, newObject(member{"enum", newArray(values...)})}))
		branch.set("required", newArray(newText(property)))
	}
	return oneOfAsAnyOf(out)
}

// tags returns a discriminator's values by the name of the schema that they select.
func (c converter) tags(mapping *node) map[string][]*node {
	tags := map[string][]*node{}
	for _, m := range c.members(mapping) {
		name := m.text[strings.LastIndex(m.text, "/")+1:]
		tags[name] = append(tags[name], newText(m.name))
	}
	return tags
}

// constrainsProperty reports whether an alternative's own rules for the property
// make the tag needless, or would contradict it.
func (c converter) constrainsProperty(alternative *node, property, tag string) bool {
	return slices.ContainsFunc(c.parts(alternative), func(part *node) bool {
		p := part.get("properties").get(property)
		enum := c.keyword(p, "enum")
		kind := c.keyword(p, "type")
		isNotString := kind.is('"') && kind.text != "string"
		allowsTag := enum == nil || slices.ContainsFunc(c.items(enum), func(m member) bool { return m.text == tag })
		return !allowsTag || c.keyword(p, "const") != nil || isNotString
	})
}

// oneOfAsAnyOf lets a value fit more than one of a schema's alternatives.
func oneOfAsAnyOf(schema *node) *node {
	if schema.get("anyOf") == nil {
		schema.set("anyOf", schema.get("oneOf"))
	}
	return schema.without("oneOf")
}

// withNull returns a schema that allows null too. It adds null to the type and the enum where
// that is enough, and else makes the schema one of two alternatives.
func withNull(schema *node) *node {
	restricts := func(m member) bool {
		return slices.Contains([]string{"allOf", "anyOf", "oneOf", "not", "const"}, m.name)
	}
	if slices.ContainsFunc(schema.members, restricts) {
		outer, inner := schema.emptyCopy(), schema.emptyCopy()
		for _, m := range schema.members {
			if isAnnotation(m.name) {
				outer.set(m.name, m.node)
			} else {
				inner.set(m.name, m.node)
			}
		}
		outer.set("anyOf", newArray(inner, ofType("null")))
		return outer
	}
	if kind := schema.get("type"); kind.is('"') {
		list := &node{kind: '[', members: []member{{node: kind}}, parent: kind.parent, key: kind.key}
		schema.set("type", including(list, newText("null")))
	} else if kind.is('[') {
		schema.set("type", including(kind, newText("null")))
	}
	if enum := schema.get("enum"); enum.is('[') {
		schema.set("enum", including(enum, &node{kind: 'n', text: "null"}))
	}
	return schema
}

// including returns a list that has the scalar among its items.
func including(list, scalar *node) *node {
	if slices.ContainsFunc(list.members, func(m member) bool { return m.kind == scalar.kind && m.text == scalar.text }) {
		return list
	}
	longer := list.emptyCopy()
	longer.members = append(slices.Clone(list.members), member{node: scalar})
	return longer
}
