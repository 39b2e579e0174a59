package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const (
	defaultConcurrency = 16
	keptChecks         = 20 // of each suite
)

// A Source is a suite to check: a document, or a saved one's name.
type Source = document.OrName[Suite]

// A Request starts a check.
type Request struct {
	Suite       Source        `json:"suite"                doc:"A suite, or a saved one as name, name@3 or name@label."`
	Prompt      prompt.Source `json:"prompt,omitzero"      doc:"In place of the suite's."`
	Model       string        `json:"model,omitzero"       doc:"In place of the suite's and the prompt's."`
	Repeat      int           `json:"repeat,omitzero"      doc:"In place of the suite's."`
	Tools       run.ToolMode  `json:"tools,omitzero"       enum:"recorded,live" doc:"Recorded by default. Live calls are really sent, writes too."`
	Concurrency int           `json:"concurrency,omitzero" doc:"Runs at once; 16 by default."`
}

// A plan is all that a check's worker needs. Its JSON form is stored.
type plan struct {
	Suite       Suite         `json:"suite"`
	Prompt      prompt.Pinned `json:"prompt"`
	Repeat      int           `json:"repeat"`
	Tools       run.ToolMode  `json:"tools"`
	Concurrency int           `json:"concurrency"`
	StartedBy   string        `json:"started_by"`
}

// Start queues a check and returns its id. Any fault of a case is found before a model is called.
func (s *Service) Start(ctx context.Context, scope auth.Scope, req Request) (string, error) {
	saved, err := s.suiteOf(ctx, scope, req.Suite)
	if err != nil {
		return "", err
	}
	p, err := s.plan(ctx, scope, saved.Document, req)
	if err != nil {
		return "", err
	}
	warnings, err := s.warnings(ctx, scope, saved, p, req)
	if err != nil {
		return "", err
	}
	c := Check{
		ID: db.NewID("check"), Suite: p.Suite.Name, SuiteVersion: saved.Version,
		Prompt: p.Prompt.Document.Name, PromptVersion: p.Prompt.Version, Model: p.Prompt.Document.Model, Tools: p.Tools,
		Cases: len(p.Suite.Cases), Repeat: p.Repeat, PassRate: p.Suite.passRate(), StartedBy: scope.CallerID, CreatedAt: db.Now(),
		Warnings: warnings,
	}
	return c.ID, s.DB.Write(ctx, func(tx *db.Tx) error { return s.create(tx, scope, c, p) })
}

// warnings says what a check passes over. A saved suite's own prompt is out of sight, and
// could be taken for the saved one of that name.
func (s *Service) warnings(ctx context.Context, scope auth.Scope, saved Saved, p plan, req Request) ([]string, error) {
	warnings := p.Prompt.Document.Warnings(p.Suite.promptVariables())
	own := saved.Document.Prompt.Document
	if saved.Version == 0 || own == nil || req.Prompt != (prompt.Source{}) {
		return warnings, nil
	}
	hasNamesake, err := s.Prompts.Exists(ctx, scope, own.Name, db.Now())
	if hasNamesake {
		warnings = append(warnings, fmt.Sprintf(
			"the suite runs its own copy of %s, so this check says nothing of the saved prompt; to test that, set the suite's prompt to %[1]q", own.Name))
	}
	return warnings, err
}

func (s *Service) suiteOf(ctx context.Context, scope auth.Scope, source Source) (Saved, error) {
	switch {
	case source.Document != nil:
		return Saved{Document: *source.Document}, nil
	case source.Reference == "":
		return Saved{}, fault.Invalid("suite", "is required: a suite, or a saved one's name")
	}
	saved, err := s.Get(ctx, scope, source.Reference)
	return saved, fault.Under("suite", err)
}

func (s *Service) plan(ctx context.Context, scope auth.Scope, suite Suite, req Request) (p plan, err error) {
	p = plan{Suite: suite, Repeat: cmp.Or(req.Repeat, suite.repeat()), Tools: cmp.Or(req.Tools, run.Recorded), StartedBy: scope.CallerID}
	p.Concurrency = cmp.Or(req.Concurrency, defaultConcurrency)
	if _, err := suite.compile(s.Schemas); err != nil {
		return p, fault.Under("suite", err)
	}
	err = cmp.Or(fault.Between("repeat", p.Repeat, 1, min(maxRepeat, maxTries/len(suite.Cases))), fault.Between("concurrency", p.Concurrency, 1, 256))
	if err == nil && p.Tools != run.Recorded && p.Tools != run.Live {
		err = fault.Invalid("tools", "must be recorded or live")
	}
	if err != nil {
		return p, err
	}
	if p.Prompt, err = pin(ctx, s.prompts(p), scope, cmp.Or(req.Prompt, suite.Prompt), cmp.Or(req.Model, suite.Model)); err != nil {
		return p, req.blame(suite, err)
	}
	if suite.Prompt.Document != nil { // even if another stands in for it, as it is stored
		if p.Suite, _, err = s.admit(ctx, scope, suite); err != nil {
			return p, fault.Under("suite", err)
		}
	}
	for i, c := range suite.Cases {
		if _, err := s.draft(ctx, scope, p, "", c); err != nil {
			return p, req.blame(suite, atCase(i, err))
		}
	}
	return p, nil
}

