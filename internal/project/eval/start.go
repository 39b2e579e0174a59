package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// keptChecks is how many checks of one suite are kept. Older ones go once they have ended.
const keptChecks = 20

// A Source is a suite to check: a document, or a saved one's name.
type Source = document.OrName[Suite]

// A Request starts a check.
type Request struct {
	Suite  Source        `json:"suite"           doc:"A suite, or a saved one as name, name@3 or name@label."`
	Prompt prompt.Source `json:"prompt,omitzero" doc:"In place of the suite's."`
	Model  string        `json:"model,omitzero"  doc:"In place of the suite's and the prompt's."`
	Repeat int           `json:"repeat,omitzero" doc:"In place of the suite's."`
	Tools  run.ToolMode  `json:"tools,omitzero"  enum:"recorded,live" doc:"Recorded by default. Live calls are really sent, writes too."`
	LimitsPatch
}

func (r Request) namesPrompt() bool { return r.Prompt != (prompt.Source{}) }

// NewCheckID returns the id for a check that is about to be prepared.
func NewCheckID() string { return db.NewID(checkKind.Name) }

// A Prepared check has been validated, and is not yet stored.
type Prepared struct {
	batch   *batch.Batch
	summary CheckSummary
	plan    plan
}

// Prepare finds any fault of a request or of its cases, before a model is called. It stores
// only the keys that are written into the prompt's tools, as secrets, which is safe to repeat.
func (s *Service) Prepare(ctx context.Context, scope auth.Scope, id string, req Request) (*Prepared, error) {
	saved, err := s.suiteOf(ctx, scope, req.Suite)
	if err != nil {
		return nil, err
	}
	b := new(checkKind.Batch(scope, id))
	if err := req.forBatch().ApplyTo(b); err != nil {
		return nil, err
	}
	p, err := s.makePlan(ctx, scope, saved.Document, req)
	if err != nil {
		return nil, err
	}
	for i, c := range p.Suite.Cases {
		if _, err := s.prepareRun(ctx, b, p, c); err != nil {
			return nil, req.locate(saved.Document, atCase(i, err))
		}
	}
	warnings, err := s.warnings(ctx, scope, saved, p, req)
	if err != nil {
		return nil, err
	}
	c := CheckSummary{
		ID: b.ID, Status: Running, Suite: p.Suite.Name, SuiteVersion: saved.Version,
		Prompt: p.Prompt.Document.Name, PromptVersion: p.Prompt.Version, Model: p.Prompt.Document.Model, Tools: p.Tools,
		Cases: len(p.Suite.Cases), Repeat: p.Repeat, PassRate: p.Suite.passRate(),
		Warnings: warnings, StartedBy: scope.CallerID, CreatedAt: db.Now(),
	}
	return &Prepared{batch: b, summary: c, plan: p}, nil
}

