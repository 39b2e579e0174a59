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
	// maxMissed is how many of our own beats a peer's may stand still for. Counting
	// beats needs no clocks, and blames nobody for the time that the database is away.
	maxMissed = 7
)

const (
	beat = `
		INSERT INTO processes (id, beats, taking) VALUES ($1, 1, $2)
		ON CONFLICT (id) DO UPDATE SET beats = processes.beats + 1, taking = excluded.taking`
	forget = `
		WITH places AS (DELETE FROM quota_places WHERE process_id = $1)
		DELETE FROM processes WHERE id = $1`
)

// A peer is another process, as of our last beat.
type peer struct {
	id     string
	beats  int64
	taking bool
	missed int
}

func (c *Cluster) announce(ctx context.Context, conn *pgx.Conn) error {
	// Neither a beat nor a notice is worth a sync.
	if _, err := conn.Exec(ctx, `SET synchronous_commit = off`); err != nil {
		return err
	}
	if _, err := conn.Exec(ctx, attend, c.id); err != nil {
		return err
	}
	_, err := c.beat(ctx, conn, nil)
	return err
}

// speak sends this process's beats and notices.
func (c *Cluster) speak(ctx context.Context, conn *pgx.Conn) (err error) {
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

// beat shows that this process is alive, even if it was taken for dead, and
// forgets the peers that have been silent for too long.
func (c *Cluster) beat(ctx context.Context, conn *pgx.Conn, before map[string]peer) (map[string]peer, error) {
	if _, err := conn.Exec(ctx, beat, c.id, c.taking.Load()); err != nil {
		return nil, err
	}
	rows, _ := conn.Query(ctx, `SELECT id, beats, taking FROM processes WHERE id <> $1`, c.id) // rows has the error too
	peers, taking := map[string]peer{}, int32(0)
	var p peer
	_, err := pgx.ForEachRow(rows, []any{&p.id, &p.beats, &p.taking}, func() error {
		if p.missed = 0; p.beats == before[p.id].beats {
			p.missed = before[p.id].missed + 1
		}
		if peers[p.id] = p; p.taking && p.missed < 2 { // one is missed by chance
			taking++
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	c.takingPeers.Store(taking)
	for _, p := range peers {
		if p.missed >= maxMissed {
			c.log.Warn("a process has fallen silent, and its work is being taken over", "process", p.id)
			if _, err := conn.Exec(ctx, forget, p.id); err != nil {
				return nil, err
			}
			delete(peers, p.id)
		}
	}
	return peers, nil
}

// MustBeIdle fails if a process is using the database. It takes a few seconds to
// tell that one which was killed is not.
func MustBeIdle(ctx context.Context, database *db.DB) error {
	beats := func() (int64, error) {
		return db.Column[int64](database.Read(ctx).Row(`SELECT coalesce(sum(beats), 0) FROM processes`))
	}
	before, err := beats()
	if err != nil || before == 0 || !database.PostgreSQL() {
		return err
	}
	time.Sleep(3 * beatInterval)
	after, err := beats()
	if err == nil && after != before {
		return fault.Conflict("a Toolroom process is using the database; stop them all first")
	}
	return err
}
