package pipeline

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/rowmatch"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// An ancestry links a task to the tasks that its row has had in earlier batches of its
// source. Its JSON form is stored.
type ancestry struct {
	// From is the id of the task to carry over. It is empty once that has been done.
	From string `json:"from,omitzero"`
	// Restart says that only the record of that task's writes is carried over, and not its progress.
	Restart bool `json:"restart,omitzero"`

	// Ancestors are the ids of the row's earlier tasks that had runs or assignments, oldest first.
	Ancestors []string `json:"ancestors,omitempty"`
	// Revised says that the row was changed after it had finished, so it may make other
	// writes than before without approval.
	Revised bool `json:"revised,omitzero"`
	// Unsure says that the row may be an edit of one that had written, so its writes wait for approval.
	Unsure bool `json:"unsure,omitzero"`
}

// ancestryOf returns what a new task is stored with. With restart, even an unchanged row
// keeps none of its progress.
func ancestryOf(link rowmatch.Link, restart bool) ancestry {
	switch link.Kind {
	case rowmatch.Same:
		return ancestry{From: link.TaskID, Restart: restart}
	case rowmatch.Edited:
		return ancestry{From: link.TaskID, Restart: true}
	case rowmatch.Revised:
		return ancestry{From: link.TaskID, Restart: true, Revised: true}
	default:
		return ancestry{Unsure: true}
	}
}

// selfAndAncestors returns the ids of the task's ancestors, oldest first, and then its own.
func (t *task) selfAndAncestors() []string { return append(slices.Clip(t.Ancestry.Ancestors), t.id) }

