package loop

import (
	"context"
	"errors"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// execute makes attempts at a call until it is final or needs a person, and commits each
// change of its state. An error means that the loop must stop; the call's own failure is
// not one. follows is passed on to the backend, as in tool.Call.
func (l *Loop) execute(ctx context.Context, t *tool.Tool, call *Call, follows string) error {
	if call.Status == Running && !t.Repeatable() {
		// Only a crash or a shutdown leaves a write in this state.
		call.fail(OutcomeUnknown, "Toolroom stopped while the call was in flight", l.Limits)
		return l.Journal.RecordCall(ctx, *call)
	}
	if call.Status == Running && !t.ReadOnly {
		call.Unanswered = true // the attempt that was in flight
	}
	for {
		failure, err := l.attemptCall(ctx, t, call, follows)
		if err != nil {
			return err
		}
		var wait time.Duration
		if failure != nil {
			wait = l.applyFailure(t, call, failure)
		}
		// An outcome is kept even in a shutdown, or a person would have to find it out.
		if err := l.Journal.RecordCall(context.WithoutCancel(ctx), *call); err != nil {
			return err
		}
		if call.Status != Pending {
			return nil
		}
		if err := sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// attemptCall sends the call once. If that succeeds it gives the call its result, and
// returns neither a failure nor an error. It returns an error only if the loop must stop.
func (l *Loop) attemptCall(ctx context.Context, t *tool.Tool, call *Call, follows string) (*tool.Failure, error) {
	release, err := l.acquire(ctx, t)
	if err != nil {
		return nil, err
	}
	defer release()

	call.Attempts++
	if call.StartedAt.IsZero() {
		call.StartedAt = time.Now().UTC()
	}
	if call.Status != Running {
		// The start is committed first, so that a crash from here on is seen as one in flight.
		call.Status = Running
		if err := l.Journal.RecordCall(ctx, *call); err != nil {
			return nil, err
		}
	}

	attempt, cancel := t.WithTimeout(ctx)
	defer cancel()
	id := call.ID // a backend reports progress from any goroutine, while call changes
	start := time.Now()
	result, err := callBackend(attempt, t.Backend, tool.Call{
		ID:         call.IdempotencyKey(),
		Arguments:  jsontext.Value(call.Arguments),
		Follows:    follows,
		OnProgress: func(p tool.Progress) { l.Journal.Progress(id, p) },
	})
	call.LatencyMS += time.Since(start).Milliseconds()
	if err == nil {
		call.succeed(result, l.Limits)
		return nil, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if failure, ok := errors.AsType[*tool.Failure](err); ok {
		return failure, nil
	}
	return &tool.Failure{Kind: tool.Refused, Message: err.Error()}, nil
}

// acquire waits for what an attempt needs: first the tool's own resource, if it has
// one, and then a shared slot, so that no slot is held while waiting for the other.
func (l *Loop) acquire(ctx context.Context, t *tool.Tool) (release func(), err error) {
	if t.Reserve == nil {
		return l.AdmitCall(ctx, t)
	}
	releaseOwn, err := t.Reserve(ctx)
	if err != nil {
		return nil, err
	}
	releaseSlot, err := l.AdmitCall(ctx, t)
	if err != nil {
		releaseOwn()
		return nil, err
	}
	return func() {
		releaseSlot()
		releaseOwn()
	}, nil
}

// callBackend turns a backend's panic into a failure, so that one odd reply cannot end
// every run of the process. The call may have been sent by then, so it counts as unanswered.
func callBackend(ctx context.Context, backend tool.Backend, call tool.Call) (_ tool.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.ErrorContext(ctx, "a tool's backend panicked", "call", call.ID, "cause", cause, "stack", string(debug.Stack()))
			err = &tool.Failure{Kind: tool.Unanswered, Message: "Toolroom met an internal error during the call"}
		}
	}()
	return backend.Call(ctx, call)
}

// applyFailure decides what a failed attempt means for the call. If it leaves the call
// Pending, the next attempt follows after the wait that it returns.
func (l *Loop) applyFailure(t *tool.Tool, call *Call, failure *tool.Failure) time.Duration {
	if failure.HadNoEffect() {
		call.Ineffective++
	}
	if failure.Kind == tool.Unanswered && !t.ReadOnly {
		call.Unanswered = true
	}
	wait, retry := t.Backoff(call.Attempts, failure)
	switch {
	case retry:
		call.fail(Pending, failure.Message, l.Limits)
	case failure.Kind == tool.SignedOut:
		call.fail(NeedsLogin, failure.Message, l.Limits)
	case failure.Kind == tool.Unanswered && !t.Repeatable():
		call.fail(OutcomeUnknown, failure.Message, l.Limits)
	case call.effectUnknown() && failure.Kind == tool.NotTaken && !t.Repeatable():
		call.fail(OutcomeUnknown, "an earlier attempt may have taken effect, and this one has not: "+failure.Message, l.Limits)
	case call.effectUnknown():
		call.fail(Failed, "the call may have taken effect, as an attempt got no answer; the last one ended with: "+failure.Message, l.Limits)
	default:
		call.fail(Failed, failure.Message, l.Limits)
	}
	return wait
}
