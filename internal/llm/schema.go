package llm

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// schemaRules adapts a JSON Schema to a provider. The result only guides the
// model: arguments are still validated against the original. A schema that
// needs nothing is returned as it came.
type schemaRules struct {
	plain  bool // spell const as enum, and leave out $schema
	closed bool // objects forbid other properties, as strict modes demand
}

// parameters adapts a tool's schema, whose root must be a plain object.
func (r schemaRules) parameters(schema jsontext.Value) jsontext.Value {
	if root := parseObject(schema); !isPlainObject(root) {
		schema = flatten(root).encode()
	}
	return r.adapt(schema)
}

// adapt applies the rules to a schema, or a list of them, at every depth.
func (r schemaRules) adapt(schema jsontext.Value) jsontext.Value {
	if !r.mayChange(schema) {
		return schema
	}
	if list := parseList[jsontext.Value](schema); list != nil {
		return r.adaptList(schema, list)
	}
	node := parseObject(schema)
	changed := false
	for i, m := range node {
		switch m.name {
		case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
			node[i].value = r.adaptEach(m.value)
		case "items", "prefixItems", "additionalItems", "contains", "additionalProperties",
			"anyOf", "oneOf", "allOf", "not", "if", "then", "else":
			node[i].value = r.adapt(m.value)
		}
		changed = changed || !bytes.Equal(node[i].value, m.value)
	}
	if r.mend(&node) || changed {
		return node.encode()
	}
	return schema
}

// mayChange spares most schemas from being parsed.
func (r schemaRules) mayChange(schema jsontext.Value) bool {
	has := func(word string) bool { return bytes.Contains(schema, []byte(word)) }
	return has(`"array"`) || r.closed && has(`"object"`) || r.plain && (has(`"const"`) || has(`"$schema"`))
}

func (r schemaRules) adaptList(original jsontext.Value, list []jsontext.Value) jsontext.Value {
	changed := false
	for i, schema := range list {
		list[i] = r.adapt(schema)
		changed = changed || !bytes.Equal(list[i], schema)
	}
	if changed {
		return encodeList(list...)
	}
	return original
}

// adaptEach adapts an object whose members are all schemas.
func (r schemaRules) adaptEach(schemas jsontext.Value) jsontext.Value {
	byName := parseObject(schemas)
	changed := false
	for i, m := range byName {
		byName[i].value = r.adapt(m.value)
		changed = changed || !bytes.Equal(byName[i].value, m.value)
	}
	if changed {
		return byName.encode()
	}
	return schemas
}

// mend applies the rules to one level, and reports whether it changed anything.
func (r schemaRules) mend(node *object) (changed bool) {
	hasType := func(name string) bool { return bytes.Contains(node.get("type"), []byte(name)) }
	if hasType(`"array"`) && node.get("items") == nil {
		node.set("items", jsontext.Value("{}"))
		changed = true
	}
	if r.closed && hasType(`"object"`) && node.get("additionalProperties") == nil {
		node.set("additionalProperties", jsontext.Value("false"))
		changed = true
	}
	if only := node.get("const"); r.plain && only != nil {
		node.remove("const")
		node.set("enum", encodeList(only))
		changed = true
	}
	if r.plain && node.get("$schema") != nil {
		node.remove("$schema")
		changed = true
	}
	return changed
}

// refusedAtRoot lists the keywords that providers refuse at a tool schema's root.
func refusedAtRoot() []string {
	return []string{"$ref", "allOf", "anyOf", "oneOf", "not", "enum", "const"}
}

func isPlainObject(root object) bool {
	return string(root.get("type")) == `"object"` &&
		root.get("properties").Kind() == '{' &&
		!slices.ContainsFunc(root, func(m member) bool { return slices.Contains(refusedAtRoot(), m.name) })
}
