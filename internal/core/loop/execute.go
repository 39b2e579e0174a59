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

// execute makes attempts at a call until it has a result or needs a person.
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
		wait := l.judge(t, call, failure)
		// An outcome is kept even in a shutdown, or a person would have to find it out.
		if err := l.Journal.RecordCall(context.WithoutCancel(ctx), *call); err != nil || call.Status != Pending {
			return err
		}
		if err := sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// attemptCall sends the call once. It returns no failure if the call now has
// its result, and an error only if the loop must stop.
func (l *Loop) attemptCall(ctx context.Context, t *tool.Tool, call *Call, follows string) (*tool.Failure, error) {
	if t.Reserve != nil {
		release, err := t.Reserve(ctx)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	release, err := l.AdmitCall(ctx, t)
	if err != nil {
		return nil, err
	}
	defer release()

	call.Attempts++
	if call.StartedAt.IsZero() {
		call.StartedAt = time.Now().UTC()
	}
	if call.Status != Running {
		call.Status = Running
		if err := l.Journal.RecordCall(ctx, *call); err != nil {
			return nil, err
		}
	}

	attempt, cancel := t.WithTimeout(ctx)
	defer cancel()
	id, start := call.ID, time.Now()
	result, err := send(attempt, t.Backend, tool.Call{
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

// send keeps a backend's panic, perhaps over some odd reply, from ending every
// run of the process.
func send(ctx context.Context, backend tool.Backend, call tool.Call) (_ tool.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.ErrorContext(ctx, "a tool's backend panicked", "call", call.ID, "cause", cause, "stack", string(debug.Stack()))
			err = &tool.Failure{Kind: tool.Unanswered, Message: "Toolroom met an internal error during the call"}
		}
	}()
	return backend.Call(ctx, call)
}

// judge decides what a failed attempt means for the call. If it leaves the call
// Pending, the next attempt follows after the wait that it returns.
func (l *Loop) judge(t *tool.Tool, call *Call, failure *tool.Failure) time.Duration {
	if failure == nil {
		return 0
	}
	if failure.HadNoEffect() {
		call.Ineffective++
	}
	if failure.Kind == tool.Unanswered && !t.ReadOnly {
		call.Unanswered = true
	}
	wait, again := t.Backoff(call.Attempts, failure)
	switch {
	case again:
		call.fail(Pending, failure.Message, l.Limits)
	case failure.Kind == tool.SignedOut:
		call.fail(NeedsLogin, failure.Message, l.Limits)
	case failure.Kind == tool.Unanswered && !t.Repeatable():
		call.fail(OutcomeUnknown, failure.Message, l.Limits)
	case call.inDoubt() && failure.Kind == tool.NotTaken && !t.Repeatable():
		call.fail(OutcomeUnknown, "an earlier attempt may have taken effect, and this one has not: "+failure.Message, l.Limits)
	case call.inDoubt():
		call.fail(Failed, doubtNote+failure.Message, l.Limits)
	default:
		call.fail(Failed, failure.Message, l.Limits)
	}
	return wait
}
