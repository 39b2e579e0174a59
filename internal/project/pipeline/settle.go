package pipeline

import (
	"cmp"
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A generation is what a task has seen of one of its runs.
type generation struct {
	runID, taskID, batchID, field string
	seq                           int64
	seen                          Spend
}

func findGeneration(r db.Reader, runID string) (generation, error) {
	g := generation{runID: runID}
	err := r.Row(`SELECT task_id, batch_id, field, seq, cost_usd, tokens FROM generations WHERE run_id = $1`, runID).
		Scan(&g.taskID, &g.batchID, &g.field, &g.seq, &g.seen.USD, &g.seen.Tokens)
	return g, db.OrNotFound(err, "run", runID)
}

// settle gives a task the news of a run that has come to rest, and then feeds its batch.
func (s *Service) settle(ctx context.Context, j engine.Rested) error {
	var g generation
	err := s.DB.Write(ctx, func(tx *db.Tx) (err error) {
		if g, err = findGeneration(tx.Reader, j.RunID); err != nil {
			return err
		}
		rest, err := engine.RestOf(tx.Reader, auth.Scope{OrgID: j.OrgID, ProjectID: j.ProjectID}, j.RunID)
		if err != nil || rest.Status.Active() || rest.Seq <= g.seq {
			return err
		}
		return s.changeTask(tx, j.ProjectID, g.taskID, func(b *batch, t *task) error {
			b.Lineage.Add(j.Effects)
			return g.settle(tx, b, t, rest)
		})
	})
	if fault.Is(err, fault.KindNotFound) {
		return nil // its batch has been deleted
	}
	if err != nil {
		return err
	}
	return s.tend(ctx, tendJob{j.ProjectID, g.batchID})
}

func (g generation) settle(tx *db.Tx, b *batch, t *task, rest engine.Rest) error {
	total, err := g.charge(tx, b, t, rest)
	if err != nil {
		return err
	}
	b.Pace.see(total, rest.Status != run.Waiting)

	if field, ok := t.fieldOf(g.runID); ok {
		t.conclude(field, rest)
		if t.hasValueFrom(g.runID) {
			b.Fields.of(field).Answered.add(total)
		}
		if t.status != Failed && t.setback == "" && len(t.Attempts) == 0 && !t.due() {
			b.Streak = 0 // only now, or a first field that works would hide a second that never does
		}
	}
	state := "settled"
	if rest.Status == run.Waiting {
		state = "waiting"
	}
	_, err = tx.Exec(`UPDATE generations SET state = $2 WHERE run_id = $1`, g.runID, state)
	return err
}

// charge adds to a task and its batch what a run has used since they last saw it, and
// returns all that it has used.
func (g generation) charge(tx *db.Tx, b *batch, t *task, rest engine.Rest) (total Spend, err error) {
	total = Spend{USD: *cmp.Or(rest.CostUSD, &g.seen.USD), Tokens: rest.Usage.Input + rest.Usage.Output, Unmetered: rest.Unmetered}
	total.Unpriced = rest.CostUSD == nil && (total.Tokens > 0 || rest.Unmetered)
	if total.Tokens > 0 || rest.Status == run.Completed {
		total.Runs = 1
	}
	t.Spent.add(g.unseen(total))
	b.Spent.add(g.unseen(total))
	_, err = tx.Exec(`UPDATE generations SET seq = $2, cost_usd = $3, tokens = $4, unpriced = $5 WHERE run_id = $1`,
		g.runID, rest.Seq, total.USD, total.Tokens, total.Unpriced)
	return total, err
}

// unseen returns the part of a run's total that has not been charged.
func (g generation) unseen(total Spend) Spend {
	total.USD, total.Tokens = total.USD-g.seen.USD, total.Tokens-g.seen.Tokens
	if g.seen.Tokens > 0 {
		total.Runs = 0
	}
	return total
}
