package run

import (
	"cmp"
	"context"

	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/fault"
	"github.com/toolroom-dev/toolroom/internal/llm"
	"github.com/toolroom-dev/toolroom/internal/prompt"
)

// A FollowUp is a user's next message.
type FollowUp struct {
	Content prompt.Content `json:"content"`
	Model   string         `json:"model,omitzero" doc:"Another model to go on with, of any provider."`
}

// Continue adds a user's message to a completed run, and queues it again.
func (s *Service) Continue(ctx context.Context, scope auth.Scope, id string, next FollowUp) error {
	written := prompt.Message{Role: llm.RoleUser, Content: next.Content}
	message, err := written.ForModel()
	if err := cmp.Or(written.Check(), err); err != nil {
		return err
	}
	return s.requeue(ctx, scope, id, Completed, entry{Model: next.Model, Input: []llm.Message{message}})
}

// Retry resumes a failed run from the step that failed, with another model if
// one is named.
func (s *Service) Retry(ctx context.Context, scope auth.Scope, id, model string) error {
	return s.requeue(ctx, scope, id, Failed, entry{Model: model})
}

// requeue queues a run that has the given status, with e's model and input.
func (s *Service) requeue(ctx context.Context, scope auth.Scope, id string, from Status, e entry) error {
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
		if err := mustHaveStatus(run); err != nil {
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
