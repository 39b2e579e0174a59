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

// UpgradeChecks gives each check of an earlier release its batch. One that was running
// goes on with the runs that it had begun.
func (s *Service) UpgradeChecks(tx *db.Tx) error {
	type stored struct {
		scope auth.Scope
		id    string
	}
	scan := func(row db.Row) (c stored, err error) {
		err = row.Scan(&c.scope.OrgID, &c.scope.ProjectID, &c.id)
		return c, err
	}
	checks, err := db.All(tx.Reader, scan, `SELECT org_id, project_id, id FROM suite_checks WHERE id NOT IN (SELECT id FROM batches)`)
	if err != nil {
		return err
	}
	for _, c := range checks {
		if err := s.upgradeCheck(tx, new(checkKind.Batch(c.scope, c.id))); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) upgradeCheck(tx *db.Tx, b *batch.Batch) error {
	c, err := findSummary(tx.Reader, b.Scope, b.ID)
	if err != nil {
		return err
	}
	// Of the settings, a plan had only the concurrency.
	if err := tx.Row(`SELECT plan FROM suite_check_plans WHERE check_id = $1`, b.ID).Scan(db.JSON(&b.Settings)); err != nil {
		return err
	}
	begun, err := begunTries(tx.Reader, b.ID)
	if err != nil {
		return err
	}
	if err := insertBatch(tx, b, c); err != nil {
		return err
	}
	for _, t := range begun {
		if err := s.upgradeTry(tx, b, t); err != nil {
			return err
		}
	}

	switch {
	case c.Status == Cancelled:
		b.Cancelled = true
		err = s.cancelTries(tx, b)
	case c.Status == Running && b.Counts.Open() == 0:
		err = finish(tx, b.Scope, b.ID)
	case c.Status == Running:
		err = s.Engine.Wake(tx, b)
	}
	if err != nil {
		return err
	}
	b.UpdatedAt = cmp.Or(c.FinishedAt, db.Now())
	return b.Rewrite(tx)
}

// A begunTry is a try as an earlier release stored it, which was only once it had begun.
type begunTry struct {
	try
	judged  bool
	verdict Try
}

func begunTries(r db.Reader, checkID string) ([]begunTry, error) {
	scan := func(row db.Row) (t begunTry, err error) {
		err = row.Scan(&t.position, &t.number, &t.runID, &t.judged, db.JSON(&t.verdict))
		return t, err
	}
	return db.All(r, scan, `SELECT position, number, run_id, passed IS NOT NULL, verdict FROM suite_check_tries WHERE check_id = $1`, checkID)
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
		spent = batch.Spend{Runs: 1, USD: *cmp.Or(t.verdict.CostUSD, new(0.0)), Unpriced: t.verdict.CostUSD == nil}
		b.Spent.Add(spent)
	}

	status := batch.ItemPending
	if t.judged {
		status = statusAfter(t.verdict, t.runID == "" || result.Status == run.Failed)
	} else if hasRun {
		status = batch.ItemInProgress
	}
	if status == batch.ItemFinished {
		b.Stages.Of(tryStage).Answered.Add(spent)
	}
	countNewTries(b, 1)
	countTries(b, 1, batch.ItemPending, status)
	if status == batch.ItemFinished {
		return nil // which the migration has made its status
	}
	_, err = tx.Exec(`UPDATE suite_check_tries SET status = $5 WHERE `+isTry, b.ID, t.position, t.number, t.runID, status)
	return err
}
