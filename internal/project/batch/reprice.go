package batch

import (
	"cmp"
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// reprice charges a loaded batch for the runs whose models had no price at the time, if
// the patch leaves it with a budget in dollars. That budget cannot be kept until every
// cost is known, so reprice stops at the first run whose cost still is not.
//
// The last of the charges may end the batch's pause. They are returned, for the caller to
// give to chargeLate in the write that applies the patch. Otherwise runs could start under
// the old settings, even if the patch were then refused.
func (e *Engine) reprice(ctx context.Context, o Owner, patch SettingsPatch) (last []engine.Pricing, err error) {
	b := o.Batch()
	budget := *cmp.Or(patch.BudgetUSD, &b.Settings.BudgetUSD)
	if !b.Spent.Unpriced || budget <= 0 {
		return nil, nil
	}
	for page := (db.Page{Limit: ItemsPerWrite}); ; {
		ids, err := db.Fetch(e.DB.Read(ctx), db.Column[string],
			db.Select(`SELECT run_id FROM batch_runs WHERE batch_id = $1 AND unpriced`, b.ID).Ascending("run_id", page))
		if err != nil || len(ids) == 0 {
			return last, err
		}
		next, known, err := e.price(ctx, b, ids)
		if err != nil || !known {
			return last, err
		}
		if len(last) > 0 {
			if err := e.Write(ctx, b.ID, func(tx *db.Tx) error { return e.chargeLate(tx, o, last) }); err != nil {
				return nil, err
			}
		}
		last = next
		page.Cursor = ids[len(ids)-1]
	}
}

// price works out the costs of runs at today's prices, and reports whether all are known.
func (e *Engine) price(ctx context.Context, b *Batch, runIDs []string) (pricings []engine.Pricing, known bool, err error) {
	for _, id := range runIDs {
		pricing, known, err := e.Runs.Price(ctx, b.Scope, id)
		if fault.Is(err, fault.KindNotFound) {
			return nil, false, nil // retention has removed it
		}
		if err != nil || !known {
			return nil, false, err
		}
		pricings = append(pricings, pricing)
	}
	return pricings, true, nil
}

// chargeLate gives runs, their batch and their items the costs that were unknown when they
// ran. It loads the batch anew, so it comes before any other change of it in the write.
func (e *Engine) chargeLate(tx *db.Tx, o Owner, pricings []engine.Pricing) error {
	for _, pricing := range pricings {
		if err := e.chargeRunLate(tx, o, pricing); err != nil {
			return err
		}
	}
	return nil
}

func (e *Engine) chargeRunLate(tx *db.Tx, o Owner, pricing engine.Pricing) error {
	b := o.Batch()
	t, err := b.loadRun(tx.Reader, pricing.RunID)
	if err != nil {
		return err
	}
	before, err := engine.ResultOf(tx.Reader, b.Scope, t.ID)
	if err != nil {
		return err
	}
	if err := e.Runs.Charge(tx, b.Scope, pricing); err != nil {
		return err
	}
	after, err := engine.ResultOf(tx.Reader, b.Scope, t.ID)
	if err != nil {
		return err
	}
	// The entry with the prices is no news to the owner, but an earlier one may still be.
	if before.Seq <= t.seq {
		t.seq = after.Seq
	}

	report := b.charge(t, after)
	report.Late = true
	othersUnpriced, err := db.Column[bool](tx.Row(
		`SELECT EXISTS (SELECT 1 FROM batch_runs WHERE batch_id = $1 AND unpriced AND run_id <> $2)`, b.ID, t.ID))
	if err != nil {
		return err
	}
	if !othersUnpriced && !report.Total.Unpriced {
		b.Spent.Unpriced = false
		for _, stage := range b.Stages {
			stage.Answered.Unpriced = false
		}
	}
	return b.saveCharge(tx, o, t, report)
}
