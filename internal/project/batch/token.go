package batch

import (
	"context"
	"fmt"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/budget"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file keeps a batch to the limits of the token that has started it.

// A starter is the token that has started a batch, as the feeder last saw it. Its JSON form is stored.
type starter struct {
	TokenID string         `json:"token_id"`
	Budgets budget.Holders `json:"budgets,omitempty"` // they go on holding if the token is revoked
	Reached string         `json:"reached,omitzero"`  // says which of them is spent, if one is
}

var errTokenVariables = fault.Forbidden("a token that has variables cannot set a batch or a check to work, as its rows or cases give the variables")

// SetStarter puts a new batch under the budgets of whoever asks for it. It refuses a caller
// whose budget is spent, or whose variables the batch could not keep.
func (b *Batch) SetStarter(r db.Reader) error {
	if len(b.asker.Variables) > 0 {
		return errTokenVariables
	}
	b.Starter = starter{TokenID: b.asker.TokenID(), Budgets: b.asker.Budgets}
	b.Scope.Budgets = b.Starter.Budgets
	return b.Starter.Budgets.RefuseIfReached(r)
}

// RefuseUnlessWithin refuses a caller who would get round their token's limits by giving the
// batch more work. The write must have loaded b.
func (b *Batch) RefuseUnlessWithin(r db.Reader, caller auth.Scope) error {
	if len(caller.Variables) > 0 {
		return errTokenVariables
	}
	if len(caller.Budgets) == 0 {
		return nil
	}
	now, err := b.Starter.current(r)
	if err == nil && !now.Budgets.Include(caller.Budgets) {
		return fault.Forbidden("the %s does not spend this token's budget, so the token cannot set it to work", b.Kind.Name)
	}
	return err
}

// current returns the starter as it is now. A batch that no token has started costs no query.
func (s starter) current(r db.Reader) (starter, error) {
	if s.TokenID == "" {
		return s, nil
	}
	budgets, exists, err := auth.BudgetsOf(r, s.TokenID)
	if err != nil {
		return s, err
	}
	if exists {
		s.Budgets = budgets
	}
	reached, err := s.Budgets.Reached(r)
	s.Reached = ""
	if reached != nil {
		// It is in the past tense, as the budget may be raised while the batch stays paused.
		s.Reached = fmt.Sprintf("the budget of the %s %q was spent, at %s", reached.Holder.Kind, reached.Holder.Name, reached.Limit)
	}
	return s, err
}

// refreshStarter brings b's starter up to date, within a write that saves b.
func (b *Batch) refreshStarter(tx *db.Tx) (err error) {
	b.Starter, err = b.Starter.current(tx.Reader)
	return err
}

// followStarter stores b's starter if that has changed since b was saved, and reports whether it has.
func (e *Engine) followStarter(ctx context.Context, b *Batch) (changed bool, err error) {
	now, err := b.Starter.current(e.DB.Read(ctx))
	if err != nil || (now.Reached == b.Starter.Reached && slices.Equal(now.Budgets, b.Starter.Budgets)) {
		return false, err
	}
	return true, e.writeWithSlots(ctx, b, func(tx *db.Tx, _ int) error {
		if err := b.refreshStarter(tx); err != nil {
			return err
		}
		return b.Save(tx)
	})
}
