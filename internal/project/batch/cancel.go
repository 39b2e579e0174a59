package batch

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Cancel stops a batch for good. It returns once the owner's Maintain has ended the
// open items and their runs. After a crash in between, the feeder's job has that done.
func (e *Engine) Cancel(ctx context.Context, o Owner) error { return e.cancel(ctx, o, false) }

// CancelIfOpen is Cancel for an owner whose batch has a result once no item is open. It
// refuses such a batch, which can then still be retried.
func (e *Engine) CancelIfOpen(ctx context.Context, o Owner) error { return e.cancel(ctx, o, true) }

func (e *Engine) cancel(ctx context.Context, o Owner, mustBeOpen bool) error {
	b := o.Batch()
	err := e.control(ctx, b, audit.Cancel, SettingsPatch{}, func(*db.Tx) error {
		if mustBeOpen && b.Counts.Open() == 0 {
			return fault.Conflict("the %s has ended already", b.Kind.Name)
		}
		b.Cancelled = true
		return nil
	})
	if err != nil {
		return err
	}
	return e.Feed(ctx, o)
}

// RefuseIfCancelled returns the fault for any action on a cancelled batch, or nil.
func (b *Batch) RefuseIfCancelled() error {
	if b.Cancelled {
		return fault.Conflict("the %s is cancelled", b.Kind.Name)
	}
	return nil
}
