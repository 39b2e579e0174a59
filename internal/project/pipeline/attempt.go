package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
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
	Flags   flags  `json:"flags,omitzero"` // of a run that ended without a whole answer

	Resume      bool   `json:"resume,omitzero"` // the run is to go on
	Correction  string `json:"correction,omitzero"`
	Corrections int    `json:"corrections,omitzero"`
}

// fieldOf returns the field that a run is the attempt at, if it still is.
func (t *task) fieldOf(runID string) (field string, ok bool) {
	for field, a := range t.Attempts {
		if a.RunID == runID {
			return field, true
		}
	}
	return "", false
}

// wanted returns the fields whose runs should start or go on now.
func (t *task) wanted() (slots []*graph.CompiledField) {
	switch {
	case t.status != InProgress:
		return nil
	case t.Redo != nil:
		slots = append(slots, t.generator.Field(t.Redo.Field))
	default:
		for slot := range t.version.FieldsOf(t.version.Node(t.node)) {
			ready := !slices.ContainsFunc(slot.Needs, func(need *graph.CompiledField) bool { return !t.has(need) })
			if slot.Source == graph.FromLLM && !t.has(slot) && ready {
				slots = append(slots, slot)
			}
		}
	}
	return slices.DeleteFunc(slots, func(slot *graph.CompiledField) bool { return t.Attempts[slot.Name] != nil && !t.Attempts[slot.Name].Resume })
}

// conclude takes in where a field's run has come to result.
func (t *task) conclude(field string, result engine.Result) {
	a := t.Attempts[field]
	a.Waiting, a.Resume, a.Error = result.Status == run.Waiting, false, ""
	switch result.Status {
	case run.Failed:
		a.Error = result.Error
	case run.Cancelled:
		a.RunID, a.Error = "", "its run was cancelled"
	case run.Completed:
		t.takeAnswer(field, result)
	default:
	}
	t.reassess()
}

// takeAnswer gives a field what its completed run has said, if that is whole and fits.
func (t *task) takeAnswer(field string, result engine.Result) {
	a := t.Attempts[field]
	if reason := whyUnanswered(result); reason != "" {
		// The run is not resumed, as the model would go on from its half of an answer.
		a.RunID, a.Error, a.Flags = "", reason, flagsOf(result)
		return
	}
	slot := t.generator.Field(field)
	value, err := slot.Read(result.Output)
	if err != nil {
		a.correct(err)
		return
	}
	// What the run has read is still there: nobody can submit while a field that they see is generated.
	t.accept(field, value, origin{RunID: a.RunID, Version: a.Version, History: a.History, Flags: flagsOf(result), Read: t.digestsFor(slot)})
}

// whyUnanswered says why a completed run's output is no whole answer, or is empty.
func whyUnanswered(result engine.Result) string {
	switch {
	case result.StopReason == loop.StopMaxTokens:
		return "the answer was cut off at max_tokens; raise that in the field's prompt, or ask for less"
	case result.StopReason == loop.StopRefusal:
		return "the model refused: " + result.Refusal
	case result.StillCalling:
		return "the model still asked for tools when it had to answer; allow it more rounds"
	case result.StopReason != loop.StopAnswer && result.StopReason != loop.StopRoundLimit:
		return fmt.Sprintf("its run stopped at %s, with no answer", result.StopReason)
	default:
		return ""
	}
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
	delete(t.RedoErrors, field)
	t.Kept = slices.DeleteFunc(t.Kept, func(name string) bool { return name == field })
	if t.Redo == nil {
		return
	}
	t.endRedo()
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
	t.dropFailedRedo()
	for slot := range t.generator.AllFields() {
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
