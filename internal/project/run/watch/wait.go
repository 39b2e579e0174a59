package watch

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

const pollInterval = 50 * time.Millisecond

// Wait returns a run once it is not active. When the timeout passes first, or the
// process begins to stop, it returns the run as it then is, and no error.
func (h *Hub) Wait(ctx context.Context, scope auth.Scope, id string, timeout time.Duration) (run.Run, error) {
	if timeout > 0 {
		result, err := h.awaitStop(ctx, scope, id, timeout)
		if err != nil {
			return run.Run{}, err
		}
		if result != nil {
			return result.View(), nil
		}
	}
	state, err := journal.Load(h.config.DB.Read(ctx), scope, id)
	if err != nil {
		return run.Run{}, err
	}
	return state.View(), nil
}

// awaitStop does the waiting of Wait. It returns the run's state only if a worker of
// this process has left it in the feed.
func (h *Hub) awaitStop(ctx context.Context, scope auth.Scope, id string, timeout time.Duration) (*journal.State, error) {
	feed := h.Join(id)
	defer feed.Leave()
	recheck := h.newRecheckTicker()
	defer recheck.Stop()
	timedOut := time.After(timeout)
	for {
		stopped := feed.nextStop() // before the read, so that no stop falls between the two
		status, err := journal.ReadStatus(h.config.DB.Read(ctx), scope, id)
		if err != nil || !status.Active() {
			return nil, err
		}
		select {
		case <-recheck.C:
			continue
		case <-stopped:
			return feed.lastResult(), nil
		case <-timedOut:
		case <-h.config.Draining.Done():
		case <-ctx.Done():
		}
		return nil, nil
	}
}

// Poll is Wait for something that is made of many runs, whose changes are too many to
// announce. It calls look until that is not busy, the timeout passes, or the process
// begins to stop.
func (h *Hub) Poll(ctx context.Context, timeout time.Duration, look func() (busy bool, err error)) error {
	deadline := time.Now().Add(timeout)
	for {
		busy, err := look()
		if err != nil || !busy {
			return err
		}
		if !time.Now().Before(deadline) {
			return nil
		}
		select {
		case <-time.After(pollInterval):
		case <-h.config.Draining.Done():
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
