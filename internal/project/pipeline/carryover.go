package pipeline

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A heritage is what a task has from the one that its row had in an earlier batch.
// Its JSON form is stored.
type heritage struct {
	From    string `json:"from,omitzero"`    // that task, until it has been carried over
	Restart bool   `json:"restart,omitzero"` // only its writes are carried over, and not its progress

	Ancestors []string `json:"ancestors,omitempty"` // the row's earlier tasks that had runs or people, oldest first
	Revised   bool     `json:"revised,omitzero"`    // the row was changed after it had finished, so its other writes are new ones
	Unsure    bool     `json:"unsure,omitzero"`     // it may be a mended row that had written, so its writes wait for approval
}

// lineOfTasks returns the ids of the task's ancestors, and last its own.
func (t *task) lineOfTasks() []string { return append(slices.Clip(t.Heritage.Ancestors), t.id) }

// finishCarryingOver returns once a batch has taken over all that it is to.
func (s *Service) finishCarryingOver(ctx context.Context, b *taskBatch) error {
	if b.Lineage.CarriedUpTo == nil {
		return nil
	}
	line, err := b.lineOfBatches(s.DB.Read(ctx))
	if err != nil {
		return err
	}
	for more := true; more; {
		err := s.writeBatches(ctx, line, func(tx *db.Tx) error {
			return changeBatch(tx, b.Scope.ProjectID, b.ID, func(b *taskBatch) error {
				err := s.carrySomeOver(tx, b)
				more = b.Lineage.CarriedUpTo != nil
				return err
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// lineOfBatches returns the ids of the batches that b goes on from, oldest first, and
// last its own. A task may be carried over from any of them.
func (b *taskBatch) lineOfBatches(r db.Reader) (ids []string, err error) {
	for ids = []string{b.ID}; b.Lineage.Continues != ""; ids = slices.Insert(ids, 0, b.ID) {
		if b, err = findBatch(r, b.Scope.ProjectID, b.Lineage.Continues); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// writeBatches is Engine.Write for a change to several batches, which are given oldest first.
func (s *Service) writeBatches(ctx context.Context, ids []string, apply func(*db.Tx) error) error {
	return s.Engine.Write(ctx, ids[0], func(tx *db.Tx) error {
		for _, id := range ids[1:] {
			if err := tx.Lock(db.BatchLock(id)); err != nil {
				return err
			}
		}
		return apply(tx)
	})
}

// carrySomeOver goes on from where the last write stopped. The batch starts no run until the end.
func (s *Service) carrySomeOver(tx *db.Tx, b *taskBatch) error {
	if b.Lineage.CarriedUpTo == nil {
		return nil
	}
	page := db.Page{Limit: tasksPerWrite / 2, Cursor: *b.Lineage.CarriedUpTo}
	tasks, err := s.tasks(tx.Reader, db.Select(selectTasks+`WHERE batch_id = $1`, b.ID).Ascending("id", page))
	if err != nil {
		return err
	}
	if len(tasks) == 0 {
		if more, err := s.cancelSomeMended(tx, b); more || err != nil {
			return err
		}
		return b.endCarryingOver(tx.Reader)
	}
	documents, err := documentsOf(tx.Reader, b.PipelineID)
	for _, t := range tasks {
		if err == nil && t.Heritage.From != "" && t.status == Pending {
			err = s.carryOver(tx, b, t, newTarget(t.version, documents))
		}
		b.Lineage.CarriedUpTo = &t.id
	}
	return err
}

// cancelSomeMended ends tasks that b's new rows may stand for, as a retry or a resumption
// of the earlier batch would make their writes a second time.
func (s *Service) cancelSomeMended(tx *db.Tx, b *taskBatch) (more bool, err error) {
	if !b.Lineage.Mends {
		return false, nil
	}
	ids, err := tx.Strings(`SELECT id FROM tasks WHERE pipeline_id = $1 AND status IN ('failed', 'pending') AND batch_id = $2 LIMIT $3`,
		b.PipelineID, b.Lineage.Continues, tasksPerWrite)
	if err != nil || len(ids) == 0 {
		return false, err
	}
	change, err := s.changeSome(tx, b.Scope, b.Lineage.Continues, ids, cancelling)
	return change.Changed > 0, err
}

// endCarryingOver keeps the tasks that were carried over out of the batch's rate and estimate.
func (b *taskBatch) endCarryingOver(r db.Reader) error {
	earlier, err := findBatch(r, b.Scope.ProjectID, b.Lineage.Continues)
	if err != nil {
		return err
	}
	for field, tally := range b.Stages {
		var known batch.Stage
		if earlier.Lineage.Version == b.Lineage.Version {
			known = *earlier.Stages.Of(field)
		}
		tally.Answered, tally.Reached, tally.Bypassed = known.Answered, known.Reached, known.Bypassed
	}
	b.Lineage.CarriedUpTo = nil
	b.Restart()
	return nil
}

// carryOver ends a row's earlier task, and has its new one go on from there.
func (s *Service) carryOver(tx *db.Tx, b *taskBatch, t *task, to target) error {
	var old *task
	err := s.changeTask(tx, b.Scope.ProjectID, t.Heritage.From, func(_ *taskBatch, earlier *task) error {
		old = earlier
		if !t.Heritage.Revised { // or else the finished row may come back as it was
			old.Heir = t.id
		}
		if err := t.descendFrom(tx.Reader, old); err != nil {
			return err
		}
		old.cancel()
		if !t.Heritage.Restart && old.version.number == t.version.number {
			t.Assignment, t.storedNode, old.Assignment = old.Assignment, old.node, "" // whoever holds it keeps their claim
		}
		return nil
	})
	if err != nil {
		return err
	}
	if !t.Heritage.Restart && t.takeProgress(old, to) && t.status.unfinished() {
		// Who may review a task depends on who has worked on it.
		if _, err := tx.Exec(`UPDATE assignments SET task_id = $2 WHERE task_id = $1`, old.id, t.id); err != nil {
			return err
		}
	}
	if t.status == Finished {
		b.Lineage.Kept++
	}
	return s.save(tx, b, t)
}

func (t *task) descendFrom(r db.Reader, old *task) error {
	worked, err := db.Column[bool](r.Row(`
		SELECT EXISTS (SELECT 1 FROM generations WHERE task_id = $1) OR EXISTS (SELECT 1 FROM assignments WHERE task_id = $1)`, old.id))
	t.Heritage.From, t.Heritage.Ancestors = "", old.Heritage.Ancestors
	t.Heritage.Unsure = old.Heritage.Unsure && old.status != Finished
	if worked {
		t.Heritage.Ancestors = old.lineOfTasks()
	} else {
		t.Heritage.Revised = t.Heritage.Revised || old.Heritage.Revised
	}
	return err
}

// takeProgress puts the task where its row's earlier one had come to. It does not, and
// reports so, if that had not begun or cannot be moved to the task's version.
func (t *task) takeProgress(old *task, to target) bool {
	next := *t
	next.version, next.generator, next.status, next.node = old.version, old.version, old.status, old.node
	next.values, next.progress = old.values, old.progress
	next.Heritage, next.Heir, next.Assignment = t.Heritage, "", t.Assignment
	if old.status == Cancelled {
		if next.status = InProgress; old.node == "" {
			return false
		}
		if old.version.number != to.number && next.moveTo(to.version, to.renamesFrom(old.version)) != nil {
			return false
		}
		next.advance()
	}
	*t = next
	return true
}
