package pipeline

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Trial is one LLM field of a document, which need not be published, and the
// values to try it on.
type Trial struct {
	Pipeline graph.Document `json:"pipeline"`
	Field    string         `json:"field"`
	Values   rawjson.Object `json:"values,omitzero" doc:"Of inputs and earlier fields. One that is absent is empty."`
}

// Try starts the run that a task with those values would, and returns its id.
func (s *Service) Try(ctx context.Context, scope auth.Scope, trial Trial) (string, error) {
	v, faults, err := s.pin(ctx, scope, trial.Pipeline)
	if err == nil && faults != nil {
		err = fault.Under("pipeline", faults[0])
	}
	if err != nil {
		return "", err
	}
	slot, err := v.llmField(trial.Field)
	if err != nil {
		return "", err
	}
	prepared, err := s.prepareRun(ctx, scope, v, slot, trial.Values, engine.Params{})
	if err != nil {
		return "", err
	}
	return prepared.ID(), s.DB.Write(ctx, db.RunLock(prepared.ID()), func(tx *db.Tx) error { return s.Runs.Begin(tx, prepared) })
}
