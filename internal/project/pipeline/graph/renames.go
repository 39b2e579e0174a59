package graph

import (
	"slices"
)

// Renames map the name of an input or a field in one version of a pipeline to its name
// in another. A name that is the same in both has no entry.
type Renames map[string]string

// RenamesBetween maps the names of version to onto those of version from, by following
// renamed_from through the versions between them. Either may be the later one. versions
// holds all of a pipeline's documents, with version 1 first.
//
// If two names lead back to the same one, the first in the document gets it.
func RenamesBetween(versions []Document, from, to int) Renames {
	renames := Renames{}
	if from > to {
		for name, former := range RenamesBetween(versions, to, from) {
			renames[former] = name
		}
		return renames
	}

	existed := map[string]bool{}
	for _, name := range versions[from-1].Names() {
		existed[name] = true
	}
	var steps []Renames // from each version to the one before it, the latest first
	for _, doc := range slices.Backward(versions[from:to]) {
		steps = append(steps, doc.formerNames())
	}

	taken := map[string]bool{}
	for _, name := range versions[to-1].Names() {
		former := name
		for _, step := range steps {
			if !existed[former] && step[former] != "" {
				former = step[former]
			}
		}
		if former == name || !existed[former] || taken[former] {
			continue
		}
		renames[name] = former
		taken[former] = true
	}
	return renames
}

// formerNames returns the renamed_from of each input and field, which may be empty.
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
