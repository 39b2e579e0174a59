package pipeline

import (
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
)

// mayRework reports whether failing a review sends the task back. If not, it is quarantined.
func (t *task) mayRework(review *graph.Node) bool {
	return review.OnFail != "" && t.Reworks[review.ID] < review.ReworkLimit()
}

// failureLeadsTo is mayRework in a form's words.
func (t *task) failureLeadsTo(review *graph.Node) string {
	if t.mayRework(review) {
		return "rework"
	}
	return "quarantine"
}

// failureReworks reports whether failing at a node sends the task back over a field.
func (t *task) failureReworks(node *graph.Node, slot *graph.CompiledField) bool {
	return t.mayRework(node) && t.isFrom(node.OnFail, slot)
}

// isFrom reports whether a field belongs to a node, or to one that can follow it.
func (t *task) isFrom(node string, slot *graph.CompiledField) bool {
	return slot.Node.ID == node || t.version.Precedes(node, slot.Node.ID)
}

// rework sends the task back from a review. It forgets the fields from there on, as
// a gate may now lead past some of them, but keeps what people have corrected.
func (t *task) rework(review *graph.Node) {
	put(&t.Reworks, review.ID, t.Reworks[review.ID]+1)
	target := cmp.Or(review.OnFail, review.ID)
	for slot := range t.version.AllFields() {
		switch from := t.Origins[slot.Name]; {
		case !t.isFrom(target, slot):
		case from.corrected() && !from.Unwanted:
			t.Kept = append(t.Kept, slot.Name)
		default:
			t.forget(slot.Name)
		}
	}
	t.enter(target)
}

func (t *task) forget(field string) {
	t.values.Remove(field)
	delete(t.Origins, field)
	delete(t.RedoErrors, field)
}

// takeUpKept has the kept corrections of the task's node count as generated, and
// forgets those whose nodes the task has been led past.
func (t *task) takeUpKept() {
	var ahead []string
	for _, field := range t.Kept {
		switch slot := t.version.Field(field); {
		case slot == nil: // the task has moved to a version without it
		case slot.Node.ID == t.node:
			t.Generated = append(t.Generated, field)
		case !t.version.Precedes(t.node, slot.Node.ID):
			t.forget(field)
		case !slices.Contains(ahead, field):
			ahead = append(ahead, field)
		}
	}
	t.Kept = ahead
}

// dropCorrections marks the fields that a failing reviewer wants generated anew.
func (t *task) dropCorrections(node *graph.Node, answer Answer) error {
	for i, field := range answer.Regenerate {
		slot := t.version.Field(field)
		from, generated := t.Origins[field]
		switch {
		case answer.Pass == nil || *answer.Pass:
			return fault.Invalid("regenerate", "is for a review that fails")
		case slot == nil || !generated || !t.shows(node, slot) || !t.failureReworks(node, slot):
			return fault.At("regenerate", i, fault.Invalid("", "is not a generated field that failing this review has reworked"))
		}
		from.Unwanted = true
		t.Origins[field] = from
	}
	return nil
}
