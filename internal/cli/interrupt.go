package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/cli/client"
)

// This file sees to it that no work goes on after its command has been interrupted.

// cancelTimeout is how long an interrupted command tries to cancel or pause its work.
const cancelTimeout = 5 * time.Second

// startInFull sends a request that starts work, and after an interrupt still waits up to
// cancelTimeout for the reply. The work may have begun, and a request to stop it needs its
// id, and must not arrive first.
func startInFull[Reply any](ctx context.Context, start func(context.Context) (Reply, error)) (Reply, error) {
	if ctx.Err() != nil {
		var none Reply
		return none, errInterrupted
	}
	patient, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(cancelTimeout, giveUp) })
	defer stop()
	return start(patient)
}

// afterInterrupt returns the context in which a command stops its work, once ctx is done.
func afterInterrupt(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), cancelTimeout)
}

// cancelRun follows an interrupt, and returns the error that says what became of the run.
func cancelRun(ctx context.Context, api *client.Client, id string) error {
	ctx, cancel := afterInterrupt(ctx)
	defer cancel()
	err := api.Cancel(ctx, id)
	hadEnded := fault.Is(err, fault.KindConflict)
	if err != nil && !hadEnded {
		return fmt.Errorf("interrupted, but %s could not be cancelled: %w", id, err)
	}
	return fmt.Errorf("%w; the run is cancelled", errInterrupted)
}

// cancelCheck is cancelRun for a check.
func cancelCheck(ctx context.Context, api *client.Client, id string) error {
	ctx, cancel := afterInterrupt(ctx)
	defer cancel()
	return errors.Join(errInterrupted, api.CancelCheck(ctx, id))
}

// pauseBatch is cancelRun for a batch, which is only paused. The id is empty if the upload
// has had no reply. A batch that it has made all the same is paused from the start.
func pauseBatch(ctx context.Context, api *client.Client, id string) error {
	interrupted := fmt.Errorf("%w; run the same command to go on", errInterrupted)
	if id == "" {
		return interrupted
	}
	ctx, cancel := afterInterrupt(ctx)
	defer cancel()
	return errors.Join(interrupted, api.PauseBatch(ctx, id))
}
