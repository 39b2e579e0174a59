package llm

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// flatten turns a root schema into one plain object that has the properties of
// all its branches, and requires only what every valid value must have.
func flatten(root object) object {
	f := flattener{root: root, position: map[string]int{}, seen: map[form]bool{}, required: map[string][]string{}}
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
	position   map[string]int // in properties, by name
	seen       map[form]bool
	required   map[string][]string // by $ref, so that each is followed once
}

// A property has a form for each way in which the branches describe it.
type property struct {
	name  string
	forms []jsontext.Value
}

type form struct{ name, schema string }

// gather collects the properties of node and its branches, and returns the
// names that node requires.
func (f *flattener) gather(node object) []string {
	for _, m := range parseObject(node.get("properties")) {
		f.add(m)
	}
	required := append(parseList[string](node.get("required")), f.follow(node.get("$ref"))...)
	for _, branch := range parseList[jsontext.Value](node.get("allOf")) {
		required = append(required, f.gather(parseObject(branch))...)
	}
	return distinct(slices.Concat(required, f.gatherAlternatives(node.get("anyOf")), f.gatherAlternatives(node.get("oneOf"))))
}

// gatherAlternatives returns the names that all of the branches require.
func (f *flattener) gatherAlternatives(list jsontext.Value) []string {
	branches := parseList[jsontext.Value](list)
	var shared []string
	demands := map[string]int{}
	for _, branch := range branches {
		for _, name := range f.gather(parseObject(branch)) {
			if demands[name]++; demands[name] == len(branches) {
				shared = append(shared, name)
			}
		}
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
	key := form{m.name, string(m.value)}
	if f.seen[key] {
		return
	}
	f.seen[key] = true
	i, known := f.position[m.name]
	if !known {
		i = len(f.properties)
		f.position[m.name], f.properties = i, append(f.properties, property{name: m.name})
	}
	f.properties[i].forms = append(f.properties[i].forms, m.value)
}

// distinct keeps the first of each name.
func distinct(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}
