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

// isReworkedBy reports whether failing at a node would send the task back over a field.
func (t *task) isReworkedBy(node *graph.Node, field *graph.CompiledField) bool {
	return t.mayRework(node) && t.isAtOrAfter(node.OnFail, field)
}

// isAtOrAfter reports whether a field belongs to a node, or to one that can follow it.
func (t *task) isAtOrAfter(node string, field *graph.CompiledField) bool {
	return field.Node.ID == node || t.version.Precedes(node, field.Node.ID)
}

// rework sends the task back from a review to its on_fail or, if it has none, to the review
// itself. It forgets the fields from there on, as a gate may now lead past some of them,
// but keeps what people have corrected.
func (t *task) rework(review *graph.Node) {
	setEntry(&t.Reworks, review.ID, t.Reworks[review.ID]+1)
	target := cmp.Or(review.OnFail, review.ID)
	for field := range t.version.AllFields() {
		if !t.isAtOrAfter(target, field) {
			continue
		}
		if from := t.Origins[field.Name]; from.isCorrected() && !from.DropCorrection {
			t.KeptCorrections = append(t.KeptCorrections, field.Name)
		} else {
			t.forget(field.Name)
		}
	}
	t.enter(target)
}

// forget removes a field's value, and all that the task knows of it.
func (t *task) forget(field string) {
	t.values.Remove(field)
	delete(t.Origins, field)
	delete(t.RegenerationErrors, field)
}

// applyKeptCorrections is called when the task has come to a node. The kept corrections of
// that node count as generated, and those of nodes that it has been led past are forgotten.
func (t *task) applyKeptCorrections() {
	var ahead []string
	for _, name := range t.KeptCorrections {
		field := t.version.Field(name)
		switch {
		case field == nil: // the task has moved to a version without it
		case field.Node.ID == t.node:
			t.Generated = append(t.Generated, name)
		case !t.version.Precedes(t.node, field.Node.ID):
			t.forget(name)
		case !slices.Contains(ahead, name):
			ahead = append(ahead, name)
		}
	}
	t.KeptCorrections = ahead
}

// dropCorrections marks the fields that a reviewer's answer wants the rework to generate again.
func (t *task) dropCorrections(node *graph.Node, answer Answer) error {
	if len(answer.Regenerate) > 0 && !answer.fails() {
		return fault.Invalid("regenerate", "is for a review that fails")
	}
	for i, name := range answer.Regenerate {
		if !t.mayDropCorrection(node, name) {
			return fault.At("regenerate", i, fault.Invalid("", "is not a generated field that failing this review has reworked"))
		}
		from := t.Origins[name]
		from.DropCorrection = true
		t.Origins[name] = from
	}
	return nil
}

// mayDropCorrection reports whether a name is that of a generated field which the reviewer
// at a node sees, and which failing the task there would rework.
func (t *task) mayDropCorrection(node *graph.Node, name string) bool {
	field := t.version.Field(name)
	_, isGenerated := t.Origins[name]
	if field == nil || !isGenerated {
		return false
	}
	return t.shows(node, field) && t.isReworkedBy(node, field)
}
