package llm

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// schemaRules adapts a JSON Schema to a provider. The result only guides the
// model: arguments are still validated against the original. A schema that
// needs nothing is returned as it came.
type schemaRules struct {
	plain  bool // spell const as enum, and leave out $schema
	strict bool // the provider will enforce it, so objects are closed and oneOf is anyOf

	unenforceable func(keyword string, value jsontext.Value) bool // as in Target
	properties    aliases
}

// The keywords that hold other schemas: by name, and alone or in a list.
var (
	namingKeywords  = []string{"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"}
	nestingKeywords = []string{"items", "prefixItems", "additionalItems", "contains", "additionalProperties", "anyOf", "oneOf", "allOf", "not", "if", "then", "else"}
)

// parameters adapts a tool's schema, whose root must be a plain object.
func (r schemaRules) parameters(schema jsontext.Value) jsontext.Value {
	if root := rawjson.ParseObject(schema); !isPlainObject(root) {
		schema = flatten(root).Encode()
	}
	return r.adapt(schema)
}

// adapt applies the rules to a schema, or a list of them, at every depth.
func (r schemaRules) adapt(schema jsontext.Value) jsontext.Value {
	if !r.mayChange(schema) {
		return schema
	}
	if list := rawjson.ParseList[jsontext.Value](schema); list != nil {
		return r.adaptList(schema, list)
	}
	node := rawjson.ParseObject(schema)
	changed := false
	for i, m := range node {
		switch {
		case slices.Contains(namingKeywords, m.Name):
			node[i].Value = r.adaptEach(m.Value)
		case slices.Contains(nestingKeywords, m.Name):
			node[i].Value = r.adapt(m.Value)
		}
		changed = changed || !bytes.Equal(node[i].Value, m.Value)
	}
	if r.mend(&node) || changed {
		node.Remove("$schema") // which may name a draft that the result is not in
		return node.Encode()
	}
	return schema
}

// mayChange spares most schemas from being parsed.
func (r schemaRules) mayChange(schema jsontext.Value) bool {
	has := func(word string) bool { return bytes.Contains(schema, []byte(word)) }
	switch {
	case r.strict, r.properties.byName != nil:
		return true
	case r.plain && (has(`"const"`) || has(`"$schema"`)):
		return true
	}
	return slices.ContainsFunc([]string{`"array"`, `items`, `Items`, `"exclusiveM`}, has)
}

func (r schemaRules) adaptList(original jsontext.Value, list []jsontext.Value) jsontext.Value {
	changed := false
	for i, schema := range list {
		list[i] = r.adapt(schema)
		changed = changed || !bytes.Equal(list[i], schema)
	}
	if changed {
		return rawjson.EncodeList(list...)
	}
	return original
}

// adaptEach adapts an object whose members are all schemas.
func (r schemaRules) adaptEach(schemas jsontext.Value) jsontext.Value {
	byName := rawjson.ParseObject(schemas)
	changed := false
	for i, m := range byName {
		byName[i].Value = r.adapt(m.Value)
		changed = changed || !bytes.Equal(byName[i].Value, m.Value)
	}
	if changed {
		return byName.Encode()
	}
	return schemas
}

// mend applies the rules to one level, and reports whether it changed anything.
func (r schemaRules) mend(node *rawjson.Object) (changed bool) {
	changed = modernize(node)
	changed = r.renameProperties(node) || changed
	changed = r.redirect(node) || changed
	if hasType(*node, "array") && node.Get("items") == nil {
		node.Set("items", jsontext.Value("{}"))
		changed = true
	}
	if only := node.Get("const"); r.plain && only != nil {
		node.Remove("const")
		node.Set("enum", rawjson.EncodeList(only))
		changed = true
	}
	if r.plain && node.Get("$schema") != nil {
		node.Remove("$schema")
		changed = true
	}
	return r.strict && r.mendStrict(node) || changed
}

func (r schemaRules) mendStrict(node *rawjson.Object) (changed bool) {
	if hasType(*node, "object") && node.Get("additionalProperties") == nil {
		node.Set("additionalProperties", jsontext.Value("false"))
		changed = true
	}
	if branches := node.Get("oneOf"); branches != nil && node.Get("anyOf") == nil {
		node.Remove("oneOf")
		node.Set("anyOf", branches)
		changed = true
	}
	var told rawjson.Object
	*node = slices.DeleteFunc(*node, func(m rawjson.Member) bool {
		refused := r.unenforceable != nil && r.unenforceable(m.Name, m.Value)
		if refused {
			told = append(told, m)
		}
		return refused
	})
	if told == nil {
		return changed
	}
	description, _ := jsontext.AppendUnquote(nil, node.Get("description")) // empty if there is none
	node.Set("description", rawjson.Quote(strings.TrimSpace(string(description)+" "+string(told.Encode()))))
	return true
}

func hasType(o rawjson.Object, name string) bool {
	return bytes.Contains(o.Get("type"), rawjson.Quote(name))
}

// refusedAtRoot lists the keywords that providers refuse at a tool schema's root.
func refusedAtRoot() []string {
	return []string{"$ref", "allOf", "anyOf", "oneOf", "not", "enum", "const"}
}

func isPlainObject(root rawjson.Object) bool {
	return string(root.Get("type")) == `"object"` &&
		root.Get("properties").Kind() == '{' &&
		!slices.ContainsFunc(root, func(m rawjson.Member) bool { return slices.Contains(refusedAtRoot(), m.Name) })
}
