package run

import (
	"cmp"
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A FollowUp is a user's next message.
type FollowUp struct {
	Content prompt.Content `json:"content"`
	Model   string         `json:"model,omitzero" doc:"Another model to go on with, of any provider."`
}

// Continue adds a user's message to a completed run, and queues it again.
func (s *Service) Continue(ctx context.Context, scope auth.Scope, id string, next FollowUp) error {
	return s.ContinueIf(ctx, scope, id, next, nil)
}

// A Guard may refuse a change to a run, inside the write that makes it.
type Guard func(tx *db.Tx, turns int) error

// ContinueIf is Continue with a guard, which may be nil.
func (s *Service) ContinueIf(ctx context.Context, scope auth.Scope, id string, next FollowUp, guard Guard) error {
	written := prompt.Message{Role: llm.RoleUser, Content: next.Content}
	message, err := written.ForModel()
	if err := cmp.Or(written.Check(), err); err != nil {
		return err
	}
	return s.requeue(ctx, scope, id, Completed, entry{Model: next.Model, Input: []llm.Message{message}}, guard)
}

// Retry resumes a failed run from the step that failed, with another model if
// one is named.
func (s *Service) Retry(ctx context.Context, scope auth.Scope, id, model string) error {
	return s.requeue(ctx, scope, id, Failed, entry{Model: model}, nil)
}

// requeue queues a run that has the given status, with e's model and input.
func (s *Service) requeue(ctx context.Context, scope auth.Scope, id string, from Status, e entry, guard Guard) error {
	mustHaveStatus := func(run *state) error {
		if run.Status != from {
			return fault.Conflict("the run is %s, not %s", run.Status, from)
		}
		return nil
	}
	trial, err := load(s.DB.Read(ctx), scope, id)
	if err != nil {
		return err
	}
	if err := mustHaveStatus(trial); err != nil {
		return err
	}
	e.Status = Queued
	trial.apply(e)
	if err := s.check(ctx, trial); err != nil {
		return err
	}
	return s.withState(ctx, scope, id, func(tx *db.Tx, run *state) error {
		err := mustHaveStatus(run)
		if err == nil && guard != nil {
			err = guard(tx, len(run.turns))
		}
		if err != nil {
			return err
		}
		return s.append(tx, run, e)
	})
}

// Cancel ends a run, and interrupts whatever it has in flight.
func (s *Service) Cancel(ctx context.Context, scope auth.Scope, id string) error {
	err := s.withState(ctx, scope, id, func(tx *db.Tx, run *state) error {
		if run.Status.ended() {
			return fault.Conflict("the run is %s already", run.Status)
		}
		return s.cancel(tx, run)
	})
	if err == nil {
		s.Platform.Release(id)
	}
	return err
}

func (s *Service) cancel(tx *db.Tx, run *state) error {
	e := entry{Status: Cancelled}
	for _, call := range run.openRound() {
		if call.Cancel() {
			e.Calls = append(e.Calls, call)
		}
	}
	return s.append(tx, run, e)
}
