// Package cluster owns what the processes of an install know of each other: who
// is alive, their notices, and the quotas that they share.
//
// SQLite has one process. There a notice goes nowhere, and a quota is a plain pool.
package cluster

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5"

	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const (
	reconnectDelay = 250 * time.Millisecond
	leaveTimeout   = 2 * time.Second
)

// A Cluster is one process's view of them all.
type Cluster struct {
	id      string
	db      *db.DB
	log     *slog.Logger
	channel string // for notices; empty with SQLite

	taking      atomic.Bool
	takingPeers atomic.Int32

	outbox   chan notice
	mu       sync.Mutex
	handlers map[string]func(jsontext.Value)
	ledger   *ledger

	life       context.Context
	end        context.CancelFunc
	background sync.WaitGroup
}

// Join makes this process known, until Leave.
func Join(ctx context.Context, database *db.DB, log *slog.Logger) (*Cluster, error) {
	c := &Cluster{id: db.NewID("proc"), db: database, log: log, handlers: map[string]func(jsontext.Value){}}
	c.life, c.end = context.WithCancel(context.Background())
	if !database.PostgreSQL() {
		return c, database.Write(ctx, c.succeed)
	}
	var err error
	if c.channel, err = db.Column[string](database.Read(ctx).Row(`SELECT 'toolroom_' || md5(current_schema())`)); err != nil {
		return nil, err
	}
	c.outbox, c.ledger = make(chan notice, outboxSize), newLedger(c)
	for _, task := range []connectedTask{{c.subscribe, c.listen}, {c.announce, c.speak}} {
		conn, err := c.connect(ctx, task)
		if err != nil {
			c.Leave()
			return nil, err
		}
		c.background.Go(func() { c.keepUp(conn, task) })
	}
	return c, nil
}

// succeed takes the place of the last process, which has given up the data folder.
func (c *Cluster) succeed(tx *db.Tx) error {
	if _, err := tx.Exec(`DELETE FROM processes`); err != nil {
		return err
	}
	_, err := tx.Exec(beat, c.id, true)
	return err
}

// ID names this process. It is in the table of processes for as long as the
// others take the process for alive.
func (c *Cluster) ID() string { return c.id }

// Shared reports whether there can be other processes.
func (c *Cluster) Shared() bool { return c.channel != "" }

// SetTaking says whether this process takes new jobs. The others learn it from its next beat.
func (c *Cluster) SetTaking(taking bool) { c.taking.Store(taking) }

// TakingPeers returns how many other processes take new jobs.
func (c *Cluster) TakingPeers() int { return int(c.takingPeers.Load()) }

// Leave hands whatever this process still holds to the others. If it cannot reach
// the database, they find out from its silence.
func (c *Cluster) Leave() {
	c.end()
	c.background.Wait()
	if !c.Shared() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
	defer cancel()
	if _, err := c.db.Writer().ExecContext(ctx, forget, c.id); err != nil {
		c.log.Warn("the other processes could not be told that this one has stopped", "error", err)
	}
}

// A connectedTask has a connection of its own, so that it never waits for other work.
type connectedTask struct {
	prepare, run func(context.Context, *pgx.Conn) error
}

func (c *Cluster) connect(ctx context.Context, task connectedTask) (*pgx.Conn, error) {
	conn, err := c.db.Connect(ctx)
	if err != nil {
		return nil, err
	}
	if err := task.prepare(ctx, conn); err != nil {
		conn.Close(ctx)
		return nil, err
	}
	return conn, nil
}

// keepUp runs a task until Leave, on a new connection whenever it fails.
func (c *Cluster) keepUp(conn *pgx.Conn, task connectedTask) {
	for c.life.Err() == nil {
		if conn != nil {
			if err := task.run(c.life, conn); c.life.Err() == nil {
				c.log.Warn("a connection to the database was lost, and is being made again", "error", err)
			}
			conn.Close(context.Background())
		}
		select {
		case <-time.After(reconnectDelay):
			conn, _ = c.connect(c.life, task) // the loss has been logged
		case <-c.life.Done():
		}
	}
}
