package eval

import (
	"cmp"
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A workerJob is what an earlier release queued for each check. One may still be stored.
type workerJob struct{}

// Kind implements river.JobArgs.
func (workerJob) Kind() string { return "suite_check" }

// discardWorkerJob has nothing to do, as UpgradeChecks has given the job's check to the batch engine.
func discardWorkerJob(context.Context, workerJob) error { return nil }

// A storedCheck names a check of any project.
type storedCheck struct {
	scope auth.Scope
	id    string
}

func storedChecks(r db.Reader, condition string) ([]storedCheck, error) {
	scan := func(row db.Row) (c storedCheck, err error) {
		err = row.Scan(&c.scope.OrgID, &c.scope.ProjectID, &c.id)
		return c, err
	}
	return db.All(r, scan, `SELECT org_id, project_id, id FROM suite_checks WHERE `+condition)
}

// UpgradeChecks gives each check of an earlier release its batch, and each that has ended its
// results. One that was running goes on with the runs that it had begun. It comes after UpgradeCases.
func (s *Service) UpgradeChecks(tx *db.Tx) error {
	checks, err := storedChecks(tx.Reader, `settled_at = 0`)
	if err != nil {
		return err
	}
	for _, stored := range checks {
		c, err := findSummary(tx.Reader, stored.scope, stored.id)
		if err != nil {
			return err
		}
		b := new(checkKind.Batch(stored.scope, stored.id))
		if err = b.Load(tx.Reader); fault.Is(err, fault.KindNotFound) {
			err = s.addBatch(tx, b, c)
		}
		if err != nil {
			return err
		}
		if err := s.settleOrWake(tx, b, c); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) settleOrWake(tx *db.Tx, b *batch.Batch, c CheckSummary) (err error) {
	if b.Counts.Open() > 0 {
		return s.Engine.Wake(tx, b)
	}
	if c, err = c.settled(tx.Reader, b); err != nil {
		return err
	}
	return c.save(tx, b.UpdatedAt)
}

func (s *Service) addBatch(tx *db.Tx, b *batch.Batch, c CheckSummary) error {
	// Of the settings, a plan had only the concurrency.
	var p plan
	if err := tx.Row(`SELECT plan, plan FROM suite_check_plans WHERE check_id = $1`, b.ID).Scan(db.JSON(&p), db.JSON(&b.Settings)); err != nil {
		return err
	}
	begun, err := db.All(tx.Reader, scanBegunTry, `SELECT `+tryColumns+`, passed IS NOT NULL FROM suite_tries t WHERE check_id = $1`, b.ID)
	if err != nil {
		return err
	}
	if err := insertBatch(tx, b, c); err != nil {
		return err
	}
	for after := 0; after < p.Cases; after += casesPerChunk(1, p.Repeat) {
		if err := p.listTries(tx, b, after); err != nil {
			return err
		}
	}
	for _, t := range begun {
		if err := s.upgradeTry(tx, b, t); err != nil {
			return err
		}
	}
	if c.Status == Cancelled {
		b.Cancelled = true
		if err := s.cancelTries(tx, b); err != nil {
			return err
		}
	}
	b.UpdatedAt = cmp.Or(c.FinishedAt, db.Now())
	return b.Rewrite(tx)
}

// A begunTry is a try as an earlier release stored it, which was only once it had begun.
type begunTry struct {
	try
	judged bool
}

func scanBegunTry(row db.Row) (t begunTry, err error) {
	err = row.Scan(append(t.fields(), &t.judged)...)
	return t, err
}

// upgradeTry gives a try its status, and the batch its run. Of a run that retention has
// removed, only the cost in its verdict is known.
func (s *Service) upgradeTry(tx *db.Tx, b *batch.Batch, t begunTry) error {
	result, err := engine.ResultOf(tx.Reader, b.Scope, t.runID)
	hasRun := err == nil
	if err != nil && !fault.Is(err, fault.KindNotFound) {
		return err
	}

	var spent batch.Spend
	if hasRun {
		if spent, err = s.Engine.Adopt(tx, b, batch.Run{ID: t.runID, Item: t.item()}, t.judged); err != nil {
			return err
		}
	} else if t.judged && t.runID != "" {
		spent = spendOf(t.verdict.CostUSD)
		b.Spent.Add(spent)
	}

	ended := run.Run{Summary: run.Summary{Status: result.Status}}
	if t.runID == "" {
		ended.Status = run.Failed
	}
	status := batch.ItemPending
	switch {
	case t.judged && statusOf(ended, t.verdict.Divergences) == TryError:
		status = batch.ItemFailed
	case t.judged:
		status = batch.ItemFinished
		b.Stages.Of(tryStage).Answered.Add(spent)
	case hasRun:
		status = batch.ItemInProgress
	}
	countTries(b, 1, batch.ItemPending, status)
	_, err = tx.Exec(`UPDATE suite_tries AS t SET status = $5 WHERE `+isTry, b.ID, t.position, t.variant, t.number, status)
	return err
}
