package engine

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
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
	p, err := s.Prepare(ctx, scope, params)
	if err != nil {
		return Prepared{}, err
	}
	// A client waits for each commit, so the run is stored with its claim. The worker that is
	// handed its state has that claim. Any other makes its own, as after a crash.
	claim := journal.Entry{Status: run.Running, Seq: p.state.Seq + 1, At: p.state.CreatedAt}
	p.entries = append(p.entries, claim)
	p.state.Apply(claim)
	return p, nil
}

// DirectCall returns the first state of the call that PrepareDirect has made a run of.
func (p Prepared) DirectCall() loop.Call { return *p.state.Conversation.DirectCall() }
