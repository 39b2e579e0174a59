package pipeline

import (
	"cmp"
	"context"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// reprice charges a batch for the runs whose models had no price at the time, if it is to
// have a budget in dollars. It stops at the first whose cost still cannot be known.
func (s *Service) reprice(ctx context.Context, scope auth.Scope, id string, patch SettingsPatch) error {
	r := s.DB.Read(ctx)
	b, err := findBatch(r, scope.ProjectID, id)
	if err != nil || !b.Spent.Unpriced || *cmp.Or(patch.BudgetUSD, &b.Settings.BudgetUSD) <= 0 {
		return err
	}
	for page := (db.Page{Limit: tasksPerWrite}); ; {
		ids, err := db.Fetch(r, db.Column[string], db.Select(`SELECT run_id FROM generations WHERE batch_id = $1 AND unpriced`, id).Ascending("run_id", page))
		if err != nil || len(ids) == 0 {
			return err
		}
		pricings := make([]engine.Pricing, len(ids))
		for i, runID := range ids {
			var whole bool
			if pricings[i], whole, err = s.Runs.Price(ctx, scope, runID); err != nil || !whole {
				return err
			}
		}
		err = s.DB.Write(ctx, func(tx *db.Tx) (err error) {
			for i := 0; i < len(pricings) && err == nil; i++ {
				err = s.chargeLate(tx, scope, pricings[i])
			}
			return err
		})
		if err != nil {
			return err
		}
		page.Cursor = ids[len(ids)-1]
	}
}

// chargeLate gives a run, its task and its batch the cost that was unknown when it ran.
func (s *Service) chargeLate(tx *db.Tx, scope auth.Scope, p engine.Pricing) error {
	g, err := findGeneration(tx.Reader, p.RunID)
	if err != nil {
		return err
	}
	rest, err := engine.RestOf(tx.Reader, scope, p.RunID)
	if err == nil {
		err = s.Runs.Charge(tx, scope, p)
	}
	if err != nil {
		return err
	}
	unseen := rest.Seq > g.seq
	if rest, err = engine.RestOf(tx.Reader, scope, p.RunID); err != nil {
		return err
	}
	if unseen {
		rest.Seq = g.seq // the task has news of the run to come, which must not pass for seen
	}
	return s.changeTask(tx, scope.ProjectID, g.taskID, func(b *batch, t *task) error {
		total, err := g.charge(tx, b, t, rest)
		if err != nil {
			return err
		}
		b.Pace.see(total, false)
		if _, awaited := t.fieldOf(g.runID); !awaited && rest.Status == run.Completed {
			b.Fields.of(g.field).Answered.USD += total.USD - g.seen.USD
		}
		err = tx.Row(`
			SELECT EXISTS (SELECT 1 FROM generations WHERE batch_id = $1 AND unpriced), EXISTS (SELECT 1 FROM generations WHERE task_id = $2 AND unpriced)`,
			b.id, t.id).Scan(&b.Spent.Unpriced, &t.Spent.Unpriced)
		for _, field := range b.Fields {
			field.Answered.Unpriced = field.Answered.Unpriced && b.Spent.Unpriced
		}
		return err
	})
}
