package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

const (
	healthPath    = "/healthz"
	readinessPath = "/readyz"

	// pingTimeout lets a prober hear of a database that hangs, before it gives up itself.
	pingTimeout = 2 * time.Second
)

type health struct {
	Status string `json:"status" enum:"ok"`
}

// addHealthRoutes adds the two probes, which are outside Prefix and need no sign-in.
func (s *server) addHealthRoutes() {
	probe := func(path, id, summary string, test func(context.Context) error) {
		op := huma.Operation{Method: http.MethodGet, Path: path, OperationID: id, Summary: summary, Tags: []string{"Health"}}
		huma.Register(s.huma, op, func(ctx context.Context, _ *noParams) (*struct{ Body health }, error) {
			if err := test(ctx); err != nil {
				req := requestOf(ctx)
				return nil, s.refusal(req.w, req.r, err)
			}
			return &struct{ Body health }{health{Status: "ok"}}, nil
		})
	}
	probe(healthPath, "getHealth", "See that the process is alive", func(context.Context) error { return nil })
	probe(readinessPath, "getReadiness", "See that the process can take work", s.ready)
}

// ready returns why the process should be sent no work now, or nil.
func (s *server) ready(ctx context.Context) error {
	if s.Runs.Draining() {
		return fault.Unavailable("the server is stopping")
	}
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	err := s.DB.Ping(ctx)
	if err != nil && ctx.Err() != nil {
		return fault.Unavailable("the database has not answered within %s", pingTimeout)
	}
	return err
}
