package pipeline

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Regeneration chooses a field and the tasks to generate it again for.
type Regeneration struct {
	Field              string `json:"field"`
	ReplaceCorrections bool   `json:"replace_corrections,omitzero" doc:"Also where a person has corrected the value."`
	SendAgain          bool   `json:"send_again,omitzero" doc:"Send the new run's writes, even those that the field's earlier runs have made."`
	TaskFilter
}

// A redo is one field that is generated again, while the task stands still. Its JSON form is stored.
type redo struct {
	Field     string        `json:"field"`
	Version   int           `json:"version"`
	Status    Status        `json:"status"`             // that the task returns to
	Renames   graph.Renames `json:"renames,omitempty"`  // the task's own names for what that version reads
	Requested bool          `json:"requested,omitzero"` // by the holder of the task's assignment, which stays open
}

// Regenerate generates one field again, with the prompt of the version that ref names.
func (s *Service) Regenerate(ctx context.Context, scope auth.Scope, ref string, chosen Regeneration) (Change, error) {
	to, err := s.findTarget(ctx, scope, ref)
	if err == nil {
		_, err = to.llmField(chosen.Field)
	}
	if err != nil {
		return Change{}, err
	}
	return s.actWith(ctx, scope, to.version, audit.Regenerate, chosen.TaskFilter, func(tx *db.Tx, b *taskBatch, t *task) error {
		switch claimed, err := isClaimed(tx.Reader, t); {
		case err != nil:
			return err
		case claimed:
			return skip("someone has claimed it")
		case b.Cancelled:
			return skip("its batch is cancelled")
		case t.Origins[chosen.Field].corrected() && !chosen.ReplaceCorrections:
			return skip("a person has corrected the value")
		}
		if err := t.regenerate(to.version, chosen.Field, to.renamesFrom(t.version)); err != nil {
			return err
		}
		if chosen.SendAgain {
			t.SendAgain = []string{chosen.Field}
		}
		if b.Held == batch.ByFailures {
			b.Restart()
		}
		return nil
	})
}

// regenerate has one LLM field generated anew by a version's prompt, or returns a skip.
func (t *task) regenerate(v *version, field string, renames graph.Renames) error {
	if err := cmp.Or(t.checkRedoable(v, v.Field(field)), t.checkReads(v, v.Field(field), renames)); err != nil {
		return err
	}
	next := &redo{Field: field, Version: v.number, Status: t.status, Renames: renames}
	switch {
	case t.Redo != nil:
		next.Status = t.Redo.Status
	case t.status == Failed:
		next.Status = InProgress
	}
	if t.hasFailedOnlyAt(field) {
		t.abandon(field)
	}
	if former := renames[field]; former != "" {
		t.noteRename(field, former)
	}
	delete(t.RedoErrors, field)
	t.Visit++
	t.status, t.err, t.Redo, t.generator = InProgress, "", next, v
	return nil
}

func (t *task) hasFailedOnlyAt(field string) bool {
	return len(t.Attempts) == 1 && t.Attempts[field] != nil && t.Attempts[field].Error != ""
}

// checkRedoable returns a skip unless the task has the field, has failed at it, or has missed it.
func (t *task) checkRedoable(v *version, slot *graph.CompiledField) error {
	own := t.version.Field(slot.Name)
	_, generated := t.Origins[slot.Name]
	switch {
	case t.status == Cancelled:
		return skip("it is cancelled")
	case t.status != Finished && own != nil && own.Type != slot.Type:
		return skipf("%s has another type in the task's version; move the task first", slot.Name)
	case t.hasFailedOnlyAt(slot.Name):
		return nil
	case t.status == Failed && len(t.Attempts) > 0:
		return skip("it has failed at another field, or has a run in flight")
	case len(t.Attempts) > 0 || t.Redo != nil:
		return skip("it has a run in flight")
	case generated || t.hasMissed(v, slot):
		return nil
	default:
		return skipf("it has not come to %s, or no model gave it that value", slot.Name)
	}
}

// hasMissed reports whether the task had passed a field's node before the field was added.
func (t *task) hasMissed(v *version, slot *graph.CompiledField) bool {
	own := t.version.Field(slot.Name)
	switch {
	case t.status == Pending || t.values.Get(slot.Name) != nil:
		return false
	case own == nil:
		return !t.status.unfinished() || v.Precedes(slot.Node.ID, t.node)
	default:
		return slices.Contains(slices.Collect(t.nodesBehind()), own.Node)
	}
}

