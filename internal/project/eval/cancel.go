package eval

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Cancel ends a check and the runs that it has under way.
func (s *Service) Cancel(ctx context.Context, scope auth.Scope, id string) error {
	return s.DB.Write(ctx, func(tx *db.Tx) error {
		c, err := findCheck(tx.Reader, scope, id)
		if err != nil {
			return err
		}
		if c.Status != Running {
			return fault.Conflict("the check has ended already")
		}
		if err := s.cancelAll(tx, `id = $1`, id); err != nil {
			return err
		}
		return scope.Audit(tx, audit.New(audit.Cancel, audit.Check, id, c.Suite))
	})
}

// CancelLive is for a database whose work another copy may have carried on, and
// whose checks with live tools would then send their writes again.
func (s *Service) CancelLive(ctx context.Context) error {
	return s.DB.Write(ctx, func(tx *db.Tx) error { return s.cancelAll(tx, `tools = $1`, run.Live) })
}

func (s *Service) cancelAll(tx *db.Tx, condition string, args ...any) error {
	type unjudged struct {
		scope auth.Scope
		runID string
	}
	scan := func(row db.Row) (u unjudged, err error) {
		err = row.Scan(&u.scope.OrgID, &u.scope.ProjectID, &u.runID)
		return u, err
	}
	tries, err := db.All(tx.Reader, scan, `
		SELECT org_id, project_id, run_id FROM suite_check_tries WHERE passed IS NULL AND run_id <> ''
			AND check_id IN (SELECT id FROM suite_checks WHERE status = 'running' AND `+condition+`)`, args...)
	for i := 0; i < len(tries) && err == nil; i++ {
		if err = s.Runs.Abandon(tx, tries[i].scope, tries[i].runID); fault.Is(err, fault.KindNotFound) {
			err = nil
		}
	}
	if err == nil {
		_, err = tx.Exec(`UPDATE suite_checks SET status = 'cancelled' WHERE status = 'running' AND `+condition, args...)
	}
	return err
}
