package batch

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run/repair"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Restore says what becomes of the writes of a batch that is from a backup. Another
// copy of the database may have sent them since. It is empty for any other batch.
type Restore string

// The values are stored.
const (
	WritesHeld    Restore = "doubted" // each waits for approval
	WritesTrusted Restore = "trusted" // a person has said to send them
)

// HoldsWrites reports whether each write of the batch's next runs must wait for approval.
func (b *Batch) HoldsWrites() bool { return b.Restore == WritesHeld }

// HoldRestored is for a loaded batch whose work another copy of the database may have
// carried on. It pauses the batch if that has open items, and has its writes wait for
// approval if it could still make any. It must be called before jobs are worked on.
func (e *Engine) HoldRestored(ctx context.Context, b *Batch) (paused bool, err error) {
	switch {
	case b.Cancelled:
		return false, nil
	case b.Counts.Open() > 0:
		return true, e.control(ctx, b, audit.Pause, SettingsPatch{}, func(*db.Tx) error {
			b.Held = ByRestore
			b.Restore = WritesHeld
			return nil
		})
	case b.Counts.Failed+b.Counts.Quarantined > 0: // they may have been retried in the other copy
		return false, e.Update(ctx, b, func(*db.Tx) error {
			b.Restore = WritesHeld
			return nil
		})
	default:
		return false, nil
	}
}

// trust lets the next runs of a restored batch write without approval.
func (b *Batch) trust() error {
	if b.Restore == "" {
		return fault.Invalid("send_again", "is for a batch from a backup, and this one holds no writes")
	}
	b.Restore = WritesTrusted
	return nil
}

// trustRuns does the same for the runs that the batch has under way.
func (e *Engine) trustRuns(ctx context.Context, scope auth.Scope, batchID string) error {
	ids, err := OpenRuns(e.DB.Read(ctx), batchID)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(ids, ItemsPerWrite) {
		err := e.Write(ctx, batchID, func(tx *db.Tx) error {
			for _, id := range some {
				if err := repair.Trust(ctx, tx, e.Runs, scope, id); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
