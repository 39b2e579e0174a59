package pipeline

import "github.com/toolroom-dev/toolroom/internal/store/db"

// UpgradeTallies gives each batch of a release that kept none the tallies that its estimate is made of.
func (s *Service) UpgradeTallies(tx *db.Tx) error {
	defer s.forgetVersions() // a later upgrade may rewrite their prompts
	batches, err := db.All(tx.Reader, scanBatch, selectBatches+`WHERE NOT hidden`)
	if err != nil {
		return err
	}
	byID := map[string]*batch{}
	for _, b := range batches {
		b.Fields, byID[b.id] = nil, b
	}
	if err := tallyAnswers(tx.Reader, byID); err != nil {
		return err
	}
	for _, b := range batches {
		if err := s.tallyOutlooks(tx.Reader, b); err != nil {
			return err
		}
		if _, err := tx.Exec(`UPDATE batches SET state = $2 WHERE id = $1`, b.id, db.JSON(&b.batchState)); err != nil {
			return err
		}
	}
	return nil
}

func tallyAnswers(r db.Reader, batches map[string]*batch) error {
	type answers struct {
		batchID, field string
		Spend
	}
	scan := func(row db.Row) (a answers, err error) {
		err = row.Scan(&a.batchID, &a.field, &a.Runs, &a.USD, &a.Tokens, &a.Unpriced)
		return a, err
	}
	all, err := db.All(r, scan, `
		SELECT g.batch_id, g.field, COUNT(*), SUM(g.cost_usd), CAST(SUM(g.tokens) AS BIGINT), COUNT(*) FILTER (WHERE g.unpriced) > 0
		FROM generations g JOIN runs ON runs.id = g.run_id
		WHERE g.state = 'settled' AND runs.status = 'completed' GROUP BY g.batch_id, g.field`)
	for _, a := range all {
		if b := batches[a.batchID]; b != nil {
			*b.Fields.of(a.field) = fieldTally{Answered: a.Spend, Reached: a.Runs, Bypassed: max(0, b.Counts.Finished-a.Runs)}
		}
	}
	return err
}

func (s *Service) tallyOutlooks(r db.Reader, b *batch) error {
	if b.Counts.open() == 0 {
		return nil
	}
	unfinished := func() *db.Query {
		return db.Select(selectTasks+`WHERE batch_id = $1 AND status IN ('pending', 'in_progress')`, b.id)
	}
	for t, err := range s.walk(r, unfinished) {
		if err != nil {
			return err
		}
		b.Fields.expect(t.foreseen, 1)
	}
	return nil
}
