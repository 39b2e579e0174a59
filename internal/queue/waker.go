package queue

import (
	"context"
	"database/sql"

	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riversqlite"

	"github.com/toolroom-dev/toolroom/internal/pool"
)

// driver is River's SQLite driver, told of new jobs in memory. The stock one
// writes each notice to a table and polls it, which puts tens of milliseconds
// before every job. Should a notice be missed, River still polls every second.
type driver struct {
	*riversqlite.Driver
	waker *waker
}

func newDriver(writer *sql.DB, w *waker) riverdriver.Driver[*sql.Tx] {
	return driver{Driver: riversqlite.New(writer), waker: w}
}

func (driver) SupportsListenNotify() bool { return false }

func (d driver) GetListener(*riverdriver.GetListenenerParams) riverdriver.Listener { return d.waker }

// A waker is a riverdriver.Listener that holds at most one notice per queue.
type waker struct {
	interactive, batch chan struct{}
}

func newWaker() *waker {
	return &waker{interactive: make(chan struct{}, 1), batch: make(chan struct{}, 1)}
}

func (w *waker) wake(priority pool.Priority) {
	notices := w.interactive
	if priority == pool.Batch {
		notices = w.batch
	}
	select {
	case notices <- struct{}{}:
	default:
	}
}

func (w *waker) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	select {
	case <-w.interactive:
		return insertNotice(pool.Interactive), nil
	case <-w.batch:
		return insertNotice(pool.Batch), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func insertNotice(priority pool.Priority) *riverdriver.Notification {
	return &riverdriver.Notification{Topic: "river_insert", Payload: `{"queue":"` + string(priority) + `"}`}
}

func (*waker) Connect(context.Context) error          { return nil }
func (*waker) Close(context.Context) error            { return nil }
func (*waker) Ping(context.Context) error             { return nil }
func (*waker) Listen(context.Context, string) error   { return nil }
func (*waker) Unlisten(context.Context, string) error { return nil }
func (*waker) Schema() string                         { return "" }
func (*waker) SetAfterConnectExec(string)             {}
