package pipeline

import (
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// UpgradeStages gives each batch of a release that kept no batch.Stages the figures that its
// estimate is made of.
func (s *Service) UpgradeStages(tx *db.Tx) error {
	defer s.forgetVersions()
	batches, err := db.All(tx.Reader, scanBatch, selectBatches+`AND NOT hidden`)
	if err != nil {
		return err
	}
	byID := map[string]*taskBatch{}
	for _, b := range batches {
		b.Stages = nil
		byID[b.ID] = b
	}
	if err := countAnswers(tx.Reader, byID); err != nil {
		return err
	}
	for _, b := range batches {
		if err := s.countForecasts(tx.Reader, b); err != nil {
			return err
		}
		if err := b.Rewrite(tx); err != nil {
			return err
		}
	}
	return nil
}

// countAnswers gives the batches, which are by id, what each field's completed runs have cost.
func countAnswers(r db.Reader, batches map[string]*taskBatch) error {
	type answers struct {
		batchID, field string
		batch.Spend
	}
	scan := func(row db.Row) (a answers, err error) {
		err = row.Scan(&a.batchID, &a.field, &a.Runs, &a.USD, &a.Tokens, &a.Unpriced)
		return a, err
	}
	all, err := db.All(r, scan, `
		SELECT g.batch_id, g.field, COUNT(*), SUM(r.cost_usd), CAST(SUM(r.tokens) AS BIGINT), COUNT(*) FILTER (WHERE r.unpriced) > 0
		FROM generations g JOIN batch_runs r ON r.run_id = g.run_id JOIN runs ON runs.id = g.run_id
		WHERE r.state = 'settled' AND runs.status = 'completed' GROUP BY g.batch_id, g.field`)
	for _, a := range all {
		if b := batches[a.batchID]; b != nil {
			*b.Stages.Of(a.field) = batch.Stage{Answered: a.Spend, Reached: a.Runs, Bypassed: max(0, b.Counts.Finished-a.Runs)}
		}
	}
	return err
}

// countForecasts gives a batch the runs that its open tasks have ahead of them.
func (s *Service) countForecasts(r db.Reader, b *taskBatch) error {
	if b.Counts.Open() == 0 {
		return nil
	}
	unfinished := func() *db.Query {
		return db.Select(selectTasks+`WHERE batch_id = $1 AND status IN ('pending', 'in_progress')`, b.ID)
	}
	for t, err := range s.walkTasks(r, unfinished) {
		if err != nil {
			return err
		}
		b.Stages.Expect(t.storedForecast, 1)
	}
	return nil
}
