package pipeline

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/run/calls"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Stats sum up a pipeline, for charts. Hours in which nothing happened are absent.
type Stats struct {
	Counts  batch.Counts       `json:"counts"`
	CostUSD *float64           `json:"cost_usd" doc:"Null if a model had no price, or did not report its usage."`
	Tokens  int64              `json:"tokens"`
	Tools   []calls.ToolStats  `json:"tools" doc:"The 200 most called."`
	Calls   []calls.CallVolume `json:"calls"`
	Spend   []HourSpend        `json:"spend"`
	Reviews []HourReviews      `json:"first_reviews" doc:"Each task's first review at each review node."`
}

// An HourSpend is what the runs that began in one hour have used.
type HourSpend struct {
	Hour    time.Time `json:"hour"`
	Runs    int       `json:"runs"`
	CostUSD float64   `json:"cost_usd" doc:"Of the runs whose cost is known."`
	Tokens  int64     `json:"tokens"`
}

// HourReviews counts the first reviews of one hour.
type HourReviews struct {
	Hour    time.Time `json:"hour"`
	Reviews int       `json:"reviews"`
	Passed  int       `json:"passed"`
}

// Stats sums up the batches of all a pipeline's versions.
func (s *Service) Stats(ctx context.Context, scope auth.Scope, ref string) (stats Stats, err error) {
	r := s.DB.Read(ctx)
	key, err := latestVersion(r, scope, ref)
	if err != nil {
		return Stats{}, err
	}
	batches, err := db.All(r, scanBatch, selectBatches+`AND pipeline_id = $1 AND NOT hidden`, key.pipelineID)
	if err != nil {
		return Stats{}, err
	}
	var spent batch.Spend
	for _, b := range batches {
		spent.Add(b.Spent)
		stats.Counts.Add(b.Counts)
	}
	stats.CostUSD = spent.Cost()
	stats.Tokens = spent.Tokens

	stats.Tools, stats.Calls, err = calls.Stats(r, scope, key.pipelineID)
	if err != nil {
		return Stats{}, err
	}
	// Times are stored in milliseconds, so the division rounds them down to the hour.
	stats.Spend, err = db.All(r, scanHourSpend, `
		SELECT created_at / 3600000 * 3600000, COUNT(*), SUM(cost_usd), CAST(SUM(tokens) AS BIGINT)
		FROM generations JOIN batch_runs USING (run_id) WHERE pipeline_id = $1 GROUP BY 1 ORDER BY 1`, key.pipelineID)
	if err != nil {
		return Stats{}, err
	}
	stats.Reviews, err = db.All(r, scanHourReviews, `
		SELECT updated_at / 3600000 * 3600000, COUNT(*), COUNT(*) FILTER (WHERE first_pass)
		FROM assignments WHERE pipeline_id = $1 AND first_pass IS NOT NULL GROUP BY 1 ORDER BY 1`, key.pipelineID)
	return stats, err
}

func scanHourSpend(row db.Row) (h HourSpend, err error) {
	err = row.Scan(db.Time(&h.Hour), &h.Runs, &h.CostUSD, &h.Tokens)
	return h, err
}

func scanHourReviews(row db.Row) (h HourReviews, err error) {
	err = row.Scan(db.Time(&h.Hour), &h.Reviews, &h.Passed)
	return h, err
}
