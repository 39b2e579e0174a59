// Package eval owns suites, which are tests of a prompt, and the checks that run them.
//
// A suite (suite.go) is a list of cases. Each has what a run is given, a recording of
// its tools' results, and what is expected of it (expect.go). Runs that have happened
// can be made into cases (record.go).
//
// A check is one running of a suite, on a prompt and a model that are pinned in its
// plan (start.go, plan.go). It is a batch whose items are tries, each one run of one
// case, so the batch engine gives it its pace, budget and pauses. owner.go prepares a
// try's run, and has it judged (judge.go, calls.go) when it stops. The verdicts make
// the check's results (result.go), from which a suite can be updated (accept.go).
package eval

import (
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/project/run/scoring"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/jobs"
)

// Config is what a Service works with.
type Config struct {
	DB        *db.DB
	Jobs      *jobs.Client
	Prompts   *prompt.Service
	Runs      *engine.Service
	Engine    *batch.Engine
	Pipelines *pipeline.Service
	Scores    *scoring.Service
	Schemas   *tool.Compiler

	RowLimits rows.Limits // on a file of cases
	SpoolDir  string      // for such a file while it is read

	MaxSuiteBytes int // so that a recorded suite can be imported again
}

// A Service keeps the suites of projects, and checks them.
type Service struct {
	Config
	plans planCache
}

// NewService returns a Service, and has the batch engine run its checks.
func NewService(config Config) *Service {
	s := &Service{Config: config}
	s.Engine.Register(checkKind, s.owner)
	jobs.Handle(s.Jobs, discardWorkerJob)
	return s
}