// finishCarryingOver returns once a batch has carried over all the tasks that it is to.
// It takes many writes, each of which records how far it has come, so any process may
// call it at any time.
func (s *Service) finishCarryingOver(ctx context.Context, b *taskBatch) error {
	if !b.Lineage.isCarryingOver() {
		return nil
	}
	batchIDs, err := b.selfAndAncestors(s.DB.Read(ctx))
	if err != nil {
		return err
	}
	for more := true; more; {
		err := s.writeBatches(ctx, batchIDs, func(tx *db.Tx) error {
			return changeBatch(tx, b.Scope.ProjectID, b.ID, func(stored *taskBatch) error {
				err := s.carrySomeOver(tx, stored)
				more = stored.Lineage.isCarryingOver()
				return err
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// selfAndAncestors returns the ids of the batches that b continues, directly or not, oldest
// first, and then its own. A task may be carried over from any of them.
func (b *taskBatch) selfAndAncestors(r db.Reader) ([]string, error) {
	ids := []string{b.ID}
	for id := b.Lineage.Continues; id != ""; {
		earlier, err := findBatch(r, b.Scope.ProjectID, id)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
		id = earlier.Lineage.Continues
	}
	slices.Reverse(ids)
	return ids, nil
}

// carrySomeOver does one write's share of the work, from where the last write stopped. It
// first goes through b's tasks, then cancels those that b has made obsolete, and then ends.
func (s *Service) carrySomeOver(tx *db.Tx, b *taskBatch) error {
	if !b.Lineage.isCarryingOver() {
		return nil // another process has finished meanwhile
	}
	page := db.Page{Limit: tasksPerWrite / 2, Cursor: *b.Lineage.CarriedUpTo} // each changes two tasks
	tasks, err := s.loadTasks(tx.Reader, db.Select(selectTasks+`WHERE batch_id = $1`, b.ID).Ascending("id", page))
	if err != nil {
		return err
	}
	if len(tasks) == 0 {
		more, err := s.cancelSomeObsolete(tx, b)
		if err != nil || more {
			return err
		}
		return b.endCarryingOver(tx.Reader)
	}

	documents, err := documentsOf(tx.Reader, b.PipelineID)
	if err != nil {
		return err
	}
	for _, t := range tasks {
		if t.Ancestry.From != "" && t.status == Pending {
			if err := s.carryOver(tx, b, t, newMoveTarget(t.version, documents)); err != nil {
				return err
			}
		}
		b.Lineage.CarriedUpTo = &t.id
	}
	return nil
}

// cancelSomeObsolete cancels failed and pending tasks of the batch that b continues, if b's
// new rows may be edits of them. Retrying or resuming that batch would otherwise make their
// writes a second time.
func (s *Service) cancelSomeObsolete(tx *db.Tx, b *taskBatch) (more bool, err error) {
	if !b.Lineage.HasEdits {
		return false, nil
	}
	ids, err := tx.Strings(`SELECT id FROM tasks WHERE pipeline_id = $1 AND status IN ('failed', 'pending') AND batch_id = $2 LIMIT $3`,
		b.PipelineID, b.Lineage.Continues, tasksPerWrite)
	if err != nil || len(ids) == 0 {
		return false, err
	}
	change, err := s.applyToSome(tx, b.Scope, b.Lineage.Continues, ids, cancelTask)
	return change.Changed > 0, err
}

// endCarryingOver lets the batch start runs. The tasks that were carried over have cost it
// nothing, so they are kept out of its rate and its estimate. On the same version, the
// estimate starts from what the earlier batch has learned.
func (b *taskBatch) endCarryingOver(r db.Reader) error {
	earlier, err := findBatch(r, b.Scope.ProjectID, b.Lineage.Continues)
	if err != nil {
		return err
	}
	for field, stage := range b.Stages {
		var learned batch.Stage
		if earlier.Lineage.Version == b.Lineage.Version {
			learned = *earlier.Stages.Of(field)
		}
		stage.Answered = learned.Answered
		stage.Reached = learned.Reached
		stage.Bypassed = learned.Bypassed
	}
	b.Lineage.CarriedUpTo = nil
	b.Restart()
	return nil
}

// carryOver ends a row's earlier task, and has t, its new one, go on from there.
func (s *Service) carryOver(tx *db.Tx, b *taskBatch, t *task, to moveTarget) error {
	var old *task
	err := s.changeTask(tx, b.Scope.ProjectID, t.Ancestry.From, func(_ *taskBatch, earlier *task) error {
		old = earlier
		if !t.Ancestry.Revised { // a finished row that was changed may yet come back as it was
			old.Successor = t.id
		}
		if err := t.descendFrom(tx.Reader, old); err != nil {
			return err
		}
		old.cancel()
		if !t.Ancestry.Restart && old.version.number == t.version.number {
			// The open assignment passes to the new task, so whoever holds it keeps their claim.
			t.Assignment = old.Assignment
			t.storedNode = old.node
			old.Assignment = ""
		}
		return nil
	})
	if err != nil {
		return err
	}

	var tookProgress bool
	if !t.Ancestry.Restart {
		tookProgress = t.takeProgress(old, to)
	}
	if tookProgress && t.status.isUnfinished() {
		// Who may review a task depends on who has worked on it.
		if _, err := tx.Exec(`UPDATE assignments SET task_id = $2 WHERE task_id = $1`, old.id, t.id); err != nil {
			return err
		}
	}
	if t.status == Finished {
		b.Lineage.KeptRows++
	}
	return s.saveTask(tx, b, t)
}

// descendFrom completes the task's ancestry from that of its row's earlier task. If nothing
// was done for that task, it is left out, so that many uploads make no long list.
func (t *task) descendFrom(r db.Reader, old *task) error {
	wasWorkedOn, err := db.Column[bool](r.Row(`
		SELECT EXISTS (SELECT 1 FROM generations WHERE task_id = $1) OR EXISTS (SELECT 1 FROM assignments WHERE task_id = $1)`, old.id))
	if err != nil {
		return err
	}
	t.Ancestry.From = ""
	t.Ancestry.Unsure = old.Ancestry.Unsure && old.status != Finished
	if wasWorkedOn {
		t.Ancestry.Ancestors = old.selfAndAncestors()
		return nil
	}
	t.Ancestry.Ancestors = old.Ancestry.Ancestors
	t.Ancestry.Revised = t.Ancestry.Revised || old.Ancestry.Revised
	return nil
}

// takeProgress puts the task where its row's earlier one had come to, which has been
// cancelled unless it had ended. It changes nothing and reports false if that one had not
// begun, or cannot be moved to the task's version.
func (t *task) takeProgress(old *task, to moveTarget) bool {
	next := *t
	next.version = old.version
	next.promptVersion = old.version
	next.status = old.status
	next.node = old.node
	next.values = old.values
	next.progress = old.progress
	// These parts of the progress are the new task's own.
	next.Ancestry = t.Ancestry
	next.Successor = ""
	next.Assignment = t.Assignment
	next.TakenOver = nil
	if old.Regenerating != nil {
		regeneration := *old.Regenerating
		regeneration.Person = nil // so that the new batch's runs act for its own uploader
		next.Regenerating = &regeneration
	}

	if old.status == Cancelled {
		if old.node == "" {
			return false
		}
		next.status = InProgress
		if old.version.number != to.number {
			if skipped := next.moveTo(to.version, to.renamesFrom(old.version)); skipped != nil {
				return false
			}
		}
		next.advance()
	}
	*t = next
	return true
}
