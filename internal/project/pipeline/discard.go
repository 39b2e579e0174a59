package pipeline

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// DeleteBatch removes a batch that has no open task, and its tasks. Their runs stay.
func (s *Service) DeleteBatch(ctx context.Context, scope auth.Scope, id string) error {
	err := s.Engine.Write(ctx, id, func(tx *db.Tx) error {
		b, err := findBatch(tx.Reader, scope.ProjectID, id)
		if err != nil {
			return err
		}
		if b.Counts.Open() > 0 {
			return fault.Conflict("the batch has %d open tasks; cancel it first", b.Counts.Open())
		}
		if err := b.mustHaveNoSequel(tx.Reader); err != nil {
			return err
		}
		if err := s.discard(tx, b); err != nil {
			return err
		}
		return scope.Audit(tx, b.AuditEntry(audit.Delete))
	})
	if err != nil {
		return err
	}
	return s.Engine.Feed(ctx, s.owner(scope, id))
}

// discard hides a batch at once, frees its idempotency key, and has it purged.
func (s *Service) discard(tx *db.Tx, b *taskBatch) error {
	if _, err := tx.Exec(`UPDATE batches SET hidden = TRUE, importer = '', idempotency_key = NULL WHERE id = $1`, b.ID); err != nil {
		return err
	}
	return s.Engine.Wake(tx, &b.Batch)
}

// purge deletes a hidden batch, a few tasks at a time, and leaves their runs to retention.
func (s *Service) purge(ctx context.Context, b *taskBatch) (err error) {
	const some = `(SELECT id FROM tasks WHERE batch_id = $1 ORDER BY id LIMIT $2)`
	for deleted := int64(1); deleted > 0 && err == nil; {
		err = s.Engine.Write(ctx, b.ID, func(tx *db.Tx) error {
			runs, err := tx.Strings(`SELECT run_id FROM generations WHERE task_id IN `+some, b.ID, tasksPerWrite)
			for i := 0; i < len(runs) && err == nil; i++ {
				err = engine.Disown(tx, b.Scope.ProjectID, runs[i])
			}
			if err != nil {
				return err
			}
			if _, err := tx.Exec(`DELETE FROM batch_runs WHERE run_id IN (SELECT run_id FROM generations WHERE task_id IN `+some+`)`, b.ID, tasksPerWrite); err != nil {
				return err
			}
			deleted, err = tx.Exec(`DELETE FROM tasks WHERE id IN `+some, b.ID, tasksPerWrite)
			if err == nil && deleted == 0 {
				_, err = tx.Exec(`DELETE FROM batches WHERE id = $1`, b.ID)
			}
			return err
		})
	}
	return err
}
