// Package queue owns the durable job queue, which is River on our database.
package queue

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/pool"
)

// workersPerPriority bounds the jobs in progress. A job that waits for a slot
// or a reply costs only a goroutine, so it is far above the pools' sizes.
const workersPerPriority = 2048

// A Queue hands jobs to their workers, at least once each.
type Queue struct {
	db      *db.DB
	client  *river.Client[*sql.Tx]
	workers *river.Workers
	waker   *waker
}

// Open prepares the queue. Once stopped, it gives the jobs in progress the
// grace period to end before it cancels their contexts.
func Open(ctx context.Context, database *db.DB, log *slog.Logger, grace time.Duration) (*Queue, error) {
	q := &Queue{db: database, workers: river.NewWorkers(), waker: newWaker()}
	driver := newDriver(database.Writer(), q.waker)
	log = slog.New(warningsOnly{log.Handler()})

	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: log})
	if err != nil {
		return nil, err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return nil, fmt.Errorf("migrate the job queue: %w", err)
	}

	q.client, err = river.NewClient(driver, &river.Config{
		Logger:  log,
		Workers: q.workers,
		// Each priority has its own workers, so a batch cannot take them all.
		Queues: map[string]river.QueueConfig{
			string(pool.Interactive): {MaxWorkers: workersPerPriority},
			string(pool.Batch):       {MaxWorkers: workersPerPriority},
		},
		FetchCooldown:               2 * time.Millisecond,
		JobTimeout:                  -1, // a job's steps have their own
		SoftStopTimeout:             max(grace, time.Millisecond),
		CompletedJobRetentionPeriod: time.Minute, // the journal is the record
	})
	return q, err
}

// Handle makes work the worker of the jobs of type T. It comes before Start.
// A job whose work fails is tried again later.
func Handle[T river.JobArgs](q *Queue, work func(context.Context, T) error) {
	river.AddWorker(q.workers, river.WorkFunc(func(ctx context.Context, job *river.Job[T]) error {
		return work(ctx, job.Args)
	}))
}

// Add inserts a job as part of a write.
func (q *Queue) Add(tx *db.Tx, priority pool.Priority, job river.JobArgs) error {
	if _, err := q.client.InsertTx(context.Background(), tx.SQL(), job, &river.InsertOpts{Queue: string(priority)}); err != nil {
		return err
	}
	tx.AfterCommit(func() { q.waker.wake(priority) })
	return nil
}

// Start takes back the jobs that were in progress when the last process died,
// which is safe because only one process can hold the database, and begins to work.
func (q *Queue) Start(ctx context.Context) error {
	err := q.db.Write(ctx, func(tx *db.Tx) error {
		_, err := tx.Exec(`UPDATE river_job SET state = 'available' WHERE state = 'running'`)
		return err
	})
	if err != nil {
		return fmt.Errorf("take back interrupted jobs: %w", err)
	}
	return q.client.Start(context.WithoutCancel(ctx))
}

// Stop takes no more jobs and returns when those in progress have returned.
func (q *Queue) Stop() error { return q.client.Stop(context.Background()) }

// warningsOnly keeps River's routine reports out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
