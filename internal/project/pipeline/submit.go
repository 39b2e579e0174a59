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

// fails reports whether the answer is that of a reviewer who fails the task.
func (a Answer) fails() bool { return a.Pass != nil && !*a.Pass }

// validateVerdict requires a verdict of a review, with a reason if it fails, and refuses
// either for a subtask.
func (a Answer) validateVerdict(kind graph.Kind) error {
	if kind != graph.Review {
		if a.Pass != nil || a.Reason != "" {
			return fault.Invalid("pass", "is for a review, and this is a subtask")
		}
		return nil
	}
	if a.Pass == nil {
		return fault.Invalid("pass", "is required: true or false")
	}
	if a.fails() && a.Reason == "" {
		return fault.Invalid("reason", "is required to fail a review")
	}
	return nil
}

// Submit finishes an assignment that the contributor holds, and moves its task on. An
// answer that is refused changes nothing, and they keep their claim.
func (s *Service) Submit(ctx context.Context, c Contributor, id string, answer Answer) error {
	return s.changeClaimed(ctx, c, id, func(tx *db.Tx, a *assignment) error {
		return s.changeTask(tx, c.ProjectID, a.taskID, func(b *taskBatch, t *task) error {
			if _, reviewedBefore := t.Verdicts[t.node]; !reviewedBefore {
				a.firstPass = answer.Pass
			}
			seen := snapshot{Version: t.version.number, Values: t.values, Origins: t.Origins}
			if _, err := tx.Exec(`UPDATE assignments SET seen = $2 WHERE id = $1`, a.id, db.JSON(seen)); err != nil {
				return err
			}
			accepted, err := t.submit(answer)
			if err != nil {
				return err
			}
			a.answer = accepted
			a.status = assignmentSubmitted
			if t.isDue() {
				return s.Engine.Wake(tx, &b.Batch)
			}
			return nil
		})
	})
}

// submit gives the task the answer of the person at its node, and advances it. It returns
// the answer as it is to be stored. After an error, the task must not be saved.
func (t *task) submit(answer Answer) (Answer, error) {
	node := t.currentNode()
	answer.Reason = strings.TrimSpace(answer.Reason)
	if err := answer.validateVerdict(node.Kind); err != nil {
		return Answer{}, err
	}
	if t.Regenerating != nil {
		return Answer{}, fault.Invalid("fields."+t.Regenerating.Field, "is being generated anew; wait for it")
	}
	taken, err := t.fillIn(node, answer.Fields)
	if err != nil {
		return Answer{}, fault.Under("fields", err)
	}
	answer.Fields = taken
	if err := t.dropCorrections(node, answer); err != nil {
		return Answer{}, err
	}

	if node.Kind == graph.Review {
		setEntry(&t.Verdicts, node.ID, *answer.Pass)
		t.Review = Passed
		if answer.fails() {
			t.Review = Rejected
			t.Reason = answer.Reason
		}
	}
	t.Submitted = true
	t.Assignment = ""
	t.advance()
	return answer, nil
}

// fillIn gives the task a person's values and corrections, and returns them in their stored
// form. It leaves out a correction that changes nothing, and refuses a value for any field
// that is not theirs to set.
func (t *task) fillIn(node *graph.Node, given map[string]jsontext.Value) (map[string]jsontext.Value, error) {
	taken := map[string]jsontext.Value{}
	unknown := maps.Clone(given)
	for field := range t.version.AllFields() {
		value, isGiven := given[field.Name]
		corrects := isGiven && field.Editable && t.shows(node, field)
		if !corrects && !asks(node, field) {
			continue
		}
		delete(unknown, field.Name)
		value, err := field.Accept(value)
		switch {
		case err != nil:
			return nil, fault.Under(field.Name, err)
		case corrects && bytes.Equal(value, t.values.Get(field.Name)):
			continue
		case corrects:
			t.correct(field.Name, value)
		default:
			t.values.Set(field.Name, value)
			delete(t.Origins, field.Name) // an earlier version may have generated it
		}
		taken[field.Name] = value
	}
	if names := slices.Sorted(maps.Keys(unknown)); len(names) > 0 {
		return nil, fault.Invalid(names[0], "is not a field that you can fill in here")
	}
	// Only now, as a corrected field may read another that the same answer has changed.
	for name := range taken {
		if t.Origins[name].isCorrected() {
			t.markFresh(name)
		}
	}
	return taken, nil
}
