package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
)

const (
	healthPath    = "/healthz"
	readinessPath = "/readyz"
)

type health struct {
	Status string `json:"status" enum:"ok"`
}

func (s *server) addHealthRoutes() {
	probe := func(path, id, summary string, check func(context.Context) error) {
		op := huma.Operation{Method: http.MethodGet, Path: path, OperationID: id, Summary: summary, Tags: []string{"Health"}}
		huma.Register(s.huma, op, func(ctx context.Context, _ *noParams) (*reply[health], error) {
			return &reply[health]{health{Status: "ok"}}, check(ctx)
		})
	}
	probe(healthPath, "getHealth", "See that the process is alive", func(context.Context) error { return nil })
	probe(readinessPath, "getReadiness", "See that the process can take work", s.ready)
}

func (s *server) ready(ctx context.Context) error {
	if s.Runs.Draining() {
		return newProblem(http.StatusServiceUnavailable, "the server is stopping")
	}
	if err := s.DB.Ping(ctx); err != nil {
		s.Log.Error("the database does not answer", "error", err)
		return newProblem(http.StatusServiceUnavailable, "the database does not answer")
	}
	return nil
}
