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

// MoveTasks puts the chosen tasks that are unfinished on the version that ref names.
// It skips one whose values do not fit there, and one that someone would lose a claim on.
func (s *Service) MoveTasks(ctx context.Context, scope auth.Scope, ref string, filter TaskFilter) (Change, error) {
	to, err := s.findMoveTarget(ctx, scope, ref)
	if err != nil {
		return Change{}, err
	}
	return s.applyAudited(ctx, scope, to.version, audit.Move, filter, func(tx *db.Tx, _ *taskBatch, t *task) error {
		claimed, err := hasClaim(tx.Reader, t)
		if err != nil {
			return err
		}
		before := t.node
		if err := t.moveTo(to.version, to.renamesFrom(t.version)); err != nil {
			return err
		}
		t.takeOver(scope.Person)
		if t.node == before && t.awaitsPerson() {
			// Its assignment stays, under the new version's rules for who may take it.
			node := t.currentNode()
			_, err := tx.Exec(`UPDATE assignments SET self_review = $2, new_reviewer = $3 WHERE id = $1`, t.Assignment, node.AllowsOwnWork(), node.NewReviewer)
			return err
		}
		if claimed {
			return skip("someone would lose their claim on it")
		}
		return nil
	})
}

// moveTo puts an unfinished task on another version, with its values under that version's
// names and in its types. If they do not fit, it returns a skip and changes nothing.
func (t *task) moveTo(v *version, renames graph.Renames) error {
	if err := t.skipUnlessMovable(v); err != nil {
		return err
	}
	moved := t.renamed(renames)
	moved.version = v
	moved.promptVersion = v
	if err := moved.convertInputs(t.version, renames); err != nil {
		return err
	}
	if err := moved.convertFields(t.version, renames); err != nil {
		return err
	}
	if err := moved.catchUp(); err != nil {
		return err
	}

	*t = *moved
	t.Visit++
	for name := range t.Attempts {
		field := v.Field(name)
		isStillWanted := field != nil && field.Source == graph.FromLLM && field.Node.ID == t.node
		if !isStillWanted {
			t.abandon(name)
		}
	}
	t.applyKeptCorrections()
	t.advance()
	return nil
}

// skipUnlessMovable refuses a move for the task's state, whatever its values are.
func (t *task) skipUnlessMovable(v *version) error {
	switch {
	case !t.status.isUnfinished():
		return skip("it has ended")
	case t.version.number == v.number:
		return skip("it is on that version already")
	case t.Regenerating != nil:
		return skipf("its %s is being generated again", t.Regenerating.Field)
	case t.node == "":
		return nil // it has not begun
	}
	kind := t.currentNode().Kind
	if node := v.Node(t.node); node == nil || node.Kind != kind {
		return skipf("it is at the %s %s, which version %d lacks", kind, t.node, v.number)
	}
	return nil
}

// convertInputs gives the task each input of its new version, as an upload would
// have. A new one comes from the file's column of that name, if it had one.
func (t *task) convertInputs(old *version, renames graph.Renames) error {
	for _, in := range t.version.Inputs {
		value := t.values.Get(in.Name)
		earlier := old.Input(cmp.Or(renames[in.Name], in.Name))
		if value != nil && takesAllValuesOf(in, earlier) {
			continue
		}
		holdsFile := earlier != nil && earlier.Type == rows.File && !isEmpty(value)
		switch {
		case holdsFile && in.Type == rows.File:
			continue
		case holdsFile:
			return skipf("its input %s is a file, and in version %d it is not", in.Name, t.version.number)
		case value == nil:
			value = t.extra.Get(in.Name)
		}
		converted, err := rows.Convert(value, rows.Input{Name: in.Name, Type: in.Type, Optional: in.Optional})
		switch {
		case err == nil && in.Type == rows.File && !isEmpty(converted):
			return skipf("its input %s was not uploaded as a file; upload its row again", in.Name)
		case err == nil:
			t.values.Set(in.Name, converted)
		case value == nil:
			return skipf("it has no input %s; if that was renamed, give it a renamed_from", in.Name)
		case value.Kind() == 'n' || document.AsText(value) == "":
			return skipf("its input %s is empty, and version %d requires it", in.Name, t.version.number)
		default:
			return skipf("its input %s cannot be read as %s", in.Name, cmp.Or(in.Type, "text"))
		}
	}
	return nil
}

