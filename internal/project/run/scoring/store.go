package scoring

import (
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/score"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Record keeps the value that a score's definition has given a run, in place of any earlier
// one. judgeRunID is empty unless a judge gave it. It does nothing if the run has been removed.
func Record(_ *db.Tx, _ auth.Scope, runID string, definition score.Score, value score.Value, judgeRunID string) error {
	return nil
}
