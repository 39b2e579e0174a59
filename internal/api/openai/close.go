package openai

import (
	"context"
	"errors"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// A Delivery says what has become of a reply.
type Delivery struct {
	Streamed bool // a stream has begun
	Flushed  bool // all that was written has been sent
}

// Finishing is called just before the end of the reply, or its error, is sent.
func (r *Reply) Finishing() {
	// A failure that may pass is no answer once a write has been sent: whoever tries
	// again must go on with this run.
	resumable := r.summary.Status == run.Failed && r.cause == run.CausePassing && r.wrote
	if r.caller != nil && r.settled() && !resumable {
		r.caller.MarkAnswered()
	}
}

// Close notes how a request without a key has ended, which decides what an equal one is.
// The run of an unfinished stream is cancelled, as hanging up is how its caller stops it.
// Any other goes on, for the retry that a client makes when it has had no reply at all.
func (r *Reply) Close(ctx context.Context, d Delivery) error {
	if r.caller == nil {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	if err := r.caller.Finish(ctx, d.Flushed); err != nil || !d.Streamed || r.settled() {
		return err
	}
	if err := r.awaitWrites(ctx); err != nil || r.served.Runs.Draining() {
		return err
	}
	return r.served.CancelUnfollowed(ctx, r.scope, r.RunID)
}

// awaitWrites waits for the writes in flight, whose outcome a cancellation would lose.
func (r *Reply) awaitWrites(ctx context.Context) error {
	err := r.served.Runs.Watch(ctx, r.scope, r.RunID, 0, func(events []run.Event) error {
		r.note(events)
		if slices.ContainsFunc(r.round, func(call run.Call) bool { return call.Status == loop.Running && !call.ReadOnly }) {
			return nil
		}
		return errEnough
	})
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}
