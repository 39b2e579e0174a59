package engine

import (
	"context"
	"errors"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/window"
	"github.com/toolroom-dev/toolroom/internal/org/budget"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file keeps a run to the budgets that it shares with other runs, such as its token's.
// A run that is under none comes by none of it.

// errClosing has a worker plan a turn again, as the run's closing turn.
var errClosing = errors.New("a budget of the run is spent")

// UnpricedFault is the refusal of a model that has no price, for work that is under a budget.
func UnpricedFault(model string) error {
	return fault.Invalid("model", "%s has no price, so the token's budget cannot be kept; an admin can give its provider one", model)
}

// keepToBudgets has each attempt of a loop's model checked against the run's budgets, and
// charged to them. The check comes after the wait for a slot and the charge before its
// release, so runs that wait in line cannot all pass a budget that one of them will reach.
func (c *claim) keepToBudgets(l *loop.Loop) {
	l.Model = chargedModel{c.model, c}

	ownSpent := l.BudgetSpent
	l.BudgetSpent = func() bool { return c.closing || ownSpent() }

	admit := l.AdmitTurn
	l.AdmitTurn = func(ctx context.Context) (func(), error) {
		release, err := admit(ctx)
		if err != nil {
			return nil, err
		}
		if err := c.passBudgets(ctx); err != nil {
			release()
			return nil, err
		}
		return release, nil
	}
}

// passBudgets returns nil if the run may make an attempt at a turn. Once a budget is reached,
// a run of a batch waits with its batch, as a forced answer would pass for a task's value.
// Any other gets its closing turn, or fails if it has yet to begin on its last message.
func (c *claim) passBudgets(ctx context.Context) error {
	if c.chargeErr != nil {
		return c.chargeErr
	}
	if !c.model.Priced() {
		return UnpricedFault(c.state.Model)
	}
	if c.closing {
		return nil
	}
	reached, err := c.state.Budgets.Reached(c.service.DB.Read(ctx))
	if reached == nil {
		return err
	}
	if err := c.yieldTo(ctx, reached.Holder); err != nil {
		return err
	}
	if !hasBegunToAnswer(c.state) {
		return reached.Refusal()
	}
	c.closing = true
	return errClosing
}

func hasBegunToAnswer(state *journal.State) bool {
	return state.Conversation.LastTurn() != nil && !state.Turns[len(state.Turns)-1].Kept
}

// yieldTo ends the claim and returns errYielded if the run's batch will hold it for a budget.
func (c *claim) yieldTo(ctx context.Context, holder budget.Holder) error {
	if !isOwned(c.state) {
		return nil
	}
	var waits bool
	err := c.update(ctx, batchOrRunLock, func(tx *db.Tx, state *journal.State) (err error) {
		if waits, err = c.service.owner.WaitsFor(tx, ownedRun(state), holder); err != nil || !waits {
			return err
		}
		return c.service.Append(tx, state, journal.Entry{Status: run.Queued, Yields: true})
	})
	if err == nil && waits {
		return errYielded
	}
	return err
}

// A chargedModel charges each attempt to a run's budgets. It does so apart from the journal,
// which gets nothing of an attempt that a cancellation has cut short.
type chargedModel struct {
	*provider.Model
	claim *claim
}

// Generate implements llm.Model.
func (m chargedModel) Generate(ctx context.Context, req llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	streamed := 0
	reply, err := m.Model.Generate(ctx, req, func(delta llm.Delta) {
		streamed += len(delta.Text) + len(delta.Reasoning)
		onDelta(delta)
	})
	usage := reply.Usage
	wasCutShort := err != nil && (streamed > 0 || ctx.Err() != nil)
	if reply.Unmetered || wasCutShort {
		usage = estimatedUsage(req, reply, streamed)
	}
	m.claim.charge(ctx, *m.Cost(llm.Reply{Usage: usage}))
	if m.Cost(reply) == nil { // nobody can tell what more turns would cost
		m.claim.closing = true
	}
	return reply, err
}

// bytesPerToken errs toward many tokens.
const bytesPerToken = 3

// estimatedUsage fills in the tokens that a provider has not reported, and will charge for all
// the same. Otherwise a client could read each answer, and cancel it just before its end.
func estimatedUsage(req llm.Request, reply llm.Reply, streamedBytes int) llm.Usage {
	usage := reply.Usage
	if usage.Input == 0 {
		usage.Input = int64(window.MessagesTokens(req.Messages))
		for _, t := range req.Tools {
			usage.Input += int64(window.ToolTokens(t))
		}
	}
	usage.Output = max(usage.Output, int64(streamedBytes/bytesPerToken), int64(window.MessageTokens(reply.Message)))
	return usage
}

// charge outlasts ctx, and an outage of the database. If it fails all the same, the turn that
// has been paid for is kept, and the claim makes no further attempt.
func (c *claim) charge(ctx context.Context, usd float64) {
	if usd == 0 {
		return
	}
	ctx = context.WithoutCancel(ctx)
	c.chargeErr = c.service.DB.WriteStep(ctx, runLock(c.state), func(tx *db.Tx) error {
		c.state.Budgets.Charge(tx, c.state.Scope.OrgID, usd, db.Now())
		return nil
	})
}

// budgetsAfter returns what a journal entry says of a run's budgets when a caller who is under
// some has it go on. That caller pays from then on, and so does the run's batch if it has one.
func budgetsAfter(state *journal.State, callers budget.Holders) budget.Holders {
	switch {
	case isOwned(state):
		return state.Budgets.With(callers)
	case len(callers) == 0 && len(state.Budgets) > 0:
		return budget.Holders{}
	default:
		return callers
	}
}
