package llm

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// flatten turns a root schema into one plain object that has the properties of all its
// branches, and requires only what every valid value must have. The result allows more than
// the original, against which the arguments are still validated.
func flatten(root rawjson.Object) rawjson.Object {
	f := flattener{root: root, position: map[string]int{}, seen: map[variant]bool{}, required: map[string][]string{}}
	required := f.gather(root)

	var properties rawjson.Object
	for _, p := range f.properties {
		schema := p.schemas[0]
		if len(p.schemas) > 1 {
			schema = rawjson.Object{{Name: "anyOf", Value: rawjson.EncodeList(p.schemas...)}}.Encode()
		}
		properties = append(properties, rawjson.Member{Name: p.name, Value: schema})
	}
	flat := slices.Clone(root)
	flat.Remove(refusedAtRoot...)
	flat.Set("type", rawjson.Quote("object"))
	flat.Set("properties", properties.Encode())
	if len(required) > 0 {
		names := make([]jsontext.Value, len(required))
		for i, name := range required {
			names[i] = rawjson.Quote(name)
		}
		flat.Set("required", rawjson.EncodeList(names...))
	}
	return flat
}

// A flattener collects the properties of a root schema and of all its branches.
type flattener struct {
	root       rawjson.Object
	properties []property          // in the order in which they first appear
	position   map[string]int      // in properties, by name
	seen       map[variant]bool    // what is in properties already
	required   map[string][]string // what the target of each $ref requires, so that each is followed once
}

// A property has one schema for each way in which the branches describe it.
type property struct {
	name    string
	schemas []jsontext.Value
}

// A variant is one of the schemas of a property.
type variant struct{ name, schema string }

// gather collects the properties of node and its branches, and returns the
// names that node requires.
func (f *flattener) gather(node rawjson.Object) []string {
	for _, m := range rawjson.ParseObject(node.Get("properties")) {
		f.add(m)
	}
	required := append(rawjson.ParseList[string](node.Get("required")), f.follow(node.Get("$ref"))...)
	for _, branch := range rawjson.ParseList[jsontext.Value](node.Get("allOf")) {
		required = append(required, f.gather(rawjson.ParseObject(branch))...)
	}
	return document.DistinctNames(slices.Concat(required, f.gatherAlternatives(node.Get("anyOf")), f.gatherAlternatives(node.Get("oneOf"))))
}

// gatherAlternatives gathers the branches of an anyOf or a oneOf, and returns the names that
// all of them require.
func (f *flattener) gatherAlternatives(list jsontext.Value) []string {
	branches := rawjson.ParseList[jsontext.Value](list)
	var shared []string
	requiredBy := map[string]int{} // how many branches require each name
	for _, branch := range branches {
		for _, name := range f.gather(rawjson.ParseObject(branch)) {
			requiredBy[name]++
			if requiredBy[name] == len(branches) {
				shared = append(shared, name)
			}
		}
	}
	return shared
}

// follow gathers the target of a $ref within the schema, and returns the names that it requires.
func (f *flattener) follow(ref jsontext.Value) []string {
	path := localPath(ref)
	if path == nil {
		return nil
	}
	key := pointerTo(path)
	if _, seen := f.required[key]; !seen {
		f.required[key] = nil // which ends a cycle
		node := f.root
		for _, name := range path {
			node = rawjson.ParseObject(node.Get(name))
		}
		f.required[key] = f.gather(node)
	}
	return f.required[key]
}

// add records one schema of a property, unless it has that very one already.
func (f *flattener) add(m rawjson.Member) {
	key := variant{m.Name, string(m.Value)}
	if f.seen[key] {
		return
	}
	f.seen[key] = true
	i, known := f.position[m.Name]
	if !known {
		i = len(f.properties)
		f.position[m.Name] = i
		f.properties = append(f.properties, property{name: m.Name})
	}
	f.properties[i].schemas = append(f.properties[i].schemas, m.Value)
}
