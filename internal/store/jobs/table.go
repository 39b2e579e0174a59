package jobs

// This is the only file that names River's table. Each function says why River's API
// cannot do its job. The tests in table_test.go run each against rows that River wrote,
// and so fail if an upgrade of River changes what they rely on.

import (
	"context"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const (
	// inProgress matches the jobs that a process has: assigned to it, or fetched by it.
	inProgress = `state IN ('pending', 'running')`

	// process is the id of the process that has such a job, on PostgreSQL.
	process = `CASE state WHEN 'pending' THEN tags[1] ELSE attempted_by[cardinality(attempted_by)] END`

	// makeAvailable stands in for JobRetry, which refuses a running job and takes a
	// round trip for each of the others. It does not count an attempt that was cut off,
	// as River discards a job that fails on its last attempt, however the others ended.
	makeAvailable = `
		UPDATE river_job
		SET state = 'available', attempt = CASE state WHEN 'running' THEN attempt - 1 ELSE attempt END`
)

// releaseAll makes every job in progress available.
func releaseAll(ctx context.Context, database *db.DB) error {
	return exec(ctx, database, makeAvailable+` WHERE `+inProgress)
}

// release makes some jobs available, if the process still has them.
func release(ctx context.Context, database *db.DB, processID string, ids []int64) error {
	if database.PostgreSQL() {
		return exec(ctx, database, makeAvailable+` WHERE id = ANY($1) AND `+inProgress+` AND `+process+` = $2`, ids, processID)
	}
	return exec(ctx, database, makeAvailable+` WHERE id IN (SELECT value FROM json_each($1)) AND `+inProgress, db.JSON(ids))
}

// releaseFromDeadProcesses is for PostgreSQL. It also gives each job a new id, which
// River cannot. A process that was only frozen then cannot end the job on waking.
func releaseFromDeadProcesses(ctx context.Context, database *db.DB) error {
	return exec(ctx, database, makeAvailable+`, id = DEFAULT
		WHERE id IN (
			SELECT id FROM river_job
			WHERE `+inProgress+` AND `+process+` NOT IN (SELECT id FROM processes)
			FOR UPDATE SKIP LOCKED)`)
}

func exec(ctx context.Context, database *db.DB, statement string, args ...any) error {
	_, err := database.Writer().ExecContext(ctx, statement, args...)
	return db.Diagnose(err)
}

// jobsOf returns the ids of a process's jobs in progress. JobList would decode up to
// 20,000 whole rows at every sweep, on SQLite's only write connection.
func jobsOf(ctx context.Context, database *db.DB, processID string) ([]int64, error) {
	query := db.Select(`SELECT id FROM river_job WHERE `+inProgress).If(database.PostgreSQL(), process+` = ?`, processID)
	return db.Fetch(database.Read(ctx), db.Column[int64], query)
}

// Counts are the numbers of unfinished jobs of one priority, in all processes.
type Counts struct {
	Waiting  int // for a process to take them
	Running  int
	Retrying int // their work has failed, which is a fault of ours
}

// Count counts a priority's jobs now. River's API can list jobs but not count them.
func (c *Client) Count(ctx context.Context, priority pool.Priority) (Counts, error) {
	var counts Counts
	err := c.DB.Read(ctx).Row(`
		SELECT (SELECT count(*) FROM river_job WHERE queue = $1 AND state = 'available'),
			(SELECT count(*) FROM river_job WHERE queue = $1 AND `+inProgress+`),
			(SELECT count(*) FROM river_job WHERE queue = $1 AND state = 'retryable')`,
		priority).Scan(&counts.Waiting, &counts.Running, &counts.Retrying)
	return counts, err
}

// PrepareTransfer makes River's tables in the PostgreSQL database that an install is
// moving to. Their columns are not those on SQLite, so it replaces their transfers with
// one that makes each unfinished job available. The jobs must be copied in the same
// transaction as their runs, in which River's API has no part.
func PrepareTransfer(ctx context.Context, target *db.DB, transfers []db.Transfer) ([]db.Transfer, error) {
	if err := Migrate(ctx, target); err != nil {
		return nil, err
	}
	transfers = slices.DeleteFunc(transfers, func(t db.Transfer) bool { return strings.HasPrefix(t.Table, "river_") })
	return append(transfers, db.Transfer{
		Table: "river_job",
		Query: `SELECT kind, queue, priority, max_attempts, json(args) AS args FROM river_job WHERE finalized_at IS NULL ORDER BY id`,
	}), nil
}
