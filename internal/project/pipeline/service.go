// Package pipeline owns pipelines at work: their versions, the batches of rows
// that become tasks, the runs that generate a task's fields, and the people's
// assignments.
//
// A task changes only inside one write, together with its batch's tallies, its
// assignment and its runs, so a crash neither skips nor doubles a step. No change
// starts a run by itself. It leaves the task due, and the batch's feeder starts
// runs as far as the batch's pause, budget and concurrency allow.
package pipeline

import (
	"sync"

	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/jobs"
)

// Config is what a Service works with.
type Config struct {
	DB      *db.DB
	Jobs    *jobs.Client
	Prompts *prompt.Service
	Runs    *engine.Service
	Schemas *tool.Compiler

	SpoolDir string // holds uploads while they are read, and nothing else
	Limits   rows.Limits
}

// A Service keeps the pipelines of projects, and moves their tasks.
type Service struct {
	Config
	feeders   [64]sync.Mutex // by a hash of the batch's id
	abandoned sync.Map       // the ids of failed imports, until the database lets us discard them

	mu       sync.Mutex
	compiled map[versionKey]*version
}

// NewService returns a Service, and makes it the queue's worker for batches.
func NewService(config Config) *Service {
	s := &Service{Config: config, compiled: map[versionKey]*version{}}
	jobs.Handle(s.Jobs, s.tend)
	jobs.Handle(s.Jobs, s.settle)
	s.Runs.SetGate(runGate{s})
	s.Jobs.Sweep(s.discardImports)
	return s
}
