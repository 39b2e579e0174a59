// Package scoring gives runs their scores, and keeps them.
package scoring

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/project/score"
	"github.com/toolroom-dev/toolroom/internal/store/jobs"
)

// A Service scores the runs of an engine.
type Service struct {
	Runs *engine.Service

	monitorSlots chan struct{} // holds a value for each program of a monitor that is running
}

// NewService returns a Service, and makes it the worker for the jobs of monitors.
func NewService(runs *engine.Service) *Service {
	s := &Service{Runs: runs, monitorSlots: make(chan struct{}, monitorPrograms)}
	jobs.Handle(runs.Jobs, s.workOnMonitor)
	return s
}

// Verify finds what score.Validate cannot: a judge whose model is unknown, and code that
// does not compile or has no sandbox. It calls no model. Its faults are under the field scores.
// variables are those that every subject is going to have.
func (s *Service) Verify(ctx context.Context, scope auth.Scope, scores []score.Score, variables []string) error {
	blank := Subject{Variables: prompt.Variables{}}
	for _, name := range variables {
		blank.Variables[name] = rawjson.Quote("")
	}
	for i, definition := range scores {
		var err error
		switch {
		case definition.Judge != nil:
			_, err = s.PrepareJudge(ctx, scope, definition, blank, engine.Params{})
			err = fault.Under("judge", err)
		case definition.Code != "":
			err = fault.Under("code", s.verifyCode(ctx, scope, definition.Code))
		}
		if err != nil {
			return fault.At("scores", i, err)
		}
	}
	return nil
}

// Compute returns the value of a score that has no judge. A *fault.Error says why the score
// has no value for this run. Any other error is the server's own, and may pass.
func (s *Service) Compute(ctx context.Context, scope auth.Scope, definition score.Score, subject Subject) (value score.Value, err error) {
	if definition.Code != "" {
		value, err = s.runCode(ctx, scope, definition.Code, subject)
	} else if value, err = definition.Evaluate(subject.ForExpression()); err != nil {
		err = fault.Invalid("", "%v", err)
	}
	if err == nil && !isStorable(value.Number) {
		err = fault.Invalid("", "the value %g is not between %g and %g", value.Number, -maxValue, maxValue)
	}
	return value, err
}
