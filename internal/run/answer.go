package run

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/document"
	"github.com/toolroom-dev/toolroom/internal/fault"
	"github.com/toolroom-dev/toolroom/internal/loop"
	"github.com/toolroom-dev/toolroom/internal/prompt"
)

// A Result is a response that a person gives to a call.
type Result struct {
	CallID  string         `json:"call_id"`
	Content jsontext.Value `json:"content" doc:"Text, or any other JSON value, which the model gets as JSON."`
	IsError bool           `json:"is_error,omitzero"`
}

// A Decision says whether a held call may run.
type Decision struct {
	CallID    string           `json:"call_id"`
	Approve   *bool            `json:"approve"            nullable:"false"`
	Arguments prompt.Arguments `json:"arguments,omitzero" doc:"With an approval: in place of the model's."`
	Reason    string           `json:"reason,omitzero"    doc:"With a denial: the model reads it."`
}

// Respond gives open calls their results: all of them, or none if one is refused.
func (s *Service) Respond(ctx context.Context, scope auth.Scope, id string, results []Result) error {
	return answer(ctx, s, scope, id, "results", results, func(run *state, r Result) (loop.Call, error) {
		call, err := run.call(r.CallID)
		if err != nil {
			return call, err
		}
		if len(r.Content) == 0 {
			return call, fault.Invalid("content", "is required")
		}
		err = call.Respond(document.AsText(r.Content), r.IsError, s.Limits)
		return call, err
	})
}

// Decide approves or denies open calls: all of them, or none if one is refused.
func (s *Service) Decide(ctx context.Context, scope auth.Scope, id string, decisions []Decision) error {
	return answer(ctx, s, scope, id, "decisions", decisions, func(run *state, d Decision) (loop.Call, error) {
		call, err := run.call(d.CallID)
		switch {
		case err != nil:
		case d.Approve == nil:
			err = fault.Invalid("approve", "is required: true or false")
		case *d.Approve:
			err = call.Approve(jsontext.Value(d.Arguments), s.Prompts.Schema(run.plan, call.Name))
		default:
			err = call.Deny(d.Reason, s.Limits)
		}
		return call, err
	})
}

// answer commits the calls that change makes of a list's items.
func answer[T any](ctx context.Context, s *Service, scope auth.Scope, id, list string, items []T, change func(*state, T) (loop.Call, error)) error {
	if len(items) == 0 {
		return fault.Invalid(list, "must not be empty")
	}
	return s.withState(ctx, scope, id, func(tx *db.Tx, run *state) error {
		if run.Status.ended() {
			return fault.Conflict("the run is %s, and none of its calls waits for an answer", run.Status)
		}
		calls := make([]loop.Call, len(items))
		for i, item := range items {
			call, err := change(run, item)
			if err != nil {
				return fault.At(list, i, err)
			}
			*run.conversation.LastTurn().Call(call.ID) = call
			calls[i] = call
		}
		return s.appendAnswered(tx, run, calls)
	})
}

// appendAnswered commits calls that have been changed in the run's state, and
// queues a waiting run if it can then go on. A running one notices before it parks.
func (s *Service) appendAnswered(tx *db.Tx, run *state, calls []loop.Call) error {
	e := entry{Calls: calls}
	if run.Status == Waiting && loop.CanGoOn(run.openRound()) {
		e.Status = Queued
	}
	return s.append(tx, run, e)
}

func (s *state) call(id string) (loop.Call, error) {
	for turn := range s.conversation.Turns {
		if call := turn.Call(id); call != nil {
			return *call, nil
		}
	}
	return loop.Call{}, fault.Invalid("call_id", "the run has no call %q", id)
}
