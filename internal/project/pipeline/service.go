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

// A Service keeps the pipelines of all projects, and moves their tasks. It is safe for
// concurrent use, and any number of processes may have one on the same database.
type Service struct {
	Config
	failedImports sync.Map // the ids of their batches, until discardImports has hidden them for good

	mu       sync.Mutex
	compiled map[versionKey]*version // a cache, which mu guards
}

// NewService returns a Service, and has the batch engine run its uploads. It must be
// called before jobs are worked on.
func NewService(config Config) *Service {
	s := &Service{Config: config, compiled: map[versionKey]*version{}}
	s.Engine.Register(uploadKind, s.owner)
	s.Jobs.Sweep(s.discardImports)
	return s
}
