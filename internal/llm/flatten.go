package llm

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// flatten turns a root schema into one plain object that has the properties of
// all its branches, and requires only what every valid value must have.
func flatten(root object) object {
	f := flattener{root: root, required: map[string][]string{}}
	required := f.gather(root)

	var properties object
	for _, p := range f.properties {
		schema := p.forms[0]
		if len(p.forms) > 1 {
			schema = object{{"anyOf", encodeList(p.forms...)}}.encode()
		}
		properties = append(properties, member{p.name, schema})
	}
	flat := slices.Clone(root)
	flat.remove(refusedAtRoot()...)
	flat.set("type", quote("object"))
	flat.set("properties", properties.encode())
	if len(required) > 0 {
		names := make([]jsontext.Value, len(required))
		for i, name := range required {
			names[i] = quote(name)
		}
		flat.set("required", encodeList(names...))
	}
	return flat
}

type flattener struct {
	root       object
	properties []property
	required   map[string][]string // by $ref, so that each is followed once
}

// A property has a form for each way in which the branches describe it.
type property struct {
	name  string
	forms []jsontext.Value
}

// gather collects the properties of node and its branches, and returns the
// names that node requires.
func (f *flattener) gather(node object) []string {
	for _, m := range parseObject(node.get("properties")) {
		f.add(m)
	}
	required := union(parseList[string](node.get("required")), f.follow(node.get("$ref")))
	for _, branch := range parseList[jsontext.Value](node.get("allOf")) {
		required = union(required, f.gather(parseObject(branch)))
	}
	required = union(required, f.gatherAlternatives(node.get("anyOf")))
	return union(required, f.gatherAlternatives(node.get("oneOf")))
}

// gatherAlternatives returns the names that all of the branches require.
func (f *flattener) gatherAlternatives(branches jsontext.Value) []string {
	var shared []string
	for i, branch := range parseList[jsontext.Value](branches) {
		required := f.gather(parseObject(branch))
		if i == 0 {
			shared = slices.Clone(required)
		}
		shared = slices.DeleteFunc(shared, func(name string) bool { return !slices.Contains(required, name) })
	}
	return shared
}

// follow gathers the target of a reference within the schema.
func (f *flattener) follow(ref jsontext.Value) []string {
	text, _ := jsontext.AppendUnquote(nil, ref) // what is not a string refers to nothing
	pointer, local := bytes.CutPrefix(text, []byte("#"))
	if !local {
		return nil
	}
	key := string(pointer)
	if _, seen := f.required[key]; !seen {
		f.required[key] = nil
		node := f.root
		for name := range jsontext.Pointer(key).Tokens() {
			node = parseObject(node.get(name))
		}
		f.required[key] = f.gather(node)
	}
	return f.required[key]
}

func (f *flattener) add(m member) {
	i := slices.IndexFunc(f.properties, func(p property) bool { return p.name == m.name })
	if i < 0 {
		i = len(f.properties)
		f.properties = append(f.properties, property{name: m.name})
	}
	p := &f.properties[i]
	if !slices.ContainsFunc(p.forms, func(form jsontext.Value) bool { return bytes.Equal(form, m.value) }) {
		p.forms = append(p.forms, m.value)
	}
}

func union(names, more []string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
