package pipeline

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
)

// maxReasks is how often an answer that does not fit its field goes back to the model.
const maxReasks = 2

// An attempt is the work of getting one value for an LLM field. It lasts from the start of
// a run until the field takes that run's answer, or the task abandons it. A failed attempt
// stays, and keeps its task failed until a retry. Its JSON form is stored.
type attempt struct {
	RunID   string  `json:"run_id,omitzero"`  // empty if there is no run that a retry could resume
	Version int     `json:"version"`          // of the pipeline, whose prompt the run has
	History bool    `json:"history,omitzero"` // the field has tool_history in that version
	Waiting bool    `json:"waiting,omitzero"` // the run waits for an owner's answer
	Error   string  `json:"error,omitzero"`   // why the attempt has failed
	Flags   flagSet `json:"flags,omitzero"`   // of a run that ended without a whole answer

	// Resume asks the batch to have the run go on. If the run has completed, it is sent
	// Reask, which says what was wrong with its answer. Reasks counts how often it was.
	Resume bool   `json:"resume,omitzero"`
	Reask  string `json:"correction,omitzero"`
	Reasks int    `json:"corrections,omitzero"`
}

func (a *attempt) hasFailed() bool { return a.Error != "" }

// fieldAwaiting returns the field whose attempt has a run, or false if the task no
// longer waits for that run.
func (t *task) fieldAwaiting(runID string) (field string, ok bool) {
	for field, a := range t.Attempts {
		if a.RunID == runID {
			return field, true
		}
	}
	return "", false
}

// dueFields returns the fields whose runs should start or be resumed now.
func (t *task) dueFields() []*graph.CompiledField {
	return slices.DeleteFunc(t.fieldsToGenerate(), func(field *graph.CompiledField) bool {
		a := t.Attempts[field.Name]
		return a != nil && !a.Resume
	})
}

// fieldsToGenerate returns the LLM fields that the task lacks and has all the values for,
// whether or not they have attempts.
func (t *task) fieldsToGenerate() (fields []*graph.CompiledField) {
	if t.status != InProgress {
		return nil
	}
	if t.Regenerating != nil {
		return append(fields, t.promptVersion.Field(t.Regenerating.Field))
	}
	isLacking := func(field *graph.CompiledField) bool { return !t.hasCurrentValue(field) }
	for field := range t.version.FieldsOf(t.currentNode()) {
		isReady := !slices.ContainsFunc(field.Needs, isLacking)
		if field.Source == graph.FromLLM && isLacking(field) && isReady {
			fields = append(fields, field)
		}
	}
	return fields
}

// recordResult tells the task that the run of a field's attempt has stopped.
func (t *task) recordResult(field string, result engine.Result) {
	a := t.Attempts[field]
	a.Waiting = result.Status == run.Waiting
	a.Resume = false
	a.Error = ""
	switch result.Status {
	case run.Failed:
		a.Error = result.Error
	case run.Cancelled:
		a.RunID = ""
		a.Error = "its run was cancelled"
	case run.Completed:
		t.takeAnswer(field, result)
	default:
	}
	t.updateStatus()
}

// takeAnswer gives a field what its completed run has said, if that is whole and fits.
func (t *task) takeAnswer(name string, result engine.Result) {
	a := t.Attempts[name]
	if reason := whyUnanswered(result); reason != "" {
		a.RunID = "" // if it were resumed, the model would go on from its half of an answer
		a.Error = reason
		a.Flags = flagsOf(result)
		return
	}
	field := t.promptVersion.Field(name)
	value, err := field.Read(result.Output)
	if err != nil {
		a.reask(err)
		return
	}
	// The present values are still those that the run has read, as nobody can submit
	// while a field that they see is being generated.
	t.setGenerated(name, value, origin{
		RunID: a.RunID, Version: a.Version, History: a.History, Flags: flagsOf(result), Read: t.digestsFor(field),
	})
}

