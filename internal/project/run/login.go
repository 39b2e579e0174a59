package run

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// awaitLogins is part of each write that may record calls as needing a login.
func (s *Service) awaitLogins(tx *db.Tx, run *state, calls []loop.Call) error {
	for _, call := range calls {
		if call.Status != loop.NeedsLogin {
			continue
		}
		_, endpointID := run.plan.Source(call.Name)
		_, err := tx.Exec(`INSERT INTO awaited_logins (org_id, project_id, endpoint_id, run_id) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
			run.scope.OrgID, run.scope.ProjectID, endpointID, run.ID)
		if err == nil {
			err = s.Endpoints.Await(tx, endpointID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// resumeAfterLogin tries again every call that waits for an endpoint's login.
func (s *Service) resumeAfterLogin(ctx context.Context, j endpoint.Reconnected) error {
	type waiter struct {
		scope auth.Scope
		runID string
	}
	scan := func(row db.Row) (w waiter, err error) {
		err = row.Scan(&w.scope.OrgID, &w.scope.ProjectID, &w.runID)
		return w, err
	}
	waiters, err := db.All(s.DB.Read(ctx), scan, `SELECT org_id, project_id, run_id FROM awaited_logins WHERE endpoint_id = $1 ORDER BY run_id`, j.EndpointID)
	for i := 0; i < len(waiters) && err == nil; i++ {
		err = s.withState(ctx, waiters[i].scope, waiters[i].runID, func(tx *db.Tx, run *state) error {
			return s.resumeCalls(tx, run, j.EndpointID)
		})
	}
	return err
}

func (s *Service) resumeCalls(tx *db.Tx, run *state, endpointID string) error {
	if _, err := tx.Exec(`DELETE FROM awaited_logins WHERE endpoint_id = $1 AND run_id = $2`, endpointID, run.ID); err != nil {
		return err
	}
	var resumed []loop.Call
	for round, i := run.openRound(), 0; i < len(round); i++ {
		if _, id := run.plan.Source(round[i].Name); id == endpointID && round[i].Status == loop.NeedsLogin {
			round[i].Status, round[i].Error = loop.Pending, ""
			resumed = append(resumed, round[i])
		}
	}
	if resumed == nil {
		return nil
	}
	return s.appendAnswered(tx, run, resumed)
}
