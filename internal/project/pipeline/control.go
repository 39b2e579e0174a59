package pipeline

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A SettingsPatch changes the settings of a batch that it has.
type SettingsPatch struct {
	Name         *string  `json:"name,omitzero"`
	Try          *int     `json:"try,omitzero"`
	BudgetUSD    *float64 `json:"budget_usd,omitzero"    doc:"0 is no limit."`
	BudgetTokens *int64   `json:"budget_tokens,omitzero" doc:"0 is no limit."`
	Concurrency  *int     `json:"concurrency,omitzero"`
	MaxFailures  *int     `json:"max_failures,omitzero"`
}

func (p SettingsPatch) applyTo(b *batch) error {
	stopped := b.capacity() == 0
	document.Patch(&b.Settings.Name, p.Name)
	document.Patch(&b.Settings.Try, p.Try)
	document.Patch(&b.Settings.BudgetUSD, p.BudgetUSD)
	document.Patch(&b.Settings.BudgetTokens, p.BudgetTokens)
	document.Patch(&b.Settings.Concurrency, p.Concurrency)
	document.Patch(&b.Settings.MaxFailures, p.MaxFailures)
	if stopped && b.capacity() > 0 {
		b.restart()
	}
	return b.Settings.normalize()
}

// control changes a batch that has not been cancelled, and has it tended. The
// change is audited as that action, with the settings that were given.
func (s *Service) control(ctx context.Context, scope auth.Scope, id string, action audit.Action, given any, change func(*batch) error) error {
	return s.DB.Write(ctx, func(tx *db.Tx) error {
		return changeBatch(tx, scope.ProjectID, id, func(b *batch) error {
			if b.Cancelled {
				return fault.Conflict("the batch is cancelled")
			}
			if err := change(b); err != nil {
				return err
			}
			if err := scope.Audit(tx, b.change(action).WithFields(given)); err != nil {
				return err
			}
			return s.wake(tx, b)
		})
	})
}

// Configure changes a batch's settings. A larger budget or trial lets it go on.
func (s *Service) Configure(ctx context.Context, scope auth.Scope, id string, patch SettingsPatch) error {
	if err := s.reprice(ctx, scope, id, patch); err != nil {
		return err
	}
	return s.control(ctx, scope, id, audit.Update, patch, patch.applyTo)
}

// Pause keeps a batch from starting runs. Those that have started go on, and so do people.
func (s *Service) Pause(ctx context.Context, scope auth.Scope, id string) error {
	return s.control(ctx, scope, id, audit.Pause, SettingsPatch{}, func(b *batch) error {
		b.Held = ByOwner
		return nil
	})
}

// A Resumption is what an owner says on resuming a batch.
type Resumption struct {
	SettingsPatch
	SendAgain bool `json:"send_again,omitzero" doc:"For a batch from a backup: send its writes without approval, though they may have been sent since."`
}

// Resume ends a batch's pause or, if it has none, its trial, with any new settings.
func (s *Service) Resume(ctx context.Context, scope auth.Scope, id string, r Resumption) error {
	before, err := findBatch(s.DB.Read(ctx), scope.ProjectID, id)
	if err == nil {
		err = s.reprice(ctx, scope, id, r.SettingsPatch)
	}
	if err != nil {
		return err
	}
	err = s.control(ctx, scope, id, audit.Resume, r, func(b *batch) error {
		if endsTrial := before.capacity() > 0 && !r.SendAgain; endsTrial {
			b.Settings.Try = 0
		}
		return r.applyTo(b)
	})
	if err != nil || !r.SendAgain {
		return err
	}
	return s.trustRuns(ctx, scope, id)
}

func (r Resumption) applyTo(b *batch) error {
	if r.SendAgain && b.Restore == "" {
		return fault.Invalid("send_again", "is for a batch from a backup, and this one holds no writes")
	}
	if r.SendAgain {
		b.Restore = trusted
	}
	b.Held = ""
	b.restart()
	if err := r.SettingsPatch.applyTo(b); err != nil {
		return err
	}
	return b.mustBeInBudget()
}

// Cancel cancels a batch's unfinished tasks and their runs, for good.
func (s *Service) Cancel(ctx context.Context, scope auth.Scope, id string) error {
	err := s.control(ctx, scope, id, audit.Cancel, SettingsPatch{}, func(b *batch) error {
		b.Cancelled = true
		return nil
	})
	if err != nil {
		return err
	}
	return s.tend(ctx, tendJob{scope.ProjectID, id}) // so that the reply shows it; the job is for a crash
}
