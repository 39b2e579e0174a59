// Package jobs owns the durable job queue, which is River on our database, with
// River's own drivers.
//
// A feature registers a function for its kind of job with [Handle], and inserts jobs
// with [Client.Add] in the write that makes them necessary. Each job is worked at
// least once.
//
// A job reaches its function in one of two ways:
//
//   - A new job is assigned to a process, which starts it as soon as the write has
//     committed (assigned.go). River holds it as "pending" meanwhile, so no one fetches
//     it. River's own fetch would be too late, since it learns of an insert on SQLite by
//     polling every 50 ms, and uneven, since the first process to ask gets every job.
//     loads.go chooses the process.
//   - Any other job is "available", and River's workers fetch it within a second and
//     retry it with backoff. These are the jobs that failed, that a stop or a crash
//     interrupted (sweep.go), or that no process had room for.
//
// table.go has the few statements for which River has no API.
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
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/store/cluster"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// maxWorkers is how many jobs of one priority a process is assigned at most, and how
// many River fetches for it at most. A job that waits for a slot or a reply costs
// only a goroutine, so they far outnumber the pools' slots.
const maxWorkers = river.QueueNumWorkersMax

// priorities are also the names of River's queues. Each has its own workers, so a
// batch cannot take them all.
var priorities = []pool.Priority{pool.Interactive, pool.Batch}

// Config is what a Client works with.
type Config struct {
	DB      *db.DB
	Cluster *cluster.Cluster
	Log     *slog.Logger

	// Grace is how long the jobs in progress have to end, once Stop is called,
	// before their contexts are cancelled.
	Grace time.Duration
	// Capacity is how many interactive jobs this process keeps for itself. Beyond
	// that, it shares them with the other processes, as it does all batch jobs.
	Capacity int
}

// A Client adds jobs and works on them. A process has one. It is safe for concurrent use.
type Client struct {
	Config
	river    *river.Client[*sql.Tx]
	workers  *river.Workers
	handlers map[string]handler // by kind
	chores   []func(context.Context) error

	loads    *loads
	held     *heldJobs
	backlogs map[pool.Priority]*backlog
	handoffs cluster.Topic[handoff]
	reports  cluster.Topic[loadReport]

	// mu orders the start of an assigned job with Stop.
	mu         sync.RWMutex
	workCtx    context.Context // of assigned jobs; nil unless the client is taking them
	cancelWork context.CancelFunc
	working    sync.WaitGroup

	background     sync.WaitGroup
	stopBackground context.CancelFunc
}

// Open migrates River's tables and returns a client. Jobs can be added at once, but
// none is worked until Start.
func Open(ctx context.Context, config Config) (*Client, error) {
	if err := Migrate(ctx, config.DB); err != nil {
		return nil, err
	}
	c := &Client{
		Config:   config,
		workers:  river.NewWorkers(),
		handlers: map[string]handler{},
		loads:    newLoads(config.Cluster.ID(), config.Capacity),
		held:     newHeldJobs(),
		backlogs: map[pool.Priority]*backlog{},
	}
	c.chores = []func(context.Context) error{c.releaseOrphans, c.releaseLost, c.countBacklogs}
	queues := map[string]river.QueueConfig{}
	for _, priority := range priorities {
		queues[string(priority)] = river.QueueConfig{MaxWorkers: maxWorkers}
		c.backlogs[priority] = new(backlog)
	}
	var err error
	c.river, err = river.NewClient(driverFor(config.DB), &river.Config{
		ID:                          config.Cluster.ID(),
		Logger:                      slog.New(warningsOnly{config.Log.Handler()}),
		Workers:                     c.workers,
		Queues:                      queues,
		PollOnly:                    true, // listening takes a connection on PostgreSQL, and 20 queries a second on SQLite
		JobTimeout:                  -1,   // a job's steps have their own
		SoftStopTimeout:             max(config.Grace, time.Millisecond),
		CompletedJobRetentionPeriod: time.Minute, // the journal is the record
		ReindexerSchedule:           river.NeverSchedule(),
	})
	if err != nil {
		return nil, err
	}
	c.handoffs = cluster.NewTopic(c.Cluster, "job-handoffs", c.receiveHandoff)
	c.reports = cluster.NewTopic(c.Cluster, "job-loads", c.loads.record)
	return c, nil
}

func driverFor(database *db.DB) riverdriver.Driver[*sql.Tx] {
	if database.PostgreSQL() {
		return riverdatabasesql.New(database.Writer())
	}
	return riversqlite.New(database.Writer())
}

// Migrate brings River's tables up to date, as Open does.
func Migrate(ctx context.Context, database *db.DB) error {
	migrator, err := rivermigrate.New(driverFor(database), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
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

// Start takes back the jobs that dead processes have left, and begins to work. It is
// called once, after every Handle and Sweep. Only Stop ends the work; ctx does not.
func (c *Client) Start(ctx context.Context) error {
	if err := c.firstSweep(ctx); err != nil {
		return fmt.Errorf("take back interrupted work: %w", err)
	}
	ctx = context.WithoutCancel(ctx)
	if err := c.river.Start(ctx); err != nil {
		return err
	}
	c.mu.Lock()
	c.workCtx, c.cancelWork = context.WithCancel(ctx)
	c.mu.Unlock()
	c.loads.setTaking(true)
	c.reports.Send(c.loads.report())

	ctx, c.stopBackground = context.WithCancel(ctx)
	c.repeat(ctx, sweepInterval, c.sweep)
	c.repeat(ctx, deleteInterval, c.deleteFinished)
	if c.Cluster.Shared() {
		c.repeat(ctx, reportInterval, c.reportLoad)
	}
	return nil
}

// Stop takes no more jobs, and returns when those in progress have returned. The ones
// that it cuts short are left for another process, or for the next Start. It does
// nothing if the client is not started.
func (c *Client) Stop() error {
	c.mu.Lock()
	started := c.workCtx != nil
	c.workCtx = nil
	c.mu.Unlock()
	if !started {
		return nil
	}
	c.loads.setTaking(false)
	c.reports.Send(c.loads.report())

	defer c.cancelWork()
	graceEnds := time.AfterFunc(c.Grace, c.cancelWork)
	defer graceEnds.Stop()
	err := c.river.Stop(context.Background())
	c.working.Wait()

	c.stopBackground()
	c.background.Wait()
	// A finished job that cannot be deleted is worked once more, which is allowed.
	c.logFailure(c.deleteFinished(context.Background()))
	return err
}

// repeat calls task in the background, with a pause before each call, until ctx is done.
func (c *Client) repeat(ctx context.Context, pause time.Duration, task func(context.Context) error) {
	c.background.Go(func() {
		for {
			select {
			case <-time.After(pause):
			case <-ctx.Done():
				return
			}
			err := task(ctx)
			if ctx.Err() == nil { // a task that the stop has cut short has not failed
				c.logFailure(err)
			}
		}
	})
}

// logFailure logs an error of upkeep that will be tried again. An outage of the
// database is left out, since it would fill the log.
func (c *Client) logFailure(err error) {
	if err != nil && !db.Unavailable(err) {
		c.Log.Error("the job queue could not be maintained", "error", err)
	}
}

// warningsOnly keeps River's routine reports out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
