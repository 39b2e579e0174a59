package app

import (
	"context"
	"sync"
	"time"

	"github.com/toolroom-dev/toolroom/internal/project/run/retention"
)

const retentionInterval = 10 * time.Minute

// startRetention removes what is no longer needed, now and then every few minutes: unused vectors
// of tools and, if Options.Retention is set, old runs. stop returns when that has ended.
func (a *App) startRetention(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var removing sync.WaitGroup
	removing.Go(func() {
		for ctx.Err() == nil {
			a.removeUnusedVectors(ctx)
			if a.options.Retention > 0 {
				a.removeOldRuns(ctx)
			}
			select {
			case <-time.After(retentionInterval):
			case <-ctx.Done():
			}
		}
	})
	return func() {
		cancel()
		removing.Wait()
	}
}

func (a *App) removeOldRuns(ctx context.Context) {
	removed, err := retention.RemoveOld(ctx, a.DB, time.Now().Add(-a.options.Retention))
	if removed > 0 {
		a.Log.Info("old runs were removed", "runs", removed)
	}
	if err != nil && ctx.Err() == nil {
		a.Log.Warn("old runs could not be removed", "error", err)
	}
}