// takesAllValuesOf reports whether any value of an earlier input, which may be nil, is
// also one of in.
func takesAllValuesOf(in graph.Input, earlier *graph.Input) bool {
	if earlier == nil || earlier.Type != in.Type {
		return false
	}
	return in.Optional || !earlier.Optional
}

// convertFields gives each of the task's fields the type that its new version has.
func (t *task) convertFields(old *version, renames graph.Renames) error {
	for field := range t.version.AllFields() {
		value := t.values.Get(field.Name)
		if value == nil {
			continue
		}
		if field.Source == graph.Static {
			t.setStatic(field)
			continue
		}
		earlier := old.Field(cmp.Or(renames[field.Name], field.Name))
		retyped := earlier == nil || earlier.Type != field.Type
		converted, err := convertValue(field, value, retyped)
		if err != nil {
			return skipf("its %s does not fit version %d, where it must be %s", field.Name, t.version.number, field.Expects())
		}
		t.values.Set(field.Name, converted)

		from := t.Origins[field.Name]
		if !from.isCorrected() {
			continue
		}
		// The model's value is only for the record, so it stays as it is if it does not fit.
		if original, err := convertValue(field, from.Original, retyped); err == nil {
			from.Original = original
			t.Origins[field.Name] = from
		}
	}
	return nil
}

// convertValue returns a value as a field of another version has it. If the field's type
// has changed and the value does not fit as it is, its text is read like a model's answer.
func convertValue(field *graph.CompiledField, value jsontext.Value, retyped bool) (jsontext.Value, error) {
	accepted, err := field.Accept(value)
	if !retyped || value.Kind() == 'n' {
		return accepted, err
	}
	// Any string fits a JSON field, but one that has JSON in it is meant as that.
	mayHoldJSON := field.Type == graph.JSON && value.Kind() == '"'
	if err != nil || mayHoldJSON {
		if read, err := field.Read(document.AsText(value)); err == nil {
			return read, nil
		}
	}
	return accepted, err
}

// nodesBehind yields the nodes that the task's version and values lead through, up to its own.
func (t *task) nodesBehind() iter.Seq[*graph.Node] {
	return t.version.Before(t.node, t.readableValues, t.position)
}

// catchUp gives a moved task the static fields of the nodes behind it. It returns a skip if
// those nodes have a review or a required field that the task has missed, and would never get.
func (t *task) catchUp() error {
	if t.status == Pending {
		return nil
	}
	for node := range t.nodesBehind() {
		if node.Kind == graph.Review && !t.Verdicts[node.ID] {
			return skipf("it is past the review %s, which it has not had", node.ID)
		}
		for field := range t.version.FieldsOf(node) {
			if field.Source == graph.Static {
				t.setStatic(field)
			} else if err := t.skipUnlessFilled(field); err != nil {
				return err
			}
		}
	}
	if !t.Submitted {
		return nil
	}
	// The person at its own node will not be asked again either.
	for field := range t.version.FieldsOf(t.currentNode()) {
		if field.Source != graph.FromPerson {
			continue
		}
		if err := t.skipUnlessFilled(field); err != nil {
			return err
		}
	}
	return nil
}

// skipUnlessFilled refuses a required field that the task is past, and has no value for.
func (t *task) skipUnlessFilled(field *graph.CompiledField) error {
	switch {
	case field.Optional || t.values.Get(field.Name) != nil:
		return nil
	case field.Source == graph.FromLLM:
		return skipf("it is past the required field %s, and has no value for it; generate that first or, if it was renamed, give it a renamed_from", field.Name)
	default:
		return skipf("it is past the required field %s, and has no value for it; make that optional or, if it was renamed, give it a renamed_from", field.Name)
	}
}
