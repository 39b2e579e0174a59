package pipeline

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// An Answer is what a person gives an assignment. Its JSON form is stored.
type Answer struct {
	Fields map[string]jsontext.Value `json:"fields,omitzero" doc:"The node's input fields, and any editable field to correct."`
	Pass   *bool                     `json:"pass,omitzero"   doc:"For a review."`
	Reason string                    `json:"reason,omitzero" doc:"For a review; required if it fails. The reworker sees it."`

	Regenerate []string `json:"regenerate,omitzero" doc:"For a review that fails: corrected fields that the rework is to generate anew. It keeps the other corrections."`
}

// Submit finishes an assignment that the contributor holds, and moves its task on.
func (s *Service) Submit(ctx context.Context, c Contributor, id string, answer Answer) error {
	return s.withClaim(ctx, c, id, func(tx *db.Tx, a *assignment) error {
		return s.changeTask(tx, c.ProjectID, a.taskID, func(b *taskBatch, t *task) (err error) {
			if _, reviewedBefore := t.Verdicts[t.node]; !reviewedBefore {
				a.firstPass = answer.Pass
			}
			if _, err := tx.Exec(`UPDATE assignments SET seen = $2 WHERE id = $1`, a.id, db.JSON(sight{t.version.number, t.values, t.Origins})); err != nil {
				return err
			}
			if a.answer, err = t.submit(answer); err != nil {
				return err
			}
			if a.status = submitted; t.due() {
				return s.Engine.Wake(tx, &b.Batch)
			}
			return nil
		})
	})
}

// submit returns the answer with its values in their stored form.
func (t *task) submit(answer Answer) (Answer, error) {
	node := t.version.Node(t.node)
	switch answer.Reason = strings.TrimSpace(answer.Reason); {
	case node.Kind != graph.Review && (answer.Pass != nil || answer.Reason != ""):
		return answer, fault.Invalid("pass", "is for a review, and this is a subtask")
	case node.Kind == graph.Review && answer.Pass == nil:
		return answer, fault.Invalid("pass", "is required: true or false")
	case node.Kind == graph.Review && !*answer.Pass && answer.Reason == "":
		return answer, fault.Invalid("reason", "is required to fail a review")
	case t.Redo != nil:
		return answer, fault.Invalid("fields."+t.Redo.Field, "is being generated anew; wait for it")
	}
	var err error
	if answer.Fields, err = t.fillIn(node, answer.Fields); err != nil {
		return answer, fault.Under("fields", err)
	}
	if err := t.dropCorrections(node, answer); err != nil {
		return answer, err
	}
	if node.Kind == graph.Review {
		put(&t.Verdicts, node.ID, *answer.Pass)
		if t.Review = Passed; !*answer.Pass {
			t.Review, t.Reason = Rejected, answer.Reason
		}
	}
	t.Submitted, t.Assignment = true, ""
	t.advance()
	return answer, nil
}

// fillIn gives the task a person's values, and returns those that are new.
func (t *task) fillIn(node *graph.Node, given map[string]jsontext.Value) (map[string]jsontext.Value, error) {
	taken, unknown := map[string]jsontext.Value{}, maps.Clone(given)
	for slot := range t.version.AllFields() {
		value, isGiven := given[slot.Name]
		corrects := isGiven && slot.Editable && t.shows(node, slot)
		if !corrects && !asks(node, slot) {
			continue
		}
		delete(unknown, slot.Name)
		value, err := slot.Accept(value)
		switch {
		case err != nil:
			return nil, fault.Under(slot.Name, err)
		case corrects && bytes.Equal(value, t.values.Get(slot.Name)):
			continue
		case corrects:
			t.correct(slot.Name, value)
		default:
			t.values.Set(slot.Name, value)
			delete(t.Origins, slot.Name) // an earlier version may have generated it
		}
		taken[slot.Name] = value
	}
	if names := slices.Sorted(maps.Keys(unknown)); len(names) > 0 {
		return nil, fault.Invalid(names[0], "is not a field that you can fill in here")
	}
	for field := range taken {
		if t.Origins[field].corrected() {
			t.markFresh(field)
		}
	}
	return taken, nil
}

// asks reports whether the person at a node fills a field in.
func asks(node *graph.Node, slot *graph.CompiledField) bool {
	return slot.Node == node && slot.Source == graph.FromPerson
}

// shows reports whether the person at a node sees the value that a field has.
func (t *task) shows(node *graph.Node, slot *graph.CompiledField) bool {
	isEarlier := t.version.Precedes(slot.Node.ID, node.ID) || slot.Node == node && !asks(node, slot) && !slot.AfterPerson
	return isEarlier && t.values.Get(slot.Name) != nil
}
