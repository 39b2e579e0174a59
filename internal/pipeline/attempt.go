package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/fault"
	"github.com/toolroom-dev/toolroom/internal/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/run"
)

const (
	// maxCorrections is how often an answer that does not fit goes back to the model.
	maxCorrections   = 2
	correctionPrefix = "That answer cannot be used: it "
)

// An attempt is the work on one LLM field. Its JSON form is stored.
type attempt struct {
	RunID   string `json:"run_id,omitzero"` // empty if there is no run to go on with
	Version int    `json:"version"`
	History bool   `json:"history,omitzero"`
	Waiting bool   `json:"waiting,omitzero"` // for an owner
	Error   string `json:"error,omitzero"`

	Resume      bool   `json:"resume,omitzero"` // the run is to go on
	Correction  string `json:"correction,omitzero"`
	Corrections int    `json:"corrections,omitzero"`
}

// A redo is one field that is generated again, while the task stands still. Its JSON form is stored.
type redo struct {
	Field   string `json:"field"`
	Version int    `json:"version"`
	Status  Status `json:"status"` // that the task returns to
}

// wanted returns the fields whose runs should start or go on now.
func (t *task) wanted() (slots []*graph.Slot) {
	switch {
	case t.status != InProgress:
		return nil
	case t.Redo != nil:
		slots = append(slots, t.generator.Slot(t.Redo.Field))
	default:
		for slot := range t.version.Slots(t.version.Node(t.node)) {
			ready := !slices.ContainsFunc(slot.Needs, func(need *graph.Slot) bool { return !t.has(need) })
			if slot.Source == graph.FromLLM && !t.has(slot) && ready {
				slots = append(slots, slot)
			}
		}
	}
	return slices.DeleteFunc(slots, func(slot *graph.Slot) bool { return t.Attempts[slot.Name] != nil && !t.Attempts[slot.Name].Resume })
}

// conclude takes in where a field's run has come to rest.
func (t *task) conclude(field string, rest run.Rest) {
	a := t.Attempts[field]
	a.Waiting, a.Resume, a.Error = rest.Status == run.Waiting, false, ""
	switch rest.Status {
	case run.Failed:
		a.Error = rest.Error
	case run.Cancelled:
		a.RunID, a.Error = "", "its run was cancelled"
	case run.Completed:
		value, err := t.generator.Slot(field).Read(rest.Output)
		if err == nil {
			t.accept(field, value, origin{RunID: a.RunID, History: a.History, Flags: flagsOf(rest)})
		} else {
			a.correct(err)
		}
	default:
	}
	t.reassess()
}

func (a *attempt) correct(misfit error) {
	reason := misfit.Error()
	if problem, ok := errors.AsType[*fault.Error](misfit); ok {
		reason = problem.Message
	}
	a.Correction = correctionPrefix + reason + "\nAnswer again, with nothing else."
	if a.Resume = a.Corrections < maxCorrections; a.Resume {
		a.Corrections++
	} else {
		a.Error = fmt.Sprintf("after %d tries, the answer still does not fit: it %s", maxCorrections+1, reason)
	}
}

func (t *task) accept(field string, value jsontext.Value, from origin) {
	delete(t.Attempts, field)
	t.values.Set(field, value)
	put(&t.Origins, field, from)
	t.Generated = append(t.Generated, field)
	if t.Redo == nil {
		return
	}
	t.status, t.err, t.Redo, t.generator = t.Redo.Status, "", nil, t.version
	if t.Review == Passed {
		t.Review = "" // nobody has seen this value
	}
}

// reassess fails a task for as long as one of its attempts has, and else advances it.
func (t *task) reassess() {
	if t.status != InProgress && t.status != Failed {
		return
	}
	t.status, t.err = InProgress, ""
	for slot := range t.generator.Slots(nil) {
		if a := t.Attempts[slot.Name]; a != nil && a.Error != "" {
			t.status, t.err = Failed, slot.Name+": "+a.Error
			return
		}
	}
	t.advance()
}

func (t *task) abandon(field string) {
	if id := t.Attempts[field].RunID; id != "" {
		t.abandoned = append(t.abandoned, id)
	}
	delete(t.Attempts, field)
}

// retry takes a failed task up again. A run goes on from where it failed, so that
// none of its calls is repeated, unless the task has since moved to another version.
// A quarantined one gets one more rework, or else another review.
func (t *task) retry() bool {
	if t.status == Quarantined {
		t.status = InProgress
		t.rework(t.version.Node(t.node))
		t.advance()
		return true
	}
	if t.status != Failed {
		return false
	}
	t.Visit++
	for field, a := range t.Attempts {
		switch {
		case a.Error == "":
		case a.RunID == "" || a.Version != t.generator.number:
			t.abandon(field)
		default:
			a.Error, a.Resume, a.Corrections = "", true, 0
		}
	}
	t.reassess()
	return true
}

// regenerate has one field generated anew by a version's prompt. The field must be
// one that the task has uncorrected or has failed at, or for an ended task one that is new.
func (t *task) regenerate(v *version, field string) bool {
	failedAtIt := t.Attempts[field] != nil && t.Attempts[field].Error != "" && len(t.Attempts) == 1
	isNew := t.version.Slot(field) == nil && t.values.Get(field) == nil && !t.status.unfinished()
	from, hasIt := t.Origins[field]
	hasIt = hasIt && from.Original == nil
	if t.status == Cancelled || !failedAtIt && (len(t.Attempts) > 0 || t.Redo != nil || !hasIt && !isNew) {
		return false
	}
	next := &redo{Field: field, Version: v.number, Status: t.status}
	switch {
	case t.Redo != nil:
		next.Status = t.Redo.Status
	case t.status == Failed:
		next.Status = InProgress
	}
	if failedAtIt {
		t.abandon(field)
	}
	t.Visit++
	t.status, t.err, t.Redo, t.generator = InProgress, "", next, v
	return true
}
