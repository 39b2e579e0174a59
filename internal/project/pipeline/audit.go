package pipeline

import (
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// tasksChange describes an action on the tasks that a filter chooses.
func tasksChange(action audit.Action, v *version, filter TaskFilter) audit.Change {
	versions := slices.Sorted(maps.Keys(filter.FieldVersions))
	filter.FieldVersions = nil // its members are named, and it is not
	change := audit.New(action, audit.Pipeline, v.pipelineID, v.Document.Name).WithFields(filter)
	change.Fields = append(change.Fields, versions...)
	if action == audit.Move || action == audit.Regenerate {
		change.Version = v.number
	}
	return change
}

// audited returns an action that also records the change, once. Many tasks take many
// writes, and the entry is in the first that changes any.
func audited(change audit.Change, act action) action {
	recorded := false
	return func(tx *db.Tx, b *taskBatch, t *task) error {
		if err := act(tx, b, t); err != nil || recorded {
			return err
		}
		recorded = true
		return b.Scope.Audit(tx, change)
	}
}
