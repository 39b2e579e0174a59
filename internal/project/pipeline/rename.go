package pipeline

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A target is the version with which an owner acts on tasks of any other. It is
// for one goroutine.
type target struct {
	*version
	documents []graph.Document
	renames   map[int]graph.Renames // by the other version
}

func (s *Service) findTarget(ctx context.Context, scope auth.Scope, ref string) (target, error) {
	v, err := s.findVersion(ctx, scope, ref)
	if err != nil {
		return target{}, err
	}
	documents, err := documentsOf(s.DB.Read(ctx), v.pipelineID)
	return newTarget(v, documents), err
}

func newTarget(v *version, documents []graph.Document) target {
	return target{v, documents, map[int]graph.Renames{}}
}

// documentsOf returns all versions of a pipeline, from the first.
func documentsOf(r db.Reader, pipelineID string) ([]graph.Document, error) {
	stored, err := store().AllByID(r, pipelineID)
	documents := make([]graph.Document, len(stored))
	for i, v := range stored {
		documents[i] = v.Document
	}
	return documents, err
}

// renamesFrom returns another version's names for what the target calls otherwise.
func (to target) renamesFrom(from *version) graph.Renames {
	if renames, ok := to.renames[from.number]; ok {
		return renames
	}
	renames := graph.Renames{}
	if from.number <= len(to.documents) { // or else it was published a moment ago
		renames = graph.RenamesBetween(to.documents, from.number, to.number)
	}
	for slot := range to.AllFields() {
		if slot.Source == graph.FromLLM && renames[slot.Name] == "" && !from.Declares(slot.Name) {
			to.findTwin(slot, from, renames)
		}
	}
	to.renames[from.number] = renames
	return renames
}

// findTwin takes a new LLM field for a renamed one, if its node has lost one with
// the same type and prompt.
func (to target) findTwin(slot *graph.CompiledField, from *version, renames graph.Renames) {
	for old := range from.AllFields() {
		isLost := !to.Declares(old.Name) && !slices.Contains(slices.Collect(maps.Values(renames)), old.Name)
		if isLost && old.Node.ID == slot.Node.ID && old.Type == slot.Type && reflect.DeepEqual(from.prompts[old.Name], to.prompts[slot.Name]) {
			renames[slot.Name] = old.Name
			return
		}
	}
}

// renamed returns a copy of the task in which values, and all that it keeps by
// field, have their new names.
func (t *task) renamed(renames graph.Renames) *task {
	next := *t
	next.values, next.Generated, next.Kept = slices.Clone(t.values), slices.Clone(t.Generated), slices.Clone(t.Kept)
	next.Attempts, next.Origins = renameKeys(t.Attempts, renames), map[string]origin{}
	next.RedoErrors, next.FormerNames = renameKeys(t.RedoErrors, renames), maps.Clone(t.FormerNames)
	for field, from := range renameKeys(t.Origins, renames) {
		from.Read = renameKeys(from.Read, renames)
		next.Origins[field] = from
	}
	for name, former := range renames {
		next.noteRename(name, former)
		if t.values.Get(name) != nil { // it was generated under its new name already
			next.values.Remove(former)
		}
		for i := range next.values {
			if next.values[i].Name == former {
				next.values[i].Name = name
			}
		}
		for _, fields := range [][]string{next.Generated, next.Kept} {
			for i := slices.Index(fields, former); i >= 0; i = slices.Index(fields, former) {
				fields[i] = name
			}
		}
	}
	return &next
}

// renameKeys returns a copy of a map by field. What is under a new name already stays.
func renameKeys[M ~map[string]V, V any](byField M, renames graph.Renames) M {
	renamed := maps.Clone(byField)
	for name, former := range renames {
		value, found := renamed[former]
		if _, taken := renamed[name]; found && !taken {
			renamed[name] = value
		}
		delete(renamed, former)
	}
	return renamed
}

func (t *task) noteRename(name, former string) {
	put(&t.FormerNames, name, append([]string{former}, t.FormerNames[former]...))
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
