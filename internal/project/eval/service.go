// Package eval owns suites, which are tests of a prompt, and the checks that run them.
//
// A suite (suite.go) is a list of cases (case.go), written out or made from rows (rows.go)
// or from runs (record.go). Each has what a run is given, a recording and mocks that answer
// its calls (mock.go), and what is expected of it (expect.go). The cases are validated
// (gather.go) and stored apart from their suite (caseset.go).
//
// A check is one running of a suite by some variants, whose prompts are pinned in its plan
// (start.go, variant.go, plan.go). It is a batch whose items are tries (try.go), so the batch
// engine gives it its pace, budget and pauses (owner.go). A driver takes each try from its
// start to its verdict (driver.go), with the help of side runs (siderun.go, simulate.go) and
// a matcher (match.go, calls.go).
//
// The verdicts are read by case (ended.go), listed (result.go) and summed up by variant (tally.go,
// settle.go), also in words (conclusion.go). A suite can be updated from them (accept.go).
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

	MaxSuiteBytes int // so that a recorded suite can be imported again
}

// A Service keeps the suites of projects, and checks them.
type Service struct {
	Config
	plans   checkCache[parsedPlan]
	tallies checkCache[latestTally]
}

// NewService returns a Service, and has the batch engine run its checks.
func NewService(config Config) *Service {
	s := &Service{Config: config}
	s.Engine.Register(checkKind, s.owner)
	jobs.Handle(s.Jobs, discardWorkerJob)
	return s
}
