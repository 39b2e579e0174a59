package eval

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A plan is the suite and the prompts as they were when a check began, so that no later
// save changes what it tests. Its JSON form is stored.
type plan struct {
	Suite     Suite           `json:"suite"` // without its cases
	SetID     string          `json:"set_id"`
	Cases     int             `json:"cases"`
	Written   int             `json:"written"` // as in caseSet
	Variants  []pinnedVariant `json:"variants"`
	Repeat    int             `json:"repeat"`
	Tools     run.ToolMode    `json:"tools"`
	StartedBy string          `json:"started_by"`
	Person    auth.Principal  `json:"person,omitzero"` // for whom its runs act
}

func findPlan(r db.Reader, scope auth.Scope, checkID string) (p plan, err error) {
	err = r.Row(`SELECT plan FROM suite_check_plans WHERE check_id = $1 AND project_id = $2`, checkID, scope.ProjectID).Scan(db.JSON(&p))
	return p, db.OrNotFound(err, "check", checkID)
}

// A plannedCase is one of a plan's cases, with what follows for it from the plan.
type plannedCase struct {
	Case
	mocks []locatedMock // its own, and then the suite's; none if no call is left to them
}

func (p *plan) plannedCase(position int, c Case) plannedCase {
	planned := plannedCase{Case: c}
	switch {
	case p.Suite.Until == UntilFirstCalls:
		planned.FollowUps, planned.User = nil, nil
	case p.Tools == run.Recorded:
		planned.mocks = p.Suite.mocksOf(position, c, p.Written)
	}
	return planned
}

// sendsCalls reports whether a try of the case may reach a backend, so that a second run could repeat a write.
func (p *plan) sendsCalls(c plannedCase) bool {
	return p.Tools == run.Live || slices.ContainsFunc(c.mocks, func(m locatedMock) bool { return m.Live })
}

// prompts returns the service that prepares a plan's runs. With recorded tools, that
// is one which asks nothing of any endpoint.
func (s *Service) prompts(p *plan) *prompt.Service {
	if p.Tools == run.Live {
		return s.Prompts
	}
	return s.Prompts.Offline()
}

// starterOf returns the scope of whoever started a check, in whose name all its runs are.
func (p *plan) starterOf(b *batch.Batch) auth.Scope {
	scope := b.Scope
	scope.CallerID = p.StartedBy
	scope.Person = p.Person
	return scope
}

// runParams returns what every run of a check has.
func runParams(b *batch.Batch) engine.Params {
	return engine.Params{Priority: pool.Batch, Metadata: fmt.Appendf(nil, `{"suite_check":%q}`, b.ID), Purpose: run.Purpose{BatchID: b.ID}}
}

// paramsOf returns what a variant's run of a case begins with. The opening, if there is one,
// follows the case's messages. Its faults are of the case, or of the field prompt.
func (s *Service) paramsOf(ctx context.Context, b *batch.Batch, p *plan, variant int, c plannedCase, opening ...prompt.Message) (engine.Params, error) {
	params := runParams(b)
	pinned, err := p.Variants[variant].Prompt.WithTools(c.Tools)
	if err != nil {
		return params, err
	}
	params.Prompt, err = s.prompts(p).PreparePinned(ctx, p.starterOf(b), pinned, c.Variables, slices.Concat(c.Messages, opening)...)
	if err != nil {
		return params, err
	}
	params.Prompt.Instruct(c.Instruction)
	params.Prompt.WarnOnlyOf(nil) // the check warns of a variable that neither its prompts nor its cases read
	params.Prompt.Plan.StopAtCalls = p.Suite.Until == UntilFirstCalls
	params.Variables = c.Variables
	params.Files = c.filesWith(0)
	params.Restored = b.HoldsWrites()
	if p.Tools == run.Recorded {
		params.Recording = c.recording(c.mocks)
	}
	return params, s.Runs.ValidateFiles(params.Prompt.Plan, c.allFiles())
}

// prepareRun prepares a run that paramsOf describes. Its faults are of the field model or prompt.
func (s *Service) prepareRun(ctx context.Context, b *batch.Batch, p *plan, params engine.Params) (engine.Prepared, error) {
	prepared, err := s.Runs.Prepare(ctx, p.starterOf(b), params)
	if err != nil && topField(err) != "model" {
		return prepared, fault.Under("prompt", err)
	}
	return prepared, err
}

// planLifetime is how long a parsedPlan is kept after it was last used.
const planLifetime = 30 * time.Second

// A parsedPlan spares each step of each try the parsing of its check's plan.
type parsedPlan struct {
	mu   sync.Mutex
	text string
	plan *plan // which many goroutines share
}

// of returns the plan that is stored as a text.
func (p *parsedPlan) of(text string) (*plan, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if text != p.text {
		fresh := &plan{}
		if err := json.Unmarshal([]byte(text), fresh, jsontext.AllowDuplicateNames(true)); err != nil {
			return nil, err
		}
		p.text, p.plan = text, fresh
	}
	return p.plan, nil
}

// loadCase returns a check's plan and its case at a position. It reads both anew each time: when a
// value is marked as secret it is taken out of them, and later runs must not store it again.
func (s *Service) loadCase(ctx context.Context, checkID string, position int) (*plan, plannedCase, error) {
	var text string
	var c Case
	err := s.DB.Read(ctx).Row(`
		SELECT plan, document FROM suite_checks
		JOIN suite_check_plans ON check_id = id JOIN suite_cases ON suite_cases.set_id = suite_checks.set_id
		WHERE id = $1 AND position = $2`, checkID, position).Scan(&text, db.JSON(&c))
	if err != nil {
		return nil, plannedCase{}, db.OrNotFound(err, "check", checkID)
	}
	p, err := s.plans.of(checkID, planLifetime).of(text)
	if err != nil {
		return nil, plannedCase{}, err
	}
	return p, p.plannedCase(position, c), nil
}
