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
	plain  bool // write const as enum, and leave out $schema
	strict bool // the provider will enforce it, so objects are closed and oneOf is anyOf

	unenforceable func(keyword string, value jsontext.Value) bool // as in Target
	properties    aliases                                         // for the property names that the provider refuses
}

var (
	// namingKeywords hold an object whose members are schemas.
	namingKeywords = []string{"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"}
	// nestingKeywords hold a schema, or a list of them.
	nestingKeywords = []string{"items", "prefixItems", "additionalItems", "contains", "additionalProperties", "anyOf", "oneOf", "allOf", "not", "if", "then", "else"}
	// refusedAtRoot are the keywords that providers refuse at the root of a tool's schema.
	refusedAtRoot = []string{"$ref", "allOf", "anyOf", "oneOf", "not", "enum", "const"}
)

// adaptParameters adapts a tool's schema. Providers want its root to be a plain object, so
// any other root is flattened first.
func (r schemaRules) adaptParameters(schema jsontext.Value) jsontext.Value {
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
	changed = r.adaptLevel(&node) || changed
	if changed {
		node.Remove("$schema") // which may name a draft that the result is not in
		return node.Encode()
	}
	return schema
}

// mayChange reports whether any rule could apply, by looking for its keywords in the text.
// That saves parsing most schemas, which are sent with every turn.
func (r schemaRules) mayChange(schema jsontext.Value) bool {
	has := func(word string) bool { return bytes.Contains(schema, []byte(word)) }
	if r.strict || r.properties.byName != nil {
		return true
	}
	if r.plain && slices.ContainsFunc([]string{`"const"`, `"$schema"`}, has) {
		return true
	}
	return slices.ContainsFunc([]string{`"array"`, `items`, `Items`, `"exclusiveM`}, has)
}

// adaptList adapts each schema in list, which is original, parsed.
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

// adaptLevel applies the rules to one schema, but not to those nested in it, and reports
// whether it changed anything.
func (r schemaRules) adaptLevel(node *rawjson.Object) (changed bool) {
	changed = modernize(node)
	changed = r.renameProperties(node) || changed
	changed = r.rewriteRef(node) || changed
	if hasType(*node, "array") && node.Get("items") == nil {
		node.Set("items", jsontext.Value("{}"))
		changed = true
	}
	only := node.Get("const")
	if r.plain && only != nil {
		node.Remove("const")
		node.Set("enum", rawjson.EncodeList(only))
		changed = true
	}
	if r.plain && node.Get("$schema") != nil {
		node.Remove("$schema")
		changed = true
	}
	if r.strict {
		changed = closeObject(node) || changed
		changed = relaxOneOf(node) || changed
		changed = r.describeUnenforceable(node) || changed
	}
	return changed
}

// closeObject forbids undeclared properties, unless the schema says otherwise itself.
// Providers enforce only a schema that does.
func closeObject(node *rawjson.Object) (changed bool) {
	if !hasType(*node, "object") || node.Get("additionalProperties") != nil {
		return false
	}
	node.Set("additionalProperties", jsontext.Value("false"))
	return true
}

// relaxOneOf turns oneOf, which providers cannot enforce, into anyOf.
func relaxOneOf(node *rawjson.Object) (changed bool) {
	branches := node.Get("oneOf")
	if branches == nil || node.Get("anyOf") != nil {
		return false
	}
	node.Remove("oneOf")
	node.Set("anyOf", branches)
	return true
}

// describeUnenforceable moves the keywords that the provider cannot enforce to the end of
// the description, as JSON, so that the model still reads them.
func (r schemaRules) describeUnenforceable(node *rawjson.Object) (changed bool) {
	if r.unenforceable == nil {
		return false
	}
	var moved rawjson.Object
	*node = slices.DeleteFunc(*node, func(m rawjson.Member) bool {
		refused := r.unenforceable(m.Name, m.Value)
		if refused {
			moved = append(moved, m)
		}
		return refused
	})
	if moved == nil {
		return false
	}
	description, _ := jsontext.AppendUnquote(nil, node.Get("description")) // empty if there is none
	node.Set("description", rawjson.Quote(strings.TrimSpace(string(description)+" "+string(moved.Encode()))))
	return true
}

// hasType reports whether a schema's type is name, or is a list that has it.
func hasType(o rawjson.Object, name string) bool {
	return bytes.Contains(o.Get("type"), rawjson.Quote(name))
}

// isPlainObject reports whether every provider takes root as the root of a tool's schema.
func isPlainObject(root rawjson.Object) bool {
	isRefused := func(m rawjson.Member) bool { return slices.Contains(refusedAtRoot, m.Name) }
	return string(root.Get("type")) == `"object"` &&
		root.Get("properties").Kind() == '{' &&
		!slices.ContainsFunc(root, isRefused)
}
