// Package jobs owns the durable job queue, which is River on our database.
package jobs

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/store/cluster"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Config is what a Client works with.
type Config struct {
	DB      *db.DB
	Cluster *cluster.Cluster
	Log     *slog.Logger

	// Grace is how long the jobs in progress have to end, once the queue is
	// stopped, before their contexts are cancelled.
	Grace time.Duration
	// Capacity is how many jobs this process can get on with at once. Beyond it,
	// the process takes only its share.
	Capacity int
}

// A Client hands jobs to their workers, at least once each.
type Client struct {
	Config
	client    *river.Client[*sql.Tx]
	workers   *river.Workers
	lanes     map[pool.Priority]*lane
	leftovers cluster.Topic[pool.Priority]

	chores    []func(context.Context) error
	sweeping  sync.WaitGroup
	stopSweep context.CancelFunc
}

// Open prepares the queue.
func Open(ctx context.Context, config Config) (*Client, error) {
	q := &Client{Config: config, workers: river.NewWorkers(), stopSweep: func() {}}
	q.lanes = map[pool.Priority]*lane{pool.Interactive: newLane(config.Capacity), pool.Batch: newLane(0)}
	q.leftovers = cluster.NewTopic(q.Cluster, "jobs", func(priority pool.Priority) { q.lanes[priority].wake() })
	q.chores = []func(context.Context) error{q.takeBack, q.count}
	driver, log := newDriver(q), slog.New(warningsOnly{q.Log.Handler()})
	err := migrate(ctx, q.DB, driver)
	if err != nil {
		return nil, err
	}

	// Each priority has its own workers, so a batch cannot take them all. A job that
	// waits for a slot or a reply costs only a goroutine, so they far outnumber the pools' slots.
	workers := river.QueueConfig{MaxWorkers: river.QueueNumWorkersMax}
	q.client, err = river.NewClient(driver, &river.Config{
		ID:                          q.Cluster.ID(),
		Logger:                      log,
		Workers:                     q.workers,
		Queues:                      map[string]river.QueueConfig{string(pool.Interactive): workers, string(pool.Batch): workers},
		FetchCooldown:               5 * time.Millisecond,
		JobTimeout:                  -1, // a job's steps have their own
		SoftStopTimeout:             max(q.Grace, time.Millisecond),
		CompletedJobRetentionPeriod: time.Minute, // the journal is the record
		ReindexerSchedule:           river.NeverSchedule(),
	})
	return q, err
}

func migrate(ctx context.Context, database *db.DB, driver riverdriver.Driver[*sql.Tx]) error {
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	return database.Migrating(ctx, func() error {
		if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
			return fmt.Errorf("migrate the job queue: %w", err)
		}
		return nil
	})
}

type jobKey struct{}

// Handle makes work the worker of the jobs of type T. It comes before Start. Work
// waits out an outage of the database; if it fails otherwise, it is tried again later.
func Handle[T river.JobArgs](q *Client, work func(context.Context, T) error) {
	river.AddWorker(q.workers, river.WorkFunc(func(ctx context.Context, job *river.Job[T]) error {
		defer q.lanes[pool.Priority(job.Queue)].finish(job.ID)
		ctx = db.Patiently(context.WithValue(ctx, jobKey{}, job.ID))
		return db.Persist(ctx, func() error { return work(ctx, job.Args) })
	}))
}

// Holds reports whether the job that ctx was made for is still this process's. It
// is not once the process has been taken for dead.
func (q *Client) Holds(ctx context.Context) (bool, error) {
	return db.Column[bool](q.DB.Read(ctx).Row(`SELECT EXISTS (SELECT 1 FROM river_job WHERE id = $1)`, ctx.Value(jobKey{})))
}

// Add inserts a job as part of a write. River's own insert, which provides for unique
// and scheduled jobs, takes several times as long.
func (q *Client) Add(tx *db.Tx, priority pool.Priority, job river.JobArgs) error {
	_, err := tx.Exec(`INSERT INTO river_job (kind, queue, args, max_attempts) VALUES ($1, $2, $3, $4)`,
		job.Kind(), priority, db.JSON(job), river.MaxAttemptsDefault)
	if err != nil {
		return err
	}
	tx.AfterCommit(q.lanes[priority].added)
	return nil
}

// Backlog returns about how many jobs of a priority are unfinished, in all processes.
func (q *Client) Backlog(priority pool.Priority) int { return int(q.lanes[priority].backlog.Load()) }

// Unfinished reports whether any job is.
func Unfinished(r db.Reader) (bool, error) {
	return db.Column[bool](r.Row(`SELECT EXISTS (SELECT 1 FROM river_job WHERE finalized_at IS NULL)`))
}

// Start begins to work.
func (q *Client) Start(ctx context.Context) error {
	if err := q.startSweeping(ctx); err != nil {
		return fmt.Errorf("take back interrupted work: %w", err)
	}
	q.Cluster.SetTaking(true)
	return q.client.Start(context.WithoutCancel(ctx))
}

// Stop takes no more jobs and returns when those in progress have returned.
func (q *Client) Stop() error {
	q.Cluster.SetTaking(false)
	q.stopSweep()
	q.sweeping.Wait()
	return q.client.Stop(context.Background())
}

// warningsOnly keeps River's routine reports out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
