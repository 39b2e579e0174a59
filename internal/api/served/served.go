// Package served owns what it takes to run a prompt for a caller who thinks that it is a
// model, whatever protocol that caller speaks. Packages openai, responses and anthropic
// have only the shapes: each translates its request into a [Request], and has an [Encoder].
//
// Each request is a run of its own, which never waits for the caller. [Service.Serve] starts
// it. The caller has not seen the rounds that the server made for its earlier requests:
// history.go reads those back from their journals, so any process can take the next
// request. A [Reply] then follows the run, to an [Answer] or as a stream.
//
// Clients of model APIs send a request again by themselves when it times out or its
// connection breaks, and mostly give no idempotency key. So that no write is sent twice for
// that, this package follows each request's [Connection], and lets a repeat join the run
// that it has lost.
package served

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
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

// A completedRun is what was done for an earlier request.
type completedRun struct {
	run.Summary
	Turns  []loop.Turn
	Window *loop.Window // its conversation's WindowSoFar
	User   userDigest   // whose conversation it is part of
}

// A userDigest stands for the UserKey of a request. It is empty if there was none.
type userDigest string

func (s *Service) userOf(req Request) userDigest {
	if req.UserKey == "" {
		return ""
	}
	return userDigest(s.Runs.Vault.Digest([]byte(req.UserKey)))
}

// mayBe reports false only if both name a user, and not the same.
func (u userDigest) mayBe(other userDigest) bool { return u == "" || other == "" || u == other }

// completed returns a served run as it was when it first completed. Any other run is not
// found, and neither is another user's: one token starts the runs of all its users, so that
// it may read a run does not make the conversation this user's.
//
// It leaves the run's first entry unread. That has the input, which in each run of a
// conversation repeats all the earlier ones.
func (s *Service) completed(ctx context.Context, scope auth.Scope, user userDigest, id string) (completedRun, error) {
	r := s.Runs.DB.Read(ctx)
	state, err := journal.Open(r, scope, id)
	if err != nil {
		return completedRun{}, err
	}
	if !state.Served || state.OnBehalfOf != scope.Person.User {
		return completedRun{}, fault.NotFound("run", id)
	}
	entries, err := journal.EntriesAfter(r, id, 1)
	if err != nil {
		return completedRun{}, err
	}
	var owner userDigest
	if len(entries) > 0 {
		owner = userDigest(entries[0].User)
	}
	if !owner.mayBe(user) {
		return completedRun{}, fault.NotFound("run", id)
	}
	state.Conversation.AddInput()
	for _, e := range entries {
		state.Apply(e)
		if e.Status == run.Completed {
			c := &state.Conversation
			return completedRun{Summary: state.Summary, Turns: c.Exchanges[0].Turns, Window: c.WindowSoFar(), User: owner}, nil
		}
	}
	return completedRun{}, notCompleted{fault.NotFound("completed run", id)}
}

// notCompleted is the fault of a run that would have been found, if it had completed.
type notCompleted struct{ error }

func (e notCompleted) Unwrap() error { return e.error }
