// Package pipeline owns pipelines at work: their versions, the batches of rows
// that become tasks, the runs that generate a task's fields, and the people's
// assignments.
//
// A task changes only inside one write, together with its batch's counts, its
// assignment and its runs, so a crash neither skips nor doubles a step. No change
// starts a run by itself. It leaves the task due, and package batch asks for its runs
// (batchowner.go) as far as the batch's pause, budget and concurrency allow.
package pipeline

import (
	"sync"

	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/jobs"
)

// tasksPerWrite keeps a write on many tasks short enough not to hold up the others.
const tasksPerWrite = batch.ItemsPerWrite

// Config is what a Service works with.
type Config struct {
	DB      *db.DB
	Jobs    *jobs.Client
	Prompts *prompt.Service
	Runs    *engine.Service
	Engine  *batch.Engine
	Schemas *tool.Compiler

	SpoolDir string // holds uploads while they are read, and nothing else
	Limits   rows.Limits
}

// A Service keeps the pipelines of projects, and moves their tasks.
type Service struct {
	Config
	abandoned sync.Map // the ids of failed imports, until the database lets us discard them

	mu       sync.Mutex
	compiled map[versionKey]*version
}

// NewService returns a Service, and has the batch engine run its uploads.
func NewService(config Config) *Service {
	s := &Service{Config: config, compiled: map[versionKey]*version{}}
	s.Engine.Register(uploadKind, s.owner)
	s.Jobs.Sweep(s.discardImports)
	return s
}
