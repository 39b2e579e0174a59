// Package cluster owns what the processes of an install know of each other.
//
// Each process joins with [Join], and then holds two connections to PostgreSQL. On one it
// sends a heartbeat (heartbeat.go) and its notices (notice.go), and on the other it hears
// the others' notices. A process whose heartbeat stands still is taken out of the table
// processes, which is how other packages learn that its work is free to take. quota.go
// has the limits that hold for all processes together.
//
// SQLite has one process. There a notice goes nowhere, and a quota is a plain pool.
package cluster

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5"

	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const (
	reconnectDelay = 250 * time.Millisecond
	leaveTimeout   = 2 * time.Second
)

// A Cluster is one process's view of all the install's processes. It is safe for concurrent use.
type Cluster struct {
	id      string
	db      *db.DB
	log     *slog.Logger
	channel string // for notices; empty with SQLite

	outbox chan notice // notices that are yet to be sent
	quotas *quotas

	mu       sync.Mutex
	handlers map[string]func(jsontext.Value) // by topic

	joined     context.Context // done once Leave has been called
	leave      context.CancelFunc
	background sync.WaitGroup
}

// Join makes this process known to the others. The caller calls Leave before it closes the database.
func Join(ctx context.Context, database *db.DB, log *slog.Logger) (*Cluster, error) {
	c := &Cluster{id: db.NewID("proc"), db: database, log: log, handlers: map[string]func(jsontext.Value){}}
	c.joined, c.leave = context.WithCancel(context.Background())
	if !database.PostgreSQL() {
		return c, database.Write(ctx, db.KeyLock("process", c.id), c.replaceLastProcess)
	}
	channel, err := db.Column[string](database.Read(ctx).Row(`SELECT 'toolroom_' || md5(current_schema())`))
	if err != nil {
		return nil, err
	}
	c.channel = channel
	c.outbox = make(chan notice, outboxSize)
	c.quotas = newQuotas(c)
	receiver := connectionLoop{prepare: c.subscribe, run: c.receive}
	sender := connectionLoop{prepare: c.register, run: c.send}
	for _, loop := range []connectionLoop{receiver, sender} {
		conn, err := c.connect(ctx, loop)
		if err != nil {
			c.Leave()
			return nil, err
		}
		c.background.Go(func() { c.keepRunning(conn, loop) })
	}
	return c, nil
}

// replaceLastProcess lists this process alone. It is for SQLite, where whoever was
// listed before has given up the data folder.
func (c *Cluster) replaceLastProcess(tx *db.Tx) error {
	if _, err := tx.Exec(`DELETE FROM processes`); err != nil {
		return err
	}
	_, err := tx.Exec(upsertBeat, c.id)
	return err
}

// ID names this process. It is in the table of processes for as long as the
// others take the process for alive.
func (c *Cluster) ID() string { return c.id }

// Shared reports whether there can be other processes.
func (c *Cluster) Shared() bool { return c.channel != "" }

// Leave hands whatever this process still holds to the others. If it cannot reach
// the database, they find out from its silence.
func (c *Cluster) Leave() {
	c.leave()
	c.background.Wait()
	if !c.Shared() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
	defer cancel()
	if _, err := c.db.Writer().ExecContext(ctx, deleteProcess, c.id); err != nil {
		c.log.Warn("the other processes could not be told that this one has stopped", "error", err)
	}
}

// A connectionLoop has a connection of its own, so that it never waits for other work.
// prepare sets up each new connection, and run uses it until it fails or the context is done.
type connectionLoop struct {
	prepare, run func(context.Context, *pgx.Conn) error
}

// connect returns a connection that is prepared for a loop.
func (c *Cluster) connect(ctx context.Context, loop connectionLoop) (*pgx.Conn, error) {
	conn, err := c.db.Connect(ctx)
	if err != nil {
		return nil, err
	}
	if err := loop.prepare(ctx, conn); err != nil {
		conn.Close(ctx)
		return nil, err
	}
	return conn, nil
}

// keepRunning runs a loop until Leave, on a new connection whenever it fails.
func (c *Cluster) keepRunning(conn *pgx.Conn, loop connectionLoop) {
	for conn != nil {
		err := loop.run(c.joined, conn)
		conn.Close(context.Background())
		if c.joined.Err() != nil {
			return
		}
		c.log.Warn("a connection to the database was lost, and is being made again", "error", err)
		conn = c.reconnect(loop)
	}
}

// reconnect tries until it has a connection for the loop. It returns nil after Leave.
func (c *Cluster) reconnect(loop connectionLoop) *pgx.Conn {
	for {
		select {
		case <-time.After(reconnectDelay):
		case <-c.joined.Done():
			return nil
		}
		if conn, err := c.connect(c.joined, loop); err == nil { // the loss has been logged already
			return conn
		}
	}
}
