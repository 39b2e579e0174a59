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

// An attemptFunc sends a call once. If that succeeds it gives the call its result, and
// returns neither a failure nor an error. It returns an error only if the loop must stop.
type attemptFunc func(context.Context, *tool.Tool, *Call) (*tool.Failure, error)

// execute makes attempts at a call until it is final or needs a person, and commits each
// change of its state. An error means that the loop must stop; the call's own failure is
// not one.
func (l *Loop) execute(ctx context.Context, t *tool.Tool, call *Call, attempt attemptFunc) error {
	if call.Status == Running && !t.Repeatable() {
		// Only a crash or a shutdown leaves a write in this state.
		call.fail(OutcomeUnknown, "Toolroom stopped while the call was in flight", l.Limits)
		return l.Journal.RecordCall(ctx, *call)
	}
	if call.Status == Running && !t.ReadOnly {
		call.Unanswered = true // the attempt that was in flight
	}
	for {
		failure, err := attempt(ctx, t, call)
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

// plainAttempt returns the attemptFunc of a call that is no program. follows is passed on
// to the backend, as in tool.Call.
func (l *Loop) plainAttempt(follows string) attemptFunc {
	return func(ctx context.Context, t *tool.Tool, call *Call) (*tool.Failure, error) {
		slots, err := l.acquire(ctx, t)
		if err != nil {
			return nil, err
		}
		defer slots.release()
		call.Attempts++
		if err := l.recordStart(ctx, call); err != nil {
			return nil, err
		}
		attempt, cancel := t.WithTimeout(ctx)
		defer cancel()
		result, err := l.sendCall(attempt, t, call, tool.Call{Follows: follows, WantsNative: call.Direct})
		if err != nil {
			return failureOf(ctx, err)
		}
		if call.ParentID != "" {
			result = forProgram(result)
		}
		call.succeed(result, l.Limits)
		return nil, nil
	}
}

// recordStart commits the start of an attempt, so that a crash from here on is seen as one in flight.
func (l *Loop) recordStart(ctx context.Context, call *Call) error {
	if call.StartedAt.IsZero() {
		call.StartedAt = time.Now().UTC()
	}
	if call.Status == Running {
		return nil
	}
	call.Status = Running
	return l.Journal.RecordCall(ctx, *call)
}

// sendCall fills in the rest of a request from the call, and passes it to the tool's backend.
func (l *Loop) sendCall(ctx context.Context, t *tool.Tool, call *Call, request tool.Call) (tool.Result, error) {
	id := call.ID // a backend reports progress from any goroutine, while call changes
	request.ID = call.IdempotencyKey()
	request.Arguments = jsontext.Value(call.Arguments)
	request.OnProgress = func(p tool.Progress) { l.Journal.Progress(id, p) }
	start := time.Now()
	result, err := callBackend(ctx, t.Backend, request)
	call.LatencyMS += time.Since(start).Milliseconds()
	return result, err
}

// failureOf returns what an attemptFunc does for a backend's error. ctx is the loop's.
func failureOf(ctx context.Context, err error) (*tool.Failure, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if failure, ok := errors.AsType[*tool.Failure](err); ok {
		return failure, nil
	}
	return &tool.Failure{Kind: tool.Refused, Message: err.Error()}, nil
}

// heldSlots frees what an attempt holds. Each function is nil if there is nothing to free.
type heldSlots struct{ own, shared func() }

// acquire waits for what an attempt needs: first the tool's own resource, if it has
// one, and then a shared slot, so that no slot is held while waiting for the other.
func (l *Loop) acquire(ctx context.Context, t *tool.Tool) (held heldSlots, err error) {
	if t.Reserve != nil {
		if held.own, err = t.Reserve(ctx); err != nil {
			return heldSlots{}, err
		}
	}
	shared, err := l.AdmitCall(ctx, t)
	if err != nil {
		held.release()
		return heldSlots{}, err
	}
	held.shared = shared
	return held, nil
}

func (h *heldSlots) releaseShared() {
	if h.shared != nil {
		h.shared()
		h.shared = nil
	}
}

func (h *heldSlots) release() {
	h.releaseShared()
	if h.own != nil {
		h.own()
	}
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
