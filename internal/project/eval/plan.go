package eval

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A plan is the suite and the prompt as they were when a check began, so that no later
// save changes what it tests. It never changes, and its JSON form is stored.
type plan struct {
	Suite     Suite         `json:"suite"`
	Prompt    prompt.Pinned `json:"prompt"`
	Repeat    int           `json:"repeat"`
	Tools     run.ToolMode  `json:"tools"`
	StartedBy string        `json:"started_by"`
}

func findPlan(r db.Reader, scope auth.Scope, checkID string) (p plan, err error) {
	err = r.Row(`SELECT plan FROM suite_check_plans WHERE check_id = $1 AND project_id = $2`, checkID, scope.ProjectID).Scan(db.JSON(&p))
	return p, db.OrNotFound(err, "check", checkID)
}

func (p *plan) caseAt(position int) Case { return p.Suite.Cases[position-1] }

// nextFollowUp returns the number, from 1, of the follow-up that a run of the case at a position
// is to get next. There is none once all are sent, or if the run has not come to a whole answer.
func (p *plan) nextFollowUp(position int, r run.Run) (n int, ok bool) {
	c := p.caseAt(position)
	sent := userMessages(r.Messages) - userMessages(p.Prompt.Document.Messages) - userMessages(c.Messages)
	if !hasWholeAnswer(r) || sent >= len(c.FollowUps) {
		return 0, false
	}
	return sent + 1, true
}

func userMessages(messages []prompt.Message) (n int) {
	for _, m := range messages {
		if m.Role == llm.RoleUser {
			n++
		}
	}
	return n
}

// prompts returns the service that prepares a plan's runs. With recorded tools, that
// is one which asks nothing of any endpoint.
func (s *Service) prompts(p plan) *prompt.Service {
	if p.Tools == run.Live {
		return s.Prompts
	}
	return s.Prompts.Offline()
}

// prepareRun prepares one run of a case for a check's batch, in the name of whoever started the check.
func (s *Service) prepareRun(ctx context.Context, b *batch.Batch, p plan, c Case) (engine.Prepared, error) {
	scope := b.Scope
	scope.CallerID = p.StartedBy
	filled, err := s.prompts(p).PreparePinned(ctx, scope, p.Prompt, c.Variables, c.Messages...)
	if err != nil {
		return engine.Prepared{}, err
	}
	filled.Instruct(c.Instruction)
	if err := s.Runs.ValidateFiles(filled.Plan, c.allFiles()); err != nil {
		return engine.Prepared{}, err
	}
	params := engine.Params{
		Prompt: filled, Variables: c.Variables, Files: c.filesWith(0), Priority: pool.Batch,
		Metadata: fmt.Appendf(nil, `{"suite_check":%q}`, b.ID), Purpose: run.Purpose{BatchID: b.ID}, Restored: b.HoldsWrites(),
	}
	if p.Tools == run.Recorded {
		params.Recording = new(c.recording())
	}
	prepared, err := s.Runs.Prepare(ctx, scope, params)
	if err != nil && topField(err) != "model" {
		return prepared, fault.Under("prompt", err)
	}
	return prepared, err
}

// A compiledPlan is a plan with a judge for each case. Many goroutines may share one.
type compiledPlan struct {
	plan
	judges []*judge
}

// compiledPlan returns a check's plan, ready for use.
func (s *Service) compiledPlan(ctx context.Context, scope auth.Scope, checkID string) (*compiledPlan, error) {
	return s.plans.get(checkID, func() (*compiledPlan, error) {
		p, err := findPlan(s.DB.Read(ctx), scope, checkID)
		if err != nil {
			return nil, err
		}
		judges, err := p.Suite.compile(s.Schemas)
		return &compiledPlan{p, judges}, err
	})
}

// planLifetime is how long a compiled plan is kept after it was last used.
const planLifetime = 30 * time.Second

// A planCache keeps the plans of the checks at work. Every try needs its plan twice,
// and reading it each time would make a check's work grow with the square of its cases.
// Plans leave by age, as a process need not hear that a check has ended.
type planCache struct {
	mu      sync.Mutex
	entries map[string]*cachedPlan // by the check's id
}

type cachedPlan struct {
	get    func() (*compiledPlan, error)
	expiry *time.Timer
}

// get returns a check's plan. Callers that come together share one call of load, and
// an error is not kept.
func (c *planCache) get(checkID string, load func() (*compiledPlan, error)) (*compiledPlan, error) {
	c.mu.Lock()
	entry := c.entries[checkID]
	if entry == nil {
		entry = &cachedPlan{get: sync.OnceValues(load), expiry: time.AfterFunc(planLifetime, func() { c.forget(checkID) })}
		if c.entries == nil {
			c.entries = map[string]*cachedPlan{}
		}
		c.entries[checkID] = entry
	}
	entry.expiry.Reset(planLifetime)
	c.mu.Unlock()

	p, err := entry.get()
	if err != nil {
		c.forget(checkID)
	}
	return p, err
}

func (c *planCache) forget(checkID string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.entries, checkID)
}
