package answer

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// approve lets an open call be sent, with the answer's arguments if it has any. It only
// makes the call pending: the run's worker sends it.
//
// A write is sent once for each decision to send it. So approve refuses an approval that
// could be the repeat of an earlier one, and one that would use up the call without
// sending it, as when its endpoint has been deleted.
func (s Service) approve(ctx context.Context, state *journal.State, by auth.Scope, call *loop.Call, a Answer) error {
	if state.Status == run.Cancelled {
		return fault.Conflict("the run is cancelled, and sends nothing more; give call %s the result that it had, or deny it", call.ID)
	}
	if call.Status == loop.OutcomeUnknown && a.Attempts == nil {
		return fault.Conflict(`call %s may have taken effect already; to send it again, approve it with "attempts": %d`, call.ID, call.Attempts)
	}
	edited := jsontext.Value(a.Arguments)
	if err := state.Plan.ValidateEdit(call.Name, jsontext.Value(call.Arguments), edited); err != nil {
		return err
	}
	if isEdited := len(edited) > 0 && !rawjson.Same(edited, jsontext.Value(call.Arguments)); isEdited {
		const action = "edit the arguments; approve the call as it is, or deny it"
		if err := s.Runs.RefuseOthers(ctx, by, state, action, state.Plan.EndpointsReachedBy(call.Name)...); err != nil {
			return err
		}
	}
	if err := s.Runs.Prompts.RequireCallable(ctx, state.Scope, state.Plan, call.Name); err != nil {
		return err
	}
	return call.Approve(edited, s.Runs.Prompts.Schema(state.Plan, call.Name))
}

// ApproveSendable approves calls in a person's name, as part of a larger write in which
// the run's state is up to date. A call that cannot be sent now stays in the inbox.
func (s Service) ApproveSendable(ctx context.Context, tx *db.Tx, state *journal.State, by auth.Scope, callIDs []string) error {
	sub := submission{by: by, refused: func(_ int, why error) error {
		if fault.Is(why, fault.KindConflict) {
			return nil
		}
		return why
	}}
	for _, id := range callIDs {
		sub.answers = append(sub.answers, callAnswer{id, Answer{Action: loop.Approve}})
	}
	return s.record(ctx, tx, state, sub)
}
