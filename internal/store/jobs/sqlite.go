package jobs

import (
	"context"
	"database/sql"
	"slices"

	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivertype"

	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A sqliteExecutor moves the two writes that River makes for every job into the
// group commit. Each would otherwise hold the only writer for a sync of its own.
type sqliteExecutor struct {
	riverdriver.Executor
	driver riverdriver.Driver[*sql.Tx]
	db     *db.DB
}

func (e sqliteExecutor) JobGetAvailable(ctx context.Context, params *riverdriver.JobGetAvailableParams) (fetched *riverdriver.JobGetAvailableResult, err error) {
	err = e.db.WriteShared(ctx, func(tx *db.Tx) (err error) {
		fetched, err = e.driver.UnwrapExecutor(tx.SQL()).JobGetAvailable(context.WithoutCancel(ctx), params)
		return err
	})
	return fetched, err
}

// JobSetStateIfRunningMany deletes jobs that have all completed, which River would
// update now and delete later. It returns none, as nobody subscribes to their ends.
func (e sqliteExecutor) JobSetStateIfRunningMany(ctx context.Context, params *riverdriver.JobSetStateIfRunningManyParams) ([]*rivertype.JobRow, error) {
	if slices.ContainsFunc(params.State, func(state rivertype.JobState) bool { return state != rivertype.JobStateCompleted }) {
		return e.Executor.JobSetStateIfRunningMany(ctx, params)
	}
	return nil, e.db.WriteShared(ctx, func(tx *db.Tx) error {
		// The plus keeps SQLite from going through all running jobs by their index.
		_, err := tx.Exec(`DELETE FROM river_job WHERE id IN (SELECT value FROM json_each($1)) AND +state = 'running'`, db.JSON(params.ID))
		return err
	})
}
