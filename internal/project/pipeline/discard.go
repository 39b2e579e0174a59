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
	err := s.DB.Write(ctx, func(tx *db.Tx) error {
		b, err := findBatch(tx.Reader, scope.ProjectID, id)
		if err != nil {
			return err
		}
		if b.Counts.open() > 0 {
			return fault.Conflict("the batch has %d open tasks; cancel it first", b.Counts.open())
		}
		if err := b.mustHaveNoSequel(tx.Reader); err != nil {
			return err
		}
		if err := s.discard(tx, b); err != nil {
			return err
		}
		return scope.Audit(tx, b.change(audit.Delete))
	})
	if err != nil {
		return err
	}
	return s.tend(ctx, tendJob{scope.ProjectID, id})
}

// discard hides a batch at once, frees its idempotency key, and has it purged.
func (s *Service) discard(tx *db.Tx, b *batch) error {
	if _, err := tx.Exec(`UPDATE batches SET hidden = TRUE, importer = '', idempotency_key = NULL WHERE id = $1`, b.id); err != nil {
		return err
	}
	return s.wake(tx, b)
}

// purge deletes a hidden batch, a few tasks at a time, and leaves their runs to retention.
func (s *Service) purge(ctx context.Context, b *batch) (err error) {
	const some = `(SELECT id FROM tasks WHERE batch_id = $1 ORDER BY id LIMIT $2)`
	for deleted := int64(1); deleted > 0 && err == nil; {
		err = s.DB.Write(ctx, func(tx *db.Tx) error {
			runs, err := tx.Strings(`SELECT run_id FROM generations WHERE task_id IN `+some, b.id, tasksPerWrite)
			for i := 0; i < len(runs) && err == nil; i++ {
				err = engine.Disown(tx, b.scope.ProjectID, runs[i])
			}
			if err != nil {
				return err
			}
			deleted, err = tx.Exec(`DELETE FROM tasks WHERE id IN `+some, b.id, tasksPerWrite)
			if err == nil && deleted == 0 {
				_, err = tx.Exec(`DELETE FROM batches WHERE id = $1`, b.id)
			}
			return err
		})
	}
	return err
}
