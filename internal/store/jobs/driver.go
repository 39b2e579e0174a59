package jobs

import (
	"context"
	"database/sql"

	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
)

// driver is River's own with two changes: it is told of new jobs in memory, and it
// leaves other processes their share. River would notify through the database at
// every insert, which is slow on both. Should a notice be missed, it still polls
// every second.
type driver struct {
	riverdriver.Driver[*sql.Tx]
	queue *Client
}

func newDriver(q *Client) riverdriver.Driver[*sql.Tx] {
	if q.DB.PostgreSQL() {
		return driver{riverdatabasesql.New(q.DB.Writer()), q}
	}
	return driver{riversqlite.New(q.DB.Writer()), q}
}

func (driver) SupportsListener() bool     { return true }
func (driver) SupportsListenNotify() bool { return false }

func (d driver) GetListener(*riverdriver.GetListenenerParams) riverdriver.Listener {
	return listener{interactive: d.queue.lanes[pool.Interactive], batch: d.queue.lanes[pool.Batch]}
}

func (d driver) GetExecutor() riverdriver.Executor {
	own := d.Driver.GetExecutor()
	if !d.queue.DB.PostgreSQL() {
		own = sqliteExecutor{own, d.Driver, d.queue.DB}
	}
	return executor{own, d.queue}
}

type executor struct {
	riverdriver.Executor
	queue *Client
}

// JobGetAvailable is River's fetch.
func (e executor) JobGetAvailable(ctx context.Context, params *riverdriver.JobGetAvailableParams) (*riverdriver.JobGetAvailableResult, error) {
	priority, fetched := pool.Priority(params.Queue), &riverdriver.JobGetAvailableResult{}
	room, leaves, err := e.queue.room(ctx, priority, params.MaxToLock)
	if params.MaxToLock = room; room > 0 && err == nil {
		fetched, err = e.Executor.JobGetAvailable(ctx, params)
	}
	if err != nil {
		return nil, err
	}
	lane := e.queue.lanes[priority]
	lane.hold(fetched.Jobs, leaves)
	if leaves {
		e.queue.leftovers.Send(priority)
	} else if room > 0 && len(fetched.Jobs) == room {
		lane.wake()
	}
	return fetched, nil
}

// room returns how many more jobs this process should take, and whether that is
// known to leave some for the others.
func (q *Client) room(ctx context.Context, priority pool.Priority, freeWorkers int) (room int, leaves bool, err error) {
	lane, processes := q.lanes[priority], 1+q.Cluster.TakingPeers()
	load := lane.load()
	switch {
	case processes == 1:
		return freeWorkers, false, nil
	case load < lane.capacity:
		return min(freeWorkers, lane.capacity-load), false, nil
	}
	waiting, running, err := q.unfinished(ctx, priority)
	share := (waiting + running + processes - 1) / processes
	room = max(0, min(freeWorkers, share-load, waiting))
	return room, room < waiting, err
}

// A listener is a riverdriver.Listener for the lanes' notices.
type listener struct{ interactive, batch *lane }

func (l listener) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	select {
	case <-l.interactive.notices:
		return insertNotice(pool.Interactive), nil
	case <-l.batch.notices:
		return insertNotice(pool.Batch), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func insertNotice(priority pool.Priority) *riverdriver.Notification {
	return &riverdriver.Notification{Topic: "river_insert", Payload: `{"queue":"` + string(priority) + `"}`}
}

func (listener) Connect(context.Context) error          { return nil }
func (listener) Close(context.Context) error            { return nil }
func (listener) Ping(context.Context) error             { return nil }
func (listener) Listen(context.Context, string) error   { return nil }
func (listener) Unlisten(context.Context, string) error { return nil }
func (listener) Schema() string                         { return "" }
func (listener) SetAfterConnectExec(string)             {}
