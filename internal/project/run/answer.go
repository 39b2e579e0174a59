package run

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// An Answer is what a person does about an open call.
type Answer struct {
	Action    loop.Action      `json:"action"             enum:"approve,deny,respond"`
	Arguments prompt.Arguments `json:"arguments,omitzero" doc:"With approve: in place of the model's."`
	Reason    string           `json:"reason,omitzero"    doc:"With deny: the model reads it."`
	Content   jsontext.Value   `json:"content,omitzero"   doc:"With respond: text, or any other JSON value, which the model gets as JSON."`
	IsError   bool             `json:"is_error,omitzero"  doc:"With respond: the content is an error."`
	Attempts  *int             `json:"attempts,omitzero"  doc:"The call's, as you saw it. If it has been sent since, the answer gets 409."`
}

func (a Answer) check() error {
	switch {
	case a.Action != loop.Approve && a.Action != loop.Deny && a.Action != loop.Respond:
		return fault.Invalid("action", "must be approve, deny or respond")
	case a.Action != loop.Approve && len(a.Arguments) > 0:
		return fault.Invalid("arguments", "goes only with approve")
	case a.Action != loop.Deny && a.Reason != "":
		return fault.Invalid("reason", "goes only with deny")
	case a.Action != loop.Respond && (len(a.Content) > 0 || a.IsError):
		return fault.Invalid("content", "goes only with respond")
	case a.Action == loop.Respond && len(a.Content) == 0:
		return fault.Invalid("content", "is required")
	default:
		return nil
	}
}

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
	Attempts  *int             `json:"attempts,omitzero" doc:"The call's, as you saw it. If it has been sent since, the decision gets 409. An approval of an outcome_unknown call must have it."`
}

func (d Decision) answer() (Answer, error) {
	if d.Approve == nil {
		return Answer{}, fault.Invalid("approve", "is required: true or false")
	}
	a := Answer{Action: loop.Deny, Arguments: d.Arguments, Reason: d.Reason, Attempts: d.Attempts}
	if *d.Approve {
		a.Action = loop.Approve
	}
	return a, a.check()
}

// Respond gives open calls their results: all of them, or none if one is refused.
func (s *Service) Respond(ctx context.Context, scope auth.Scope, id string, results []Result) error {
	return answerAll(ctx, s, scope, id, "results", results, func(r Result) (string, Answer, error) {
		a := Answer{Action: loop.Respond, Content: r.Content, IsError: r.IsError}
		return r.CallID, a, a.check()
	})
}

// Decide approves or denies open calls: all of them, or none if one is refused.
func (s *Service) Decide(ctx context.Context, scope auth.Scope, id string, decisions []Decision) error {
	return answerAll(ctx, s, scope, id, "decisions", decisions, func(d Decision) (string, Answer, error) {
		a, err := d.answer()
		return d.CallID, a, err
	})
}

// answerAll commits the answers that read makes of a list's items.
func answerAll[T any](ctx context.Context, s *Service, scope auth.Scope, id, list string, items []T, read func(T) (callID string, _ Answer, _ error)) error {
	if len(items) == 0 {
		return fault.Invalid(list, "must not be empty")
	}
	return s.withState(ctx, scope, id, func(tx *db.Tx, run *state) error {
		if run.Status.ended() {
			return fault.Conflict("the run is %s; a call that it has left open is answered in the inbox", run.Status)
		}
		calls := make([]loop.Call, len(items))
		for i, item := range items {
			callID, a, err := read(item)
			if err == nil {
				calls[i], err = s.give(ctx, run, scope, callID, a)
			}
			if err != nil {
				return fault.At(list, i, err)
			}
		}
		return s.appendAnswered(tx, run, calls)
	})
}

// give changes a call in the run's state, and notes who has answered it. The run may
// have ended: a failed one goes on from the answer when it is retried, and a
// cancelled one is left with what became of a write that it had in flight.
func (s *Service) give(ctx context.Context, run *state, scope auth.Scope, callID string, a Answer) (loop.Call, error) {
	call, err := run.call(callID)
	if err == nil {
		err = call.MustBeOpen()
	}
	if err == nil && a.Attempts != nil && *a.Attempts != call.Attempts {
		err = fault.Conflict("call %s has been sent since you saw it, and is now %s", call.ID, call.Status)
	}
	if err != nil {
		return call, err
	}
	call.Note(loop.Answer{Action: a.Action, To: call.Status, ByID: scope.CallerID, By: scope.CallerName, At: db.Now()})
	switch a.Action {
	case loop.Respond:
		err = call.Respond(document.AsText(a.Content), a.IsError, s.Limits)
	case loop.Deny:
		err = call.Deny(a.Reason, s.Limits)
	default:
		err = s.approve(ctx, run, &call, a)
	}
	if err == nil {
		*run.conversation.LastTurn().Call(call.ID) = call
	}
	return call, err
}

// approve lets a call be sent. It refuses an approval that could be the repeat of an
// earlier one, and one that would use up the call without sending it.
func (s *Service) approve(ctx context.Context, run *state, call *loop.Call, a Answer) error {
	if run.Status == Cancelled {
		return fault.Conflict("the run is cancelled, and sends nothing more; give call %s the result that it had, or deny it", call.ID)
	}
	if call.Status == loop.OutcomeUnknown && a.Attempts == nil {
		return fault.Conflict(`call %s may have taken effect already; to send it again, approve it with "attempts": %d`, call.ID, call.Attempts)
	}
	edited := jsontext.Value(a.Arguments)
	if err := run.plan.CheckEdit(call.Name, jsontext.Value(call.Arguments), edited); err != nil {
		return err
	}
	if err := s.Prompts.CheckCallable(ctx, run.scope, run.plan, call.Name); err != nil {
		return err
	}
	return call.Approve(edited, s.Prompts.Schema(run.plan, call.Name))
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