// whyUnanswered says why a completed run's output is not a whole answer. It returns
// the empty string if it is one.
func whyUnanswered(result engine.Result) string {
	switch {
	case result.StopReason == loop.StopMaxTokens:
		return "the answer was cut off at max_tokens; raise that in the field's prompt, or ask for less"
	case result.StopReason == loop.StopRefusal:
		return "the model refused: " + result.Refusal
	case result.StillCalling && result.StopReason == loop.StopBudget:
		return "the model still asked for tools when its run's budget was spent; raise budget in the field's prompt"
	case result.StillCalling:
		return "the model still asked for tools when it had to answer; allow it more rounds"
	case result.StopReason != loop.StopAnswer && !result.StopReason.Forced():
		return fmt.Sprintf("its run stopped at %s, with no answer", result.StopReason)
	default:
		return ""
	}
}

// reask has the model told why its answer was refused, or fails the attempt if it has been
// told often enough. The message is kept even then, for a retry to send.
func (a *attempt) reask(refusal error) {
	reason := refusal.Error()
	if problem, ok := errors.AsType[*fault.Error](refusal); ok {
		reason = problem.Message
	}
	a.Reask = "That answer cannot be used: it " + reason + "\nAnswer again, with nothing else."
	if a.Reasks >= maxReasks {
		a.Error = fmt.Sprintf("after %d tries, the answer still does not fit: it %s", maxReasks+1, reason)
		return
	}
	a.Resume = true
	a.Reasks++
}

// setGenerated ends a field's attempt, and any regeneration, with a value.
func (t *task) setGenerated(field string, value jsontext.Value, from origin) {
	delete(t.Attempts, field)
	t.values.Set(field, value)
	setEntry(&t.Origins, field, from)
	t.Generated = append(t.Generated, field)
	delete(t.RegenerationErrors, field)
	t.KeptCorrections = slices.DeleteFunc(t.KeptCorrections, func(name string) bool { return name == field })
	if t.Regenerating == nil {
		return
	}
	t.endRegeneration()
	if t.Review == Passed {
		t.Review = "" // no reviewer has seen this value
	}
}

// updateStatus follows a change to the task's attempts. The task is failed for as long as
// one of them is. Otherwise it advances.
func (t *task) updateStatus() {
	if t.status != InProgress && t.status != Failed {
		return
	}
	t.status = InProgress
	t.err = ""
	t.undoFailedRegeneration()
	for field := range t.promptVersion.AllFields() {
		if a := t.Attempts[field.Name]; a != nil && a.hasFailed() {
			t.fail(field.Name + ": " + a.Error)
			return
		}
	}
	t.advance()
}

// abandon drops a field's attempt. The next save cancels its run.
func (t *task) abandon(field string) {
	if id := t.Attempts[field].RunID; id != "" {
		t.abandonedRuns = append(t.abandonedRuns, id)
	}
	delete(t.Attempts, field)
}

// retry takes a failed or quarantined task up again, and reports whether it was either.
//
// A failed run goes on from where it failed, so that none of its calls is repeated, unless
// the task has since moved to another version. A quarantined task gets one more rework or,
// if its review has no on_fail, another review.
func (t *task) retry() bool {
	if t.status == Quarantined {
		t.status = InProgress
		t.rework(t.currentNode())
		t.advance()
		return true
	}
	if t.status != Failed {
		return false
	}
	t.Visit++
	for field, a := range t.Attempts {
		if !a.hasFailed() {
			continue
		}
		if a.RunID == "" || a.Version != t.promptVersion.number {
			t.abandon(field)
			continue
		}
		a.Error = ""
		a.Resume = true
		a.Reasks = 0
	}
	t.updateStatus()
	return true
}

// retrySendingAgain is retry with new runs, which repeat the writes of the earlier ones.
func (t *task) retrySendingAgain() bool {
	if t.status == Failed {
		for field, a := range t.Attempts {
			if a.hasFailed() {
				t.abandon(field)
				t.SendAgain = append(t.SendAgain, field)
			}
		}
		return t.retry()
	}

	// A quarantined task gets new runs for the fields that its rework forgets.
	before := maps.Clone(t.Origins)
	if !t.retry() {
		return false
	}
	for field := range before {
		if _, kept := t.Origins[field]; !kept {
			t.SendAgain = append(t.SendAgain, field)
		}
	}
	return true
}
