package pipeline

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// DeleteBatch removes a batch and its tasks. Their runs stay, until retention removes them.
// It refuses a batch that has open tasks, or that a later one continues.
func (s *Service) DeleteBatch(ctx context.Context, scope auth.Scope, id string) error {
	err := s.Engine.Write(ctx, id, func(tx *db.Tx) error {
		b, err := findBatch(tx.Reader, scope.ProjectID, id)
		if err != nil {
			return err
		}
		if b.Counts.Open() > 0 {
			return fault.Conflict("the batch has %d open tasks; cancel it first", b.Counts.Open())
		}
		if err := b.refuseIfContinued(tx.Reader); err != nil {
			return err
		}
		if err := s.hideBatch(tx, b); err != nil {
			return err
		}
		return scope.Audit(tx, b.AuditEntry(audit.Delete))
	})
	if err != nil {
		return err
	}
	return s.Engine.Feed(ctx, s.owner(scope, id))
}

// hideBatch is the first step of deleting a batch, after which nobody sees it or its
// tasks. It frees its idempotency key, and wakes its feeder, which calls purgeBatch.
func (s *Service) hideBatch(tx *db.Tx, b *taskBatch) error {
	if _, err := tx.Exec(`UPDATE batches SET hidden = TRUE, importer = '', idempotency_key = NULL WHERE id = $1`, b.ID); err != nil {
		return err
	}
	return s.Engine.Wake(tx, &b.Batch)
}

// purgeBatch deletes a hidden batch, a few tasks in each write. After a crash, the
// batch's feeder calls it again.
func (s *Service) purgeBatch(ctx context.Context, b *taskBatch) error {
	for more := true; more; {
		err := s.Engine.Write(ctx, b.ID, func(tx *db.Tx) (err error) {
			more, err = purgeSome(tx, b)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// purgeSome deletes a batch's first tasks, or else some of its files, or else the batch itself.
func purgeSome(tx *db.Tx, b *taskBatch) (more bool, err error) {
	const someTasks = `(SELECT id FROM tasks WHERE batch_id = $1 ORDER BY id LIMIT $2)`
	const theirRuns = `SELECT run_id FROM generations WHERE task_id IN ` + someTasks
	runIDs, err := tx.Strings(theirRuns, b.ID, tasksPerWrite)
	if err != nil {
		return false, err
	}
	for _, id := range runIDs {
		if err := engine.Disown(tx, b.Scope.ProjectID, id); err != nil {
			return false, err
		}
	}
	if _, err := tx.Exec(`DELETE FROM batch_runs WHERE run_id IN (`+theirRuns+`)`, b.ID, tasksPerWrite); err != nil {
		return false, err
	}
	deleted, err := tx.Exec(`DELETE FROM tasks WHERE id IN `+someTasks, b.ID, tasksPerWrite)
	if err != nil {
		return false, err
	}
	if deleted > 0 {
		return true, nil
	}
	if more, err := purgeSomeFiles(tx, b.ID); more || err != nil {
		return more, err
	}
	_, err = tx.Exec(`DELETE FROM batches WHERE id = $1`, b.ID)
	return false, err
}
