package pipeline

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run/repair"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// byRestore is shown as an owner's pause, which it is in all but its cause.
const byRestore Pause = "restore"

// A restore is what becomes of the writes of a batch that is from a backup. It is empty for any other batch.
type restore string

const (
	doubted restore = "doubted" // each waits for approval
	trusted restore = "trusted" // an owner has said to send them
)

// HoldOvertaken is for a database whose work another copy may have carried on. It pauses
// every unfinished batch, and has its writes wait for approval. So do those of a batch
// with failed or quarantined tasks, which may have been retried there. It comes before the queue is started.
func (s *Service) HoldOvertaken(ctx context.Context) (paused int, err error) {
	batches, err := db.All(s.DB.Read(ctx), scanBatch, selectBatches+`WHERE NOT hidden`)
	for i := 0; i < len(batches) && err == nil; i++ {
		b := batches[i]
		if b.Cancelled || b.Counts.open()+b.Counts.Failed+b.Counts.Quarantined == 0 {
			continue
		}
		b.Restore = doubted
		if b.Counts.open() == 0 {
			err = s.DB.Write(ctx, b.save)
			continue
		}
		paused++
		err = s.control(ctx, b.scope, b.id, audit.Pause, SettingsPatch{}, func(b *batch) error {
			b.Held, b.Restore = byRestore, doubted
			return nil
		})
	}
	return paused, err
}

// trustRuns lifts a restore's hold from the runs that a batch has under way.
func (s *Service) trustRuns(ctx context.Context, scope auth.Scope, id string) error {
	ids, err := s.DB.Read(ctx).Strings(`SELECT run_id FROM generations WHERE batch_id = $1 AND state <> 'settled' ORDER BY run_id`, id)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(ids, tasksPerWrite) {
		err := s.DB.Write(ctx, func(tx *db.Tx) (err error) {
			for i := 0; i < len(some) && err == nil; i++ {
				err = repair.Trust(ctx, tx, s.Runs, scope, some[i])
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
