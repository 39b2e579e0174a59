// Package served owns what it takes to run a prompt for a caller who thinks that it is a
// model, whatever protocol that caller speaks. Package openai has one such protocol.
//
// Each request is a run of its own, which never waits for the caller. Clients of model
// APIs send a request again by themselves when it times out or its connection breaks, and
// mostly give no idempotency key. So that no write is sent twice for that, this package
// follows each request's [Connection], and lets a repeat join the run that it has lost.
package served

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// A Service starts the runs of served requests. A process has one, for all protocols, as
// it knows the connections that are open.
type Service struct {
	Runs *engine.Service

	connections connections
}

// Start queues the run that prepare describes, unless the key has one already. It returns
// what engine.Service.StartOnce does.
func (s *Service) Start(ctx context.Context, scope auth.Scope, key engine.Key, prepare func() (engine.Params, error)) (id string, created bool, err error) {
	return s.Runs.StartOnce(ctx, scope, key, pool.Interactive, func() (engine.Prepared, error) {
		params, err := prepare()
		if err != nil {
			return engine.Prepared{}, err
		}
		params.Served = true
		return s.Runs.Prepare(ctx, scope, params)
	})
}

// A CompletedRun is what was done for an earlier request.
type CompletedRun struct {
	run.Summary
	Turns  []loop.Turn
	Window *loop.Window // its conversation's WindowSoFar
}

// Completed returns a served run as it was when it first completed. Any other run is not found.
//
// It leaves the run's first entry unread. That has the input, which in each run of a
// conversation repeats all the earlier ones.
func (s *Service) Completed(ctx context.Context, scope auth.Scope, id string) (CompletedRun, error) {
	r := s.Runs.DB.Read(ctx)
	state, err := journal.Open(r, scope, id)
	if err != nil {
		return CompletedRun{}, err
	}
	if !state.Served {
		return CompletedRun{}, fault.NotFound("chat completion", id)
	}
	entries, err := journal.EntriesAfter(r, id, 1)
	if err != nil {
		return CompletedRun{}, err
	}
	state.Conversation.AddInput()
	for _, e := range entries {
		state.Apply(e)
		if e.Status == run.Completed {
			c := &state.Conversation
			return CompletedRun{Summary: state.Summary, Turns: c.Exchanges[0].Turns, Window: c.WindowSoFar()}, nil
		}
	}
	return CompletedRun{}, fault.NotFound("chat completion", id)
}
