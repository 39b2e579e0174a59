package engine

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/login"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file is for calls that wait until someone has signed in to their endpoint. They
// need no answer: once the endpoint is connected again, they go on by themselves.

// awaitLogins notes the endpoints that calls wait for. It is part of each write in which
// a worker records calls.
func (s *Service) awaitLogins(tx *db.Tx, state *journal.State, calls []loop.Call) error {
	for _, call := range calls {
		if call.Status != loop.NeedsLogin {
			continue
		}
		_, endpointID := state.Plan.Source(call.Name)
		_, err := tx.Exec(`INSERT INTO awaited_logins (org_id, project_id, endpoint_id, run_id) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
			state.Scope.OrgID, state.Scope.ProjectID, endpointID, state.ID)
		if err != nil {
			return err
		}
		s.Logins.Await(tx, state.RunScope(), endpointID)
	}
	return nil
}

// resumeAfterLogin is the job that tries again every call that waits for an endpoint's
// login, or for one person's. Each run has a write of its own, and a repeat of the job takes
// those that are left.
func (s *Service) resumeAfterLogin(ctx context.Context, j login.Reconnected) error {
	type waiter struct {
		scope auth.Scope
		runID string
	}
	scan := func(row db.Row) (w waiter, err error) {
		err = row.Scan(&w.scope.OrgID, &w.scope.ProjectID, &w.runID)
		return w, err
	}
	waiters, err := db.All(s.DB.Read(ctx), scan, `
		SELECT w.org_id, w.project_id, w.run_id FROM awaited_logins w JOIN runs r ON r.id = w.run_id
		WHERE w.endpoint_id = $1 AND $2 IN ('', r.member_id) AND $3 IN ('', r.on_behalf_of) AND $4 IN ('', w.project_id)
		ORDER BY w.run_id`, j.EndpointID, j.Owner.MemberID, j.Owner.User, j.Owner.ProjectID)
	if err != nil {
		return err
	}
	for _, w := range waiters {
		err := s.Update(ctx, w.scope, w.runID, func(tx *db.Tx, state *journal.State) error {
			return s.resumeCalls(tx, state, j.EndpointID)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// resumeCalls makes a run's calls pending again if they still wait for the endpoint's login.
func (s *Service) resumeCalls(tx *db.Tx, state *journal.State, endpointID string) error {
	if _, err := tx.Exec(`DELETE FROM awaited_logins WHERE endpoint_id = $1 AND run_id = $2`, endpointID, state.ID); err != nil {
		return err
	}
	var resumed []loop.Call
	round := state.LastRound()
	for i := range round {
		call := &round[i]
		_, callsEndpoint := state.Plan.Source(call.Name)
		if call.Status == loop.NeedsLogin && callsEndpoint == endpointID {
			call.Status = loop.Pending
			call.Error = ""
			resumed = append(resumed, *call)
		}
	}
	return s.AppendCalls(tx, state, resumed)
}
