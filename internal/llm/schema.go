package llm

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// schemaRules adapts a JSON Schema to a provider. The result only guides the
// model: arguments are still validated against the original. A schema that
// needs nothing is returned as it came.
type schemaRules struct {
	plain  bool // spell const as enum, and leave out $schema
	strict bool // the provider will enforce it, so objects are closed and oneOf is anyOf

	unenforceable func(keyword string, value jsontext.Value) bool // as in Target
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
	return r.strict || has(`"array"`) || r.plain && (has(`"const"`) || has(`"$schema"`))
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
	if node.hasType("array") && node.get("items") == nil {
		node.set("items", jsontext.Value("{}"))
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
	return r.strict && r.mendStrict(node) || changed
}

func (r schemaRules) mendStrict(node *object) (changed bool) {
	if node.hasType("object") && node.get("additionalProperties") == nil {
		node.set("additionalProperties", jsontext.Value("false"))
		changed = true
	}
	if branches := node.get("oneOf"); branches != nil && node.get("anyOf") == nil {
		node.remove("oneOf")
		node.set("anyOf", branches)
		changed = true
	}
	var told object
	*node = slices.DeleteFunc(*node, func(m member) bool {
		refused := r.unenforceable != nil && r.unenforceable(m.name, m.value)
		if refused {
			told = append(told, m)
		}
		return refused
	})
	if told == nil {
		return changed
	}
	description, _ := jsontext.AppendUnquote(nil, node.get("description")) // empty if there is none
	node.set("description", quote(strings.TrimSpace(string(description)+" "+string(told.encode()))))
	return true
}

func (o object) hasType(name string) bool {
	return bytes.Contains(o.get("type"), quote(name))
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
