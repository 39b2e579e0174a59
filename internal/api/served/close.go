package served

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

// BeforeEnd must be called just before the end of the reply, or its error, is sent. From
// then on an equal request is a new one, and no repeat.
func (r *Reply) BeforeEnd() {
	if r.connection == nil || !r.isReady() {
		return
	}
	if r.wrote && r.failureMayPass() {
		return // whoever tries again must go on with this run, or the write would be sent twice
	}
	r.connection.MarkAnswered()
}

// Close records how a request without a key has ended, which decides whether an equal one
// is a repeat.
//
// The run of an unfinished stream is cancelled, as hanging up is how its caller stops it.
// Any other goes on, for the retry that a client makes when it has had no reply at all.
func (r *Reply) Close(ctx context.Context, d Delivery) error {
	if r.connection == nil {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	if err := r.connection.Finish(ctx, d.Flushed); err != nil {
		return err
	}
	if !d.Streamed || r.isReady() {
		return nil
	}
	if err := r.awaitWrites(ctx); err != nil {
		return err
	}
	if r.served.Runs.Draining() { // then it is the server that has hung up, and not the caller
		return nil
	}
	return r.served.cancelUnfollowed(ctx, r.scope, r.RunID)
}

// awaitWrites waits for the writes in flight, whose outcome a cancellation would lose.
func (r *Reply) awaitWrites(ctx context.Context) error {
	err := r.served.Runs.Watch(ctx, r.scope, r.RunID, 0, func(events []run.Event) error {
		r.takeIn(events)
		if slices.ContainsFunc(r.round, func(call run.Call) bool { return call.Status == loop.Running && !call.ReadOnly }) {
			return nil
		}
		return errStopWatching
	})
	if errors.Is(err, errStopWatching) {
		return nil
	}
	return err
}