// Start stores and queues a check, in one write.
func (s *Service) Start(ctx context.Context, check *Prepared) error {
	return s.Engine.Write(ctx, check.batch.ID, func(tx *db.Tx) error {
		return s.create(tx, check.batch, check.summary, check.plan)
	})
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

// makePlan validates a suite and a request, and pins the prompt that they name.
func (s *Service) makePlan(ctx context.Context, scope auth.Scope, suite Suite, req Request) (p plan, err error) {
	if _, err := suite.compile(s.Schemas); err != nil {
		return p, fault.Under("suite", err)
	}
	p = plan{Suite: suite, Repeat: cmp.Or(req.Repeat, suite.repeat()), Tools: cmp.Or(req.Tools, run.Recorded), StartedBy: scope.CallerID}
	if err := fault.Between("repeat", p.Repeat, 1, min(maxRepeat, maxTries/len(suite.Cases))); err != nil {
		return p, err
	}
	if p.Tools != run.Recorded && p.Tools != run.Live {
		return p, fault.Invalid("tools", "must be recorded or live")
	}
	if p.Prompt, err = pin(ctx, s.prompts(p), scope, cmp.Or(req.Prompt, suite.Prompt), cmp.Or(req.Model, suite.Model)); err != nil {
		return p, req.locate(suite, err)
	}
	// The suite's own prompt is stored with the plan even if another stands in for it,
	// so its credentials must be taken out all the same.
	if suite.Prompt.Document != nil {
		if p.Suite, _, err = s.admit(ctx, scope, suite); err != nil {
			return p, fault.Under("suite", err)
		}
	}
	return p, nil
}

// warnings says what a check passes over. One is for a saved suite that holds its own
// prompt, which a person could take for the saved prompt of the same name.
func (s *Service) warnings(ctx context.Context, scope auth.Scope, saved Saved, p plan, req Request) ([]string, error) {
	warnings := p.Prompt.Document.Warnings(p.Suite.promptVariables())
	own := saved.Document.Prompt.Document
	if saved.Version == 0 || own == nil || req.namesPrompt() {
		return warnings, nil
	}
	nameIsSaved, err := s.Prompts.Exists(ctx, scope, own.Name, db.Now())
	if nameIsSaved {
		warnings = append(warnings, fmt.Sprintf(
			"the suite runs its own copy of %s, so this check says nothing of the saved prompt; to test that, set the suite's prompt to %[1]q", own.Name))
	}
	return warnings, err
}

// atCase puts a fault under the case at an index, unless it is one of the prompt or the model.
func atCase(i int, err error) error {
	if top := topField(err); top == "prompt" || top == "model" {
		return err
	}
	return fault.At("cases", i, err)
}

// locate puts a fault under whichever of the request, its suite and the prompt gave the faulty field.
func (r Request) locate(suite Suite, err error) error {
	modelIsPrompts := r.Model == "" && suite.Model == ""
	if topField(err) == "model" && modelIsPrompts {
		err = fault.Under("prompt", err)
	}
	switch top := topField(err); {
	case top == "model" && r.Model != "", top == "prompt" && r.namesPrompt():
		return err
	default:
		return fault.Under("suite", err)
	}
}

// topField returns the first part of the path of a fault's field, or nothing for another error.
func topField(err error) (top string) {
	if problem, ok := errors.AsType[*fault.Error](err); ok {
		top, _, _ = strings.Cut(problem.Field, ".")
	}
	return top
}

// create stores a check with its plan, its batch and its tries, and wakes the feeder.
func (s *Service) create(tx *db.Tx, b *batch.Batch, c CheckSummary, p plan) error {
	scope := b.Scope
	if err := deleteOldChecks(tx, scope.ProjectID, c.Suite); err != nil {
		return err
	}
	_, err := tx.Exec(`
		INSERT INTO suite_checks (id, org_id, project_id, suite_name, prompt_name, prompt_version, prompt_id, tools, status, summary)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 'running', $9)`,
		c.ID, scope.OrgID, scope.ProjectID, c.Suite, c.Prompt, c.PromptVersion, p.Prompt.ID, c.Tools, db.JSON(&c))
	if err != nil {
		return err
	}
	_, err = tx.Exec(`INSERT INTO suite_check_plans (check_id, org_id, project_id, plan) VALUES ($1, $2, $3, $4)`,
		c.ID, scope.OrgID, scope.ProjectID, db.JSON(&p))
	if err != nil {
		return err
	}
	if err := insertBatch(tx, b, c); err != nil {
		return err
	}
	if err := b.Save(tx); err != nil {
		return err
	}
	if err := scope.Audit(tx, b.AuditEntry(audit.Create)); err != nil {
		return err
	}
	return s.Engine.Wake(tx, b)
}

// deleteOldChecks makes room among a suite's checks for a new one. It leaves those that are
// running, and those that another write has locked, which may be about to retry them.
func deleteOldChecks(tx *db.Tx, projectID, suite string) error {
	ids, err := tx.Strings(`
		SELECT id FROM suite_checks WHERE project_id = $1 AND suite_name = $2 AND status <> 'running' AND id NOT IN (
			SELECT id FROM suite_checks WHERE project_id = $1 AND suite_name = $2 ORDER BY id DESC LIMIT $3)`, projectID, suite, keptChecks-1)
	if err != nil {
		return err
	}
	for _, id := range ids {
		locked, err := tx.TryLock(db.BatchLock(id))
		if err != nil {
			return err
		}
		if !locked {
			continue
		}
		if _, err := tx.Exec(`DELETE FROM suite_checks WHERE id = $1 AND status <> 'running'`, id); err != nil {
			return err
		}
	}
	return nil
}

// insertBatch adds the rows of a check's batch and of its pending tries. The caller saves b.
func insertBatch(tx *db.Tx, b *batch.Batch, c CheckSummary) error {
	b.Settings.Name = c.Suite
	b.Since = c.CreatedAt
	_, err := tx.Exec(`
		INSERT INTO batches (id, check_id, org_id, project_id, hidden, state, columns, created_at) VALUES ($1, $1, $2, $3, FALSE, '{}', '[]', $4)`,
		b.ID, b.Scope.OrgID, b.Scope.ProjectID, db.Time(&c.CreatedAt))
	if err != nil {
		return err
	}
	return addPendingTries(tx, b, c)
}
