package answer

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file has the shapes that name a run, and a list of its calls.

// A Decision says whether a held call may run.
type Decision struct {
	CallID    string           `json:"call_id"`
	Approve   *bool            `json:"approve"            nullable:"false"`
	Arguments prompt.Arguments `json:"arguments,omitzero" doc:"With an approval: in place of the model's."`
	Reason    string           `json:"reason,omitzero"    doc:"With a denial: the model reads it."`
	Attempts  *int             `json:"attempts,omitzero" doc:"The call's, as you saw it. If it has been sent since, the decision gets 409. An approval of an outcome_unknown call must have it."`
}

// A Result is a response that a person gives to a call.
type Result struct {
	CallID  string         `json:"call_id"`
	Content jsontext.Value `json:"content" doc:"Text, or any other JSON value, which the model gets as JSON."`
	IsError bool           `json:"is_error,omitzero"`
}

// Decide approves or denies open calls of a run: all of them, or none if one is refused.
func (s Service) Decide(ctx context.Context, scope auth.Scope, runID string, decisions []Decision) error {
	answers := make([]callAnswer, len(decisions))
	for i, d := range decisions {
		if d.Approve == nil {
			return fault.At("decisions", i, fault.Invalid("approve", "is required: true or false"))
		}
		action := loop.Deny
		if *d.Approve {
			action = loop.Approve
		}
		answers[i] = callAnswer{d.CallID, Answer{Action: action, Arguments: d.Arguments, Reason: d.Reason, Attempts: d.Attempts}}
	}
	return s.answerList(ctx, scope, runID, "decisions", answers)
}

// Respond gives open calls of a run their results: all of them, or none if one is refused.
func (s Service) Respond(ctx context.Context, scope auth.Scope, runID string, results []Result) error {
	answers := make([]callAnswer, len(results))
	for i, r := range results {
		answers[i] = callAnswer{r.CallID, Answer{Action: loop.Respond, Content: r.Content, IsError: r.IsError}}
	}
	return s.answerList(ctx, scope, runID, "results", answers)
}

// answerList records answers in one write. A fault is placed at its item of the request's list.
func (s Service) answerList(ctx context.Context, scope auth.Scope, runID, list string, answers []callAnswer) error {
	if len(answers) == 0 {
		return fault.Invalid(list, "must not be empty")
	}
	atItem := func(i int, why error) error { return fault.At(list, i, why) }
	for i, a := range answers {
		if err := a.validate(); err != nil {
			return atItem(i, err)
		}
	}
	return s.Runs.Update(ctx, scope, runID, func(tx *db.Tx, state *journal.State) error {
		// These routes reply with the run as it goes on, which an ended one does not.
		if state.Status.Ended() && namesOpenCall(state, answers) {
			return fault.Conflict("the run is %s; a call that it has left open is answered in the inbox", state.Status)
		}
		return s.record(ctx, tx, state, submission{by: scope, answers: answers, refused: atItem})
	})
}

func namesOpenCall(state *journal.State, answers []callAnswer) bool {
	for _, a := range answers {
		if call, ok := state.Call(a.callID); ok && call.Status.Open() {
			return true
		}
	}
	return false
}
