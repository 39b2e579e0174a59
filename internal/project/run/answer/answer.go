// Package answer owns what a person does about a call that waits: approving it, denying
// it, or giving its result.
//
// Every answer is checked and recorded by one function, Service.record in this file, and
// what an approval needs is in approve.go. The other files only translate the shapes of
// the API into it:
//
//	run.go    POST /runs/{id}/decisions and POST /runs/{id}/tool-results
//	inbox.go  POST /inbox/{id}/answer and POST /inbox/answers
//
// The tool messages of a served prompt are no answers. Its run hands the calls over and
// completes, so nothing waits for them; they are the input of the next run.
package answer

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Service takes answers to the calls of an engine's runs. It has no state of its own.
type Service struct{ Runs *engine.Service }

// An Answer is what a person does about an open call.
type Answer struct {
	Action    loop.Action      `json:"action"             enum:"approve,deny,respond"`
	Arguments prompt.Arguments `json:"arguments,omitzero" doc:"With approve: in place of the model's."`
	Reason    string           `json:"reason,omitzero"    doc:"With deny: the model reads it."`
	Content   jsontext.Value   `json:"content,omitzero"   doc:"With respond: text, or any other JSON value, which the model gets as JSON."`
	IsError   bool             `json:"is_error,omitzero"  doc:"With respond: the content is an error."`
	Attempts  *int             `json:"attempts,omitzero"  doc:"The call's, as you saw it. If it has been sent since, the answer gets 409."`
}

// validate returns the fault of an answer that would fit no call. Each shape calls it
// before it reads the run, so a faulty answer is refused as such whatever the run's state.
func (a Answer) validate() error {
	hasResult := len(a.Content) > 0 || a.IsError
	switch {
	case a.Action != loop.Approve && a.Action != loop.Deny && a.Action != loop.Respond:
		return fault.Invalid("action", "must be approve, deny or respond")
	case a.Action != loop.Approve && len(a.Arguments) > 0:
		return fault.Invalid("arguments", "goes only with approve")
	case a.Action != loop.Deny && a.Reason != "":
		return fault.Invalid("reason", "goes only with deny")
	case a.Action != loop.Respond && hasResult:
		return fault.Invalid("content", "goes only with respond")
	case a.Action == loop.Respond && len(a.Content) == 0:
		return fault.Invalid("content", "is required")
	default:
		return nil
	}
}

// A callAnswer is a valid answer, and the call that it is for.
type callAnswer struct {
	callID string
	Answer
}

// A submission is one person's answers to calls of one run, which share an entry.
type submission struct {
	by      auth.Scope
	answers []callAnswer
	// refused is given the index of an answer that its call does not take, and why. If it
	// returns an error, none of the answers is recorded. If not, that call stays open.
	refused func(i int, why error) error
}

// record checks answers against a run's state, which must be up to date within tx, and
// adds the answered calls to its journal. A waiting run is queued if it can then go on.
//
// The run may have ended. A failed one goes on from the answers when it is retried, and
// a cancelled one is left with what became of a write that it had in flight.
func (s Service) record(ctx context.Context, tx *db.Tx, state *journal.State, sub submission) error {
	var answered []loop.Call
	for i, a := range sub.answers {
		call, why := s.apply(ctx, state, sub.by, a)
		if why != nil {
			if err := sub.refused(i, why); err != nil {
				return err
			}
			continue
		}
		// A second answer to the call, in the same submission, must find it closed.
		state.Conversation.LastTurn().SetCall(call)
		answered = append(answered, call)
	}
	return s.Runs.AppendCalls(tx, state, answered)
}

// apply returns a call as an answer leaves it, with a note of who gave that. It does not
// change the state.
func (s Service) apply(ctx context.Context, state *journal.State, by auth.Scope, a callAnswer) (loop.Call, error) {
	call, ok := state.Call(a.callID)
	if !ok {
		return call, fault.Invalid("call_id", "the run has no call %q", a.callID)
	}
	if err := call.RequireOpen(); err != nil {
		return call, err
	}
	if a.Attempts != nil && *a.Attempts != call.Attempts {
		return call, fault.Conflict("call %s has been sent since you saw it, and is now %s", call.ID, call.Status)
	}
	call.AddAnswer(loop.Answer{Action: a.Action, To: call.Status, ByID: by.CallerID, By: by.CallerName, At: db.Now()})
	var err error
	switch a.Action {
	case loop.Approve:
		err = s.approve(ctx, state, by, &call, a.Answer)
	case loop.Deny:
		err = call.Deny(a.Reason, s.Runs.Limits)
	case loop.Respond:
		err = call.Respond(document.AsText(a.Content), a.IsError, s.Runs.Limits)
	}
	return call, err
}
