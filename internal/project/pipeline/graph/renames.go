package graph

import (
	"slices"
)

// Renames give, for an input or a field of one version, its other name in another.
type Renames map[string]string

// RenamesBetween returns the names in version from of what version to calls
// otherwise, by their renamed_from. versions holds them all, from the first.
func RenamesBetween(versions []Document, from, to int) Renames {
	renames := Renames{}
	if from > to {
		for name, former := range RenamesBetween(versions, to, from) {
			renames[former] = name
		}
		return renames
	}
	known, taken := versions[from-1].formerNames(), map[string]bool{}
	isKnown := func(name string) bool { _, ok := known[name]; return ok }
	var later []Renames // the latest first
	for _, doc := range slices.Backward(versions[from:to]) {
		later = append(later, doc.formerNames())
	}
	for _, name := range versions[to-1].Names() {
		former := name
		for _, formerNames := range later {
			if !isKnown(former) && formerNames[former] != "" {
				former = formerNames[former]
			}
		}
		if former != name && isKnown(former) && !taken[former] {
			renames[name], taken[former] = former, true
		}
	}
	return renames
}

// formerNames has a key for each input and field, whose value may be empty.
func (d *Document) formerNames() Renames {
	names := Renames{}
	for _, in := range d.Inputs {
		names[in.Name] = in.RenamedFrom
	}
	for _, field := range d.Fields() {
		names[field.Name] = field.RenamedFrom
	}
	return names
}

// Names returns those of the inputs, and then those of the fields.
func (d *Document) Names() (names []string) {
	for _, in := range d.Inputs {
		names = append(names, in.Name)
	}
	for _, field := range d.Fields() {
		names = append(names, field.Name)
	}
	return names
}

// Fields returns those of all nodes, in the document's order.
func (d *Document) Fields() (fields []Field) {
	for _, node := range d.Nodes {
		fields = append(fields, node.Fields...)
	}
	return fields
}
