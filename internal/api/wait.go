package api

import (
	"context"
	"strconv"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

const maxWait = 10 * time.Minute

// Waiting is the parameter of every route that answers with a run, a batch or a check.
type Waiting struct {
	Wait string `query:"wait" example:"30s" doc:"Hold the reply while the run is queued or running, or the batch or check is at work, for this long and at most 10 minutes."`
}

// timeout returns how long to wait, which is 0 by default. A bare number is in seconds.
func (w Waiting) timeout() (time.Duration, error) {
	if w.Wait == "" {
		return 0, nil
	}
	text := w.Wait
	if _, err := strconv.ParseUint(text, 10, 32); err == nil {
		text += "s"
	}
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout < 0 {
		return 0, fault.Invalid("wait", "must be a duration such as 30s")
	}
	return min(timeout, maxWait), nil
}

// A waiter returns the thing with an id once it has stopped, or as it is after the timeout.
type waiter[T any] func(ctx context.Context, scope auth.Scope, id string, timeout time.Duration) (T, error)

// actAndWait acts, and then waits for what the action names. It reads the parameter first,
// so that a request with a faulty one changes nothing.
func actAndWait[T any](ctx context.Context, scope auth.Scope, w Waiting, act action, wait waiter[T]) (T, error) {
	var none T
	timeout, err := w.timeout()
	if err != nil {
		return none, err
	}
	id, err := act(ctx)
	if err != nil {
		return none, err
	}
	return wait(ctx, scope, id, timeout)
}