// atCase lays a fault on a case, unless it is of the prompt or the model.
func atCase(i int, err error) error {
	if top := topField(err); top == "prompt" || top == "model" {
		return err
	}
	return fault.At("cases", i, err)
}

// blame lays a fault on whichever of the request, its suite and the prompt gave the field.
func (r Request) blame(suite Suite, err error) error {
	if topField(err) == "model" && r.Model+suite.Model == "" {
		err = fault.Under("prompt", err)
	}
	if top := topField(err); top == "model" && r.Model != "" || top == "prompt" && r.Prompt != (prompt.Source{}) {
		return err
	}
	return fault.Under("suite", err)
}

func topField(err error) (top string) {
	if problem, ok := errors.AsType[*fault.Error](err); ok {
		top, _, _ = strings.Cut(problem.Field, ".")
	}
	return top
}

func (s *Service) prompts(p plan) *prompt.Service {
	if p.Tools == run.Live {
		return s.Prompts
	}
	return s.Prompts.Offline()
}

// draft prepares one try of a case.
func (s *Service) draft(ctx context.Context, scope auth.Scope, p plan, checkID string, c Case) (engine.Prepared, error) {
	prepared, err := s.prompts(p).PreparePinned(ctx, scope, p.Prompt, c.Variables, c.Messages...)
	if err != nil {
		return engine.Prepared{}, err
	}
	prepared.Instruct(c.Instruction)
	var recording *loop.Recording
	if p.Tools != run.Live {
		recording = new(c.recording())
	}
	draft, err := s.Runs.Prepare(ctx, scope, engine.Params{
		Prompt:    prepared,
		Variables: c.Variables,
		Recording: recording,
		Priority:  pool.Batch,
		Metadata:  fmt.Appendf(nil, `{"suite_check":%q}`, checkID),
	})
	if err != nil && topField(err) != "model" {
		err = fault.Under("prompt", err)
	}
	return draft, err
}

func (s *Service) create(tx *db.Tx, scope auth.Scope, c Check, p plan) error {
	_, err := tx.Exec(`
		DELETE FROM suite_checks WHERE project_id = $1 AND suite_name = $2 AND status <> 'running' AND id NOT IN (
			SELECT id FROM suite_checks WHERE project_id = $1 AND suite_name = $2 ORDER BY id DESC LIMIT $3)`, scope.ProjectID, c.Suite, keptChecks-1)
	if err != nil {
		return err
	}
	_, err = tx.Exec(`
		INSERT INTO suite_checks (id, org_id, project_id, suite_name, prompt_name, prompt_version, prompt_id, tools, status, summary)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 'running', $9)`,
		c.ID, scope.OrgID, scope.ProjectID, c.Suite, c.Prompt, c.PromptVersion, p.Prompt.ID, c.Tools, db.JSON(&c))
	if err != nil {
		return err
	}
	_, err = tx.Exec(`INSERT INTO suite_check_plans (check_id, org_id, project_id, plan) VALUES ($1, $2, $3, $4)`, c.ID, scope.OrgID, scope.ProjectID, db.JSON(&p))
	if err != nil {
		return err
	}
	if err := scope.Audit(tx, audit.New(audit.Create, audit.Check, c.ID, c.Suite)); err != nil {
		return err
	}
	return s.Jobs.Add(tx, pool.Batch, job{OrgID: scope.OrgID, ProjectID: scope.ProjectID, CheckID: c.ID})
}

func findPlan(r db.Reader, scope auth.Scope, checkID string) (p plan, err error) {
	err = r.Row(`SELECT plan FROM suite_check_plans WHERE check_id = $1 AND project_id = $2`, checkID, scope.ProjectID).Scan(db.JSON(&p))
	return p, db.OrNotFound(err, "check", checkID)
}
