package pipeline

import (
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// ledger returns the writes that have been made for one field of a row, by the runs of
// the task and of its ancestors. A new run that has the ledger gets the earlier result
// for a write that it repeats, and needs approval for a different one.
func (s *Service) ledger(r db.Reader, t *task, field string) (*loop.Ledger, error) {
	taskIDs := t.selfAndAncestors()
	// Idempotency keys are derived from the subject, so it must outlast uploads and renames.
	ledger := &loop.Ledger{Subject: taskIDs[0] + "/" + t.firstName(field)}
	for _, id := range t.Ancestry.Ancestors {
		if err := s.enterWrites(r, ledger, t, id, field); err != nil {
			return nil, err
		}
	}
	if t.Ancestry.Revised {
		ledger.Wrote = false // the row was changed on purpose, so a different write is expected
	}
	if t.Ancestry.Unsure {
		ledger.Wrote = true
	}
	if err := s.enterWrites(r, ledger, t, t.id, field); err != nil {
		return nil, err
	}
	return ledger, nil
}

// enterWrites adds to the ledger of one of t's fields the writes that count for it, of
// the runs of one task: t itself, or an ancestor.
func (s *Service) enterWrites(r db.Reader, ledger *loop.Ledger, t *task, taskID, field string) error {
	runs, err := db.All(r, scanFieldRun, selectFieldRuns+`WHERE task_id = $1 ORDER BY visit, run_id`, taskID)
	if err != nil {
		return err
	}
	var runIDs []string
	for _, earlier := range runs {
		v, err := s.loadVersion(r, versionKey{t.version.pipelineID, earlier.version})
		if err != nil {
			return err
		}
		if t.inheritsWrites(field, earlier.field, v) {
			runIDs = append(runIDs, earlier.runID)
		}
	}
	return journal.EnterWrites(r, t.scope, ledger, runIDs)
}

// inheritsWrites reports whether a field could repeat the writes of a run that was for
// the field earlier of version v.
func (t *task) inheritsWrites(field, earlier string, v *version) bool {
	if t.hasHadName(field, earlier) {
		return true
	}
	present := t.presentName(earlier)
	if present == "" {
		return true // that field is gone, and any other may have taken over its work
	}
	hasMovedToField := func(target string) bool {
		return slices.Contains(t.promptVersion.writeTargetsOf(field), target) &&
			!slices.Contains(t.promptVersion.writeTargetsOf(present), target)
	}
	return slices.ContainsFunc(v.writeTargetsOf(earlier), hasMovedToField)
}

// writeTargetsOf returns the tools and endpoints through which a field's prompt may write.
func (v *version) writeTargetsOf(field string) []string {
	pinned := v.prompts[field]
	return pinned.Document.WriteTargets()
}

// expireSendAgain drops an owner's request to send writes again, if no run has used it by
// the time that the task stops or is reviewed. It must not pass to a later retry or rework.
func (t *task) expireSendAgain() {
	awaitsReview := t.awaitsPerson() && t.currentNode().Kind == graph.Review
	if t.status != InProgress || awaitsReview {
		t.SendAgain = nil
	}
}