// checkReads returns a skip if a prompt would read empty text for a required value
// that the task's own version knows nothing of.
func (t *task) checkReads(v *version, slot *graph.CompiledField, renames graph.Renames) error {
	for _, name := range slot.Reads {
		own := cmp.Or(renames[name], name)
		if v.Requires(name) && !t.version.Declares(own) && t.values.Get(own) == nil {
			return skipf("it has no %s, which the prompt reads", name)
		}
	}
	return nil
}

// ownName returns the task's name for an input or a field of its generator.
func (t *task) ownName(name string) string {
	if t.Redo == nil || t.values.Get(name) != nil && !t.version.Declares(name) {
		return name
	}
	return cmp.Or(t.Redo.Renames[name], name)
}

func (t *task) endRedo() {
	t.status, t.err, t.Redo, t.generator = t.Redo.Status, "", nil, t.version
}

// dropFailedRedo puts the task back as it was before a redo that has failed, and
// keeps the error. A task that cannot go on without the field is left to fail.
func (t *task) dropFailedRedo() {
	if t.Redo == nil || !t.hasFailedOnlyAt(t.Redo.Field) {
		return
	}
	field := t.Redo.Field
	slot := t.version.Field(field)
	if isAwaited := t.Redo.Status.unfinished() && slot != nil && slot.Node.ID == t.node && !t.has(slot); isAwaited {
		return
	}
	put(&t.RedoErrors, field, t.Attempts[field].Error)
	t.redoFailure = field + ": " + t.Attempts[field].Error
	t.abandon(field)
	t.endRedo()
}

// errorText says why the task has failed, or else which fields were not generated again.
func (t *task) errorText() string {
	var failures []string
	for _, field := range slices.Sorted(maps.Keys(t.RedoErrors)) {
		failures = append(failures, field+" was not generated again: "+t.RedoErrors[field])
	}
	return cmp.Or(t.err, strings.Join(failures, "\n"))
}

// A RedoState says whether the holder of an assignment can have a field generated anew.
type RedoState string

// The states. In the zero one they cannot.
const (
	RedoOffered RedoState = "offered"
	RedoRunning RedoState = "running"
	RedoFailed  RedoState = "failed" // and is offered again
)

// redoState offers the person at a node a correction that a rework has kept, and a stale value.
func (t *task) redoState(node *graph.Node, slot *graph.CompiledField, stale []string) RedoState {
	isKept := t.Origins[slot.Name].corrected() && len(t.Reworks) > 0
	switch {
	case slot.Source != graph.FromLLM || !t.shows(node, slot):
		return ""
	case t.Redo != nil && t.Redo.Field == slot.Name:
		return RedoRunning
	case !isKept && !slices.Contains(stale, slot.Name):
		return ""
	case t.RedoErrors[slot.Name] != "":
		return RedoFailed
	default:
		return RedoOffered
	}
}

// A RedoRequest names the field that a contributor wants generated anew.
type RedoRequest struct {
	Field string `json:"field"`
}

// RequestRedo has a field generated anew for the holder of an assignment, who keeps
// their claim and the rest of their draft. Asking again meanwhile changes nothing.
func (s *Service) RequestRedo(ctx context.Context, c Contributor, id string, request RedoRequest) error {
	return s.withClaim(ctx, c, id, func(tx *db.Tx, a *assignment) error {
		return s.changeTask(tx, c.ProjectID, a.taskID, func(b *taskBatch, t *task) error {
			var state RedoState
			if slot := t.version.Field(request.Field); slot != nil {
				state = t.redoState(t.version.Node(t.node), slot, t.stale())
			}
			if state == "" {
				return fault.Invalid("field", "is neither stale nor a correction that a rework has kept")
			}
			if state == RedoRunning {
				return nil
			}
			if t.regenerate(t.version, request.Field, nil) != nil {
				return fault.Invalid("field", "cannot be generated while another is; wait for that")
			}
			t.Redo.Requested = true
			delete(a.answer.Fields, request.Field)
			return s.Engine.Wake(tx, &b.Batch)
		})
	})
}
