package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

type runSessionParams struct {
	Name string `path:"name" doc:"The session that the runs were given."`
}

// addRunSessionRoutes is about the sessions that group runs. The sign-in, at /session, is another thing.
func (s *server) addRunSessionRoutes(g group) {
	handle(g, route{"GET /run-sessions/{name}", viewersOrRunners, "getRunSession", "Sum up the runs of a session", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p runSessionParams) (run.SessionTotals, error) {
			return journal.SumSession(s.DB.Read(ctx), scope, p.Name)
		})
}
