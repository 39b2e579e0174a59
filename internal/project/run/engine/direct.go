package engine

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// This file is for the runs that are one call of a toolset's client.

// PrepareDirect is Prepare for the run of a direct call. params must name the toolset, and
// its prompt needs only a plan. A call that is invalid has a run too.
func (s *Service) PrepareDirect(ctx context.Context, scope auth.Scope, params Params, call loop.DirectCall) (Prepared, error) {
	turn, err := s.newToolLoop(&journal.State{Scope: scope, Plan: params.Prompt.Plan}).DirectTurn(ctx, call)
	if err != nil {
		return Prepared{}, err
	}
	if call.IsSearch { // it has its result, and its plan may have thousands of tools
		params.Prompt.Plan = prompt.Plan{}
	}
	params.direct = &turn
	return s.Prepare(ctx, scope, params)
}

// DirectCall returns the first state of the call that PrepareDirect has made a run of.
func (p Prepared) DirectCall() loop.Call { return *p.state.Conversation.DirectCall() }
