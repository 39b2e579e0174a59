package pipeline

import (
	"cmp"
	"context"
	"iter"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// MoveTasks puts the chosen tasks that are unfinished on the version that ref
// names. It passes over one that the move would take out of a person's hands.
func (s *Service) MoveTasks(ctx context.Context, scope auth.Scope, ref string, filter TaskFilter) (Change, error) {
	to, err := s.findTarget(ctx, scope, ref)
	if err != nil {
		return Change{}, err
	}
	return s.actWith(ctx, scope, to.version, audit.Move, filter, func(tx *db.Tx, _ *taskBatch, t *task) error {
		claimed, err := isClaimed(tx.Reader, t)
		if err != nil {
			return err
		}
		node := t.node
		if err := t.moveTo(to.version, to.renamesFrom(t.version)); err != nil {
			return err
		}
		switch stays := t.node == node && t.wantsPerson(); {
		case stays:
			now := to.Node(node)
			_, err = tx.Exec(`UPDATE assignments SET self_review = $2, new_reviewer = $3 WHERE id = $1`, t.Assignment, now.AllowsOwnWork(), now.NewReviewer)
			return err
		case claimed:
			return skip("someone would lose their claim on it")
		default:
			return nil
		}
	})
}

// moveTo puts an unfinished task on another version, with its values under that
// version's names and in its types. If they do not fit, it returns a skip and changes nothing.
func (t *task) moveTo(v *version, renames graph.Renames) error {
	switch node := v.Node(t.node); {
	case !t.status.unfinished():
		return skip("it has ended")
	case t.version.number == v.number:
		return skip("it is on that version already")
	case t.Redo != nil:
		return skipf("its %s is being generated again", t.Redo.Field)
	case t.node != "" && (node == nil || node.Kind != t.version.Node(t.node).Kind):
		return skipf("it is at the %s %s, which version %d lacks", t.version.Node(t.node).Kind, t.node, v.number)
	}
	moved := t.renamed(renames)
	moved.version, moved.generator = v, v
	if err := cmp.Or(moved.convertInputs(t.version, renames), moved.convertFields(t.version, renames)); err != nil {
		return err
	}
	if err := moved.checkPassed(); err != nil {
		return err
	}
	*t = *moved
	t.Visit++
	for field := range t.Attempts {
		if slot := v.Field(field); slot == nil || slot.Source != graph.FromLLM || slot.Node.ID != t.node {
			t.abandon(field)
		}
	}
	t.takeUpKept()
	t.advance()
	return nil
}

// convertInputs gives the task each input of its new version, as an upload would
// have. A new one comes from the file's column of that name, if it had one.
func (t *task) convertInputs(old *version, renames graph.Renames) error {
	for _, in := range t.version.Inputs {
		was, value := old.Input(cmp.Or(renames[in.Name], in.Name)), t.values.Get(in.Name)
		if value != nil && was != nil && was.Type == in.Type && (in.Optional || !was.Optional) {
			continue
		}
		if value == nil {
			value = t.extra.Get(in.Name)
		}
		converted, err := rows.Convert(value, rows.Input{Name: in.Name, Type: in.Type, Optional: in.Optional})
		switch {
		case err == nil:
			t.values.Set(in.Name, converted)
		case value == nil:
			return skipf("it has no input %s; if that was renamed, give it a renamed_from", in.Name)
		case digestOf(value) == digestOf(nil):
			return skipf("its input %s is empty, and version %d requires it", in.Name, t.version.number)
		default:
			return skipf("its input %s cannot be read as %s", in.Name, cmp.Or(in.Type, "text"))
		}
	}
	return nil
}

// convertFields gives each of the task's fields the type that its new version has.
func (t *task) convertFields(old *version, renames graph.Renames) error {
	for slot := range t.version.AllFields() {
		value := t.values.Get(slot.Name)
		if value == nil {
			continue
		}
		if slot.Source == graph.Static {
			t.setStatic(slot)
			continue
		}
		was := old.Field(cmp.Or(renames[slot.Name], slot.Name))
		retyped := was == nil || was.Type != slot.Type
		converted, err := convertField(slot, value, retyped)
		if err != nil {
			return skipf("its %s does not fit version %d, where it must be %s", slot.Name, t.version.number, slot.Expects())
		}
		t.values.Set(slot.Name, converted)
		if from := t.Origins[slot.Name]; from.corrected() {
			if original, err := convertField(slot, from.Original, retyped); err == nil {
				from.Original = original
				t.Origins[slot.Name] = from
			}
		}
	}
	return nil
}

// convertField takes a value as it is if it can, and else reads its text as a model's answer.
func convertField(slot *graph.CompiledField, value jsontext.Value, retyped bool) (jsontext.Value, error) {
	accepted, err := slot.Accept(value)
	mayHoldJSON := slot.Type == graph.JSON && value.Kind() == '"'
	if retyped && value.Kind() != 'n' && (err != nil || mayHoldJSON) {
		if read, err := slot.Read(document.AsText(value)); err == nil {
			return read, nil
		}
	}
	return accepted, err
}

// nodesBehind yields the nodes that the task's version and values lead through, up to its own.
func (t *task) nodesBehind() iter.Seq[*graph.Node] {
	return t.version.Before(t.node, t.readable, t.position)
}

// checkPassed returns a skip if the task's new version has a required field or a
// review on the way that the task has come, which it would so never get. It fills in static fields.
func (t *task) checkPassed() error {
	if t.status == Pending {
		return nil
	}
	for node := range t.nodesBehind() {
		if node.Kind == graph.Review && !t.Verdicts[node.ID] {
			return skipf("it is past the review %s, which it has not had", node.ID)
		}
		for slot := range t.version.FieldsOf(node) {
			if slot.Source == graph.Static {
				t.setStatic(slot)
			} else if err := t.checkFilled(slot); err != nil {
				return err
			}
		}
	}
	for slot := range t.version.FieldsOf(t.version.Node(t.node)) {
		if err := t.checkFilled(slot); err != nil && t.Submitted && slot.Source == graph.FromPerson {
			return err
		}
	}
	return nil
}

func (t *task) checkFilled(slot *graph.CompiledField) error {
	switch {
	case slot.Optional || t.values.Get(slot.Name) != nil:
		return nil
	case slot.Source == graph.FromLLM:
		return skipf("it is past the required field %s, and has no value for it; generate that first or, if it was renamed, give it a renamed_from", slot.Name)
	default:
		return skipf("it is past the required field %s, and has no value for it; make that optional or, if it was renamed, give it a renamed_from", slot.Name)
	}
}
