package answer

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/inbox"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file has the shapes that name items of the inbox.

// answersAtOnce lets the writes of an answer in bulk share their commits, and still
// leaves room for other writes.
const answersAtOnce = 32

// One answers a call of the inbox, and returns the call as it then is.
func (s Service) One(ctx context.Context, scope auth.Scope, itemID string, a Answer) (run.Call, error) {
	if err := a.validate(); err != nil {
		return run.Call{}, err
	}
	return s.answerItem(ctx, scope, itemID, a, true)
}

// An Outcome says what came of an answer in bulk for one call.
type Outcome struct {
	ItemID string
	Err    error // nil if the answer was recorded
}

// Many gives calls of the inbox the same answer. Each has a write of its own, so that
// one refusal does not undo the others, and is reported only in that call's Outcome.
func (s Service) Many(ctx context.Context, scope auth.Scope, selection inbox.Selection, a Answer) ([]Outcome, error) {
	if len(a.Arguments) > 0 {
		return nil, fault.Invalid("arguments", "can be edited for only one call at a time")
	}
	if a.Attempts != nil {
		return nil, fault.Invalid("attempts", "can be given for only one call at a time")
	}
	if err := cmp.Or(selection.Validate(), a.validate()); err != nil {
		return nil, err
	}
	ids, err := selection.ItemIDs(s.Runs.DB.Read(ctx), scope)
	if err != nil {
		return nil, err
	}
	mayResend, err := selection.ChoosesUnknownOutcomes(s.Runs.DB.Read(ctx), scope)
	if err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(ids))
	var group errgroup.Group
	group.SetLimit(answersAtOnce)
	for i, id := range ids {
		group.Go(func() error {
			_, err := s.answerItem(ctx, scope, id, a, mayResend)
			outcomes[i] = Outcome{id, err}
			return nil
		})
	}
	return outcomes, cmp.Or(group.Wait(), ctx.Err())
}

// answerItem records an answer to one wait of a call, unless that wait is over. It approves
// a write that may have taken effect already only if mayResend is set.
func (s Service) answerItem(ctx context.Context, scope auth.Scope, itemID string, a Answer, mayResend bool) (run.Call, error) {
	id, err := inbox.ParseID(itemID)
	if err != nil {
		return run.Call{}, err
	}
	var answered run.Call
	err = s.Runs.Update(ctx, scope, id.RunID, func(tx *db.Tx, state *journal.State) error {
		call, _, err := inbox.Find(tx.Reader, state, id)
		if err != nil {
			return err
		}
		resends := a.Action == loop.Approve && call.Status == loop.OutcomeUnknown
		if resends && !mayResend {
			return fault.Conflict("call %s may have taken effect already; to send it again, choose it, or filter by its status with the as_of of that list", call.ID)
		}
		// The id vouches for the attempts: a wait is over once its call has been sent.
		given := callAnswer{call.ID, a}
		given.Attempts = cmp.Or(a.Attempts, new(call.Attempts))
		err = s.record(ctx, tx, state, submission{by: scope, answers: []callAnswer{given}, refused: func(_ int, why error) error { return why }})
		if err != nil {
			return err
		}
		call, _ = state.Call(call.ID)
		answered = state.ViewCall(call)
		return nil
	})
	return answered, err
}
