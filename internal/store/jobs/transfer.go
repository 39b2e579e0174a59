package jobs

import (
	"context"
	"slices"
	"strings"

	"github.com/riverqueue/river/riverdriver/riverdatabasesql"

	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// PrepareTransfer makes the queue's tables in a PostgreSQL database. They are not
// SQLite's, so it replaces their transfers by one that offers each unfinished job anew.
func PrepareTransfer(ctx context.Context, target *db.DB, transfers []db.Transfer) ([]db.Transfer, error) {
	transfers = slices.DeleteFunc(transfers, func(t db.Transfer) bool { return strings.HasPrefix(t.Table, "river_") })
	return append(transfers, db.Transfer{
		Table: "river_job",
		Query: `SELECT kind, queue, priority, max_attempts, json(args) AS args FROM river_job WHERE finalized_at IS NULL ORDER BY id`,
	}), migrate(ctx, target, riverdatabasesql.New(target.Writer()))
}
