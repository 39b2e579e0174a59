// Package eval owns suites: recorded runs with what is expected of them, and the
// checks that run them again on another prompt or model.
//
// A check's tries are ordinary runs, whose calls the case's recording answers.
package eval

import (
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/jobs"
)

// Config is what a Service works with.
type Config struct {
	DB        *db.DB
	Jobs      *jobs.Client
	Prompts   *prompt.Service
	Runs      *engine.Service
	Pipelines *pipeline.Service
	Schemas   *tool.Compiler

	MaxSuiteBytes int // so that a recorded suite can be imported again
}

// A Service keeps the suites of projects, and checks them.
type Service struct{ Config }

// NewService returns a Service, and makes it the queue's worker for checks.
func NewService(config Config) *Service {
	s := &Service{config}
	jobs.Handle(s.Jobs, s.work)
	return s
}
