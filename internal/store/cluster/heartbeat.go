package cluster

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const (
	beatInterval = time.Second
	// maxMissed is how many of our own beats a peer's may stand still for before we take it
	// for dead. Counting beats needs no clocks, and blames nobody for the time that the database is away.
	maxMissed = 7
)

const (
	// upsertBeat also lists a process again that has been taken for dead.
	upsertBeat = `
		INSERT INTO processes (id, beats) VALUES ($1, 1)
		ON CONFLICT (id) DO UPDATE SET beats = processes.beats + 1`
	deleteProcess = `
		WITH places AS (DELETE FROM quota_places WHERE process_id = $1)
		DELETE FROM processes WHERE id = $1`
)

// A peer is another process, as of our last beat.
type peer struct {
	id     string
	beats  int64
	missed int // for how many of our beats its own have stood still
}

// register prepares the connection that sends, and lists this process.
func (c *Cluster) register(ctx context.Context, conn *pgx.Conn) error {
	// Neither a beat nor a notice is worth a sync.
	if _, err := conn.Exec(ctx, `SET synchronous_commit = off`); err != nil {
		return err
	}
	if _, err := conn.Exec(ctx, lockPresence, c.id); err != nil {
		return err
	}
	_, err := c.beat(ctx, conn, nil)
	return err
}

// send sends this process's beats and notices, until the connection fails or ctx is done.
func (c *Cluster) send(ctx context.Context, conn *pgx.Conn) (err error) {
	beats := time.NewTicker(beatInterval)
	defer beats.Stop()
	var peers map[string]peer
	for err == nil {
		select {
		case <-beats.C:
			peers, err = c.beat(ctx, conn, peers)
		case first := <-c.outbox:
			err = c.flush(ctx, conn, first)
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return err
}

// beat shows that this process is alive, and unlists the peers that have been silent for
// too long. It is given the peers that the last beat returned, and returns those that are left.
func (c *Cluster) beat(ctx context.Context, conn *pgx.Conn, before map[string]peer) (map[string]peer, error) {
	if _, err := conn.Exec(ctx, upsertBeat, c.id); err != nil {
		return nil, err
	}
	peers, err := c.readPeers(ctx, conn, before)
	if err != nil {
		return nil, err
	}
	for _, p := range peers {
		if p.missed < maxMissed {
			continue
		}
		c.log.Warn("a process has fallen silent, and its work is being taken over", "process", p.id)
		if _, err := conn.Exec(ctx, deleteProcess, p.id); err != nil {
			return nil, err
		}
		delete(peers, p.id)
	}
	return peers, nil
}

// readPeers returns the other processes by id. One whose beats are as before has missed one more.
func (c *Cluster) readPeers(ctx context.Context, conn *pgx.Conn, before map[string]peer) (map[string]peer, error) {
	rows, _ := conn.Query(ctx, `SELECT id, beats FROM processes WHERE id <> $1`, c.id) // rows has the error too
	peers := map[string]peer{}
	var p peer
	_, err := pgx.ForEachRow(rows, []any{&p.id, &p.beats}, func() error {
		p.missed = 0
		if last := before[p.id]; p.beats == last.beats {
			p.missed = last.missed + 1
		}
		peers[p.id] = p
		return nil
	})
	return peers, err
}

// MustBeIdle fails if a process is using the database. If one is listed, it takes a few
// seconds to see whether its heartbeat goes on, as one that was killed stays listed.
func MustBeIdle(ctx context.Context, database *db.DB) error {
	if !database.PostgreSQL() { // whoever has opened it has the data folder's lock
		return nil
	}
	beats := func() (int64, error) {
		return db.Column[int64](database.Read(ctx).Row(`SELECT coalesce(sum(beats), 0) FROM processes`))
	}
	before, err := beats()
	if err != nil || before == 0 {
		return err
	}
	time.Sleep(3 * beatInterval)
	after, err := beats()
	if err != nil {
		return err
	}
	if after != before {
		return fault.Conflict("a Toolroom process is using the database; stop them all first")
	}
	return nil
}
