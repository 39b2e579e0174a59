package pipeline

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
)

// A moveTarget is a version that tasks of other versions move to, or borrow a prompt
// from. It works out how their names relate to its own. It is for one goroutine.
type moveTarget struct {
	*version
	documents []graph.Document      // of all versions, with version 1 first
	renames   map[int]graph.Renames // a cache, by the number of the other version
}

func newMoveTarget(v *version, documents []graph.Document) moveTarget {
	return moveTarget{version: v, documents: documents, renames: map[int]graph.Renames{}}
}

// findMoveTarget returns the version that ref names; see versions.Ref.
func (s *Service) findMoveTarget(ctx context.Context, scope auth.Scope, ref string) (moveTarget, error) {
	v, err := s.findVersion(ctx, scope, ref)
	if err != nil {
		return moveTarget{}, err
	}
	documents, err := documentsOf(s.DB.Read(ctx), v.pipelineID)
	return newMoveTarget(v, documents), err
}

// renamesFrom maps the target's names onto those of another version. It follows
// renamed_from, and also recognizes an LLM field that was renamed without one.
func (to moveTarget) renamesFrom(from *version) graph.Renames {
	if renames, ok := to.renames[from.number]; ok {
		return renames
	}
	renames := graph.Renames{}
	if from.number <= len(to.documents) { // or else it was published a moment ago
		renames = graph.RenamesBetween(to.documents, from.number, to.number)
	}
	for field := range to.AllFields() {
		isNew := renames[field.Name] == "" && !from.Declares(field.Name)
		if field.Source == graph.FromLLM && isNew {
			to.inferRename(field, from, renames)
		}
	}
	to.renames[from.number] = renames
	return renames
}

// inferRename adds a new LLM field to renames, if its node has lost a field with the same
// type and the same prompt.
func (to moveTarget) inferRename(field *graph.CompiledField, from *version, renames graph.Renames) {
	taken := slices.Collect(maps.Values(renames))
	for old := range from.AllFields() {
		if to.Declares(old.Name) || slices.Contains(taken, old.Name) {
			continue
		}
		isAlike := old.Node.ID == field.Node.ID && old.Type == field.Type
		if isAlike && reflect.DeepEqual(from.prompts[old.Name], to.prompts[field.Name]) {
			renames[field.Name] = old.Name
			return
		}
	}
}

// renamed returns a copy of the task in which its values, and all that it keeps by field,
// have their new names. Converting the copy's values leaves the task as it is.
func (t *task) renamed(renames graph.Renames) *task {
	next := *t
	next.values = slices.Clone(t.values)
	next.Generated = slices.Clone(t.Generated)
	next.KeptCorrections = slices.Clone(t.KeptCorrections)
	next.FormerNames = maps.Clone(t.FormerNames)
	next.Attempts = renameKeys(t.Attempts, renames)
	next.RegenerationErrors = renameKeys(t.RegenerationErrors, renames)
	next.Origins = map[string]origin{}
	for field, from := range renameKeys(t.Origins, renames) {
		from.Read = renameKeys(from.Read, renames)
		next.Origins[field] = from
	}
	for name, former := range renames {
		next.recordRename(name, former)
		if t.values.Get(name) != nil { // it has been generated under its new name already
			next.values.Remove(former)
		}
		for i := range next.values {
			if next.values[i].Name == former {
				next.values[i].Name = name
			}
		}
		replaceAll(next.Generated, former, name)
		replaceAll(next.KeptCorrections, former, name)
	}
	return &next
}

func replaceAll(names []string, former, name string) {
	for i := range names {
		if names[i] == former {
			names[i] = name
		}
	}
}

// renameKeys returns a copy of a map by field, with the new names as its keys. An entry that
// is under its new name already wins over one under the former name.
func renameKeys[M ~map[string]V, V any](byField M, renames graph.Renames) M {
	renamed := maps.Clone(byField)
	for name, former := range renames {
		value, hasFormer := renamed[former]
		_, hasNew := renamed[name]
		if hasFormer && !hasNew {
			renamed[name] = value
		}
		delete(renamed, former)
	}
	return renamed
}

// recordRename remembers a field's former name, and those that it had before that.
func (t *task) recordRename(name, former string) {
	setEntry(&t.FormerNames, name, append([]string{former}, t.FormerNames[former]...))
}

// firstName returns the earliest name that a field has had in this task.
func (t *task) firstName(field string) string {
	if formers := t.FormerNames[field]; len(formers) > 0 {
		return formers[len(formers)-1]
	}
	return field
}

// hasHadName reports whether a field has that name, or has had it in this task.
func (t *task) hasHadName(field, name string) bool {
	return field == name || slices.Contains(t.FormerNames[field], name)
}

// presentName returns the LLM field of the task's promptVersion that has or has had a
// name. It returns the empty string if there is none.
func (t *task) presentName(name string) string {
	for field := range t.promptVersion.AllFields() {
		if field.Source == graph.FromLLM && t.hasHadName(field.Name, name) {
			return field.Name
		}
	}
	return ""
}

// underPresentNames returns an answer that may have been given before a move, with
// its fields named as the task's version has them.
func (t *task) underPresentNames(answer Answer) Answer {
	for name, formers := range t.FormerNames {
		for _, former := range formers {
			if t.version.Declares(name) && !t.version.Declares(former) {
				answer.Fields = renameKeys(answer.Fields, graph.Renames{name: former})
			}
		}
	}
	return answer
}
