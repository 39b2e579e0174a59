package cluster

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// recountInterval is how often a waiter counts the tickets ahead of it unasked. That finds
// a slot that a dead process has left, or whose notice was lost.
const recountInterval = time.Second

// Quota is pool.New for a pool that all processes share by its name.
func (c *Cluster) Quota(name string, size, perMinute int) *pool.Pool {
	if !c.Shared() {
		return pool.New(size, perMinute)
	}
	return pool.NewShared(c.quotas, name, size, perMinute)
}

// Lock keeps other processes out of a named section until release is called. Unlike a
// db.Lock it holds no transaction, so the section may wait for the network.
func (c *Cluster) Lock(ctx context.Context, name string) (release func(), err error) {
	if !c.Shared() {
		return func() {}, nil
	}
	return c.quotas.Take(ctx, name, 1)
}

// quotas is a pool.Ledger in the database. Whoever wants a slot takes the quota's next
// numbered ticket, and has a slot once few enough tickets are ahead of that. So all processes
// are served in order of arrival. Each statement commits by itself, and locks only its quota's row.
// A ticket is a row of quota_places, and its number is the column "place".
type quotas struct {
	*Cluster
	releases Topic[string]

	mu      sync.Mutex
	waiters map[string]map[*waiter]bool // by quota
}

// A waiter is a caller of Take that has no slot yet. It counts releases, so as to ask the
// database again only once there have been enough.
type waiter struct {
	released atomic.Int64
	changed  chan struct{}
}

func newQuotas(c *Cluster) *quotas {
	q := &quotas{Cluster: c, waiters: map[string]map[*waiter]bool{}}
	q.releases = NewTopic(c, "released", q.released)
	return q
}

// Take implements pool.Ledger.
func (q *quotas) Take(ctx context.Context, quota string, size int) (release func(), err error) {
	id := db.NewID("place")
	release = func() { q.background.Go(func() { q.release(quota, id) }) }
	var ticket int64
	// The quota's row is locked until the commit, so tickets appear in their order.
	err = q.query(ctx, &ticket, `
		WITH line AS (
			INSERT INTO quotas (name, last_place, next_start) VALUES ($1, 1, 0)
			ON CONFLICT (name) DO UPDATE SET last_place = quotas.last_place + 1 RETURNING last_place)
		INSERT INTO quota_places (id, quota, place, process_id) SELECT $2, $1, last_place, $3 FROM line
		ON CONFLICT (id) DO UPDATE SET quota = excluded.quota RETURNING place`, quota, id, q.id)
	if err != nil {
		release() // the statement may have been committed all the same
		return nil, err
	}
	if err := q.await(ctx, quota, ticket, int64(size)); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// await returns once fewer than size tickets of live processes are ahead of this one.
func (q *quotas) await(ctx context.Context, quota string, ticket, size int64) error {
	w := q.watch(quota)
	defer q.unwatch(quota, w)
	for {
		released := w.released.Load()
		ahead, err := db.Column[int64](q.db.Read(ctx).Row(`
			SELECT count(*) FROM quota_places WHERE quota = $1 AND place < $2 AND process_id IN (SELECT id FROM processes)`, quota, ticket))
		if err != nil || ahead < size {
			return err
		}
		if err := w.awaitReleases(ctx, released+ahead-size+1); err != nil {
			return err
		}
	}
}

// awaitReleases returns once the waiter has heard of so many releases in all, or else after recountInterval.
func (w *waiter) awaitReleases(ctx context.Context, total int64) error {
	recount := time.After(recountInterval)
	for w.released.Load() < total {
		select {
		case <-w.changed:
		case <-recount:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// release gives up a ticket, and tells those who wait for the quota in every process.
func (q *quotas) release(quota, id string) {
	err := q.query(db.Patiently(q.joined), new(string), `DELETE FROM quota_places WHERE id = $1 RETURNING id`, id)
	if err == nil { // or else the ticket is gone, or goes when the process leaves
		q.released(quota)
		q.releases.Send(quota)
	}
}

// Book implements pool.Ledger.
func (q *quotas) Book(ctx context.Context, quota string, interval time.Duration, burst int) (time.Duration, error) {
	var wait int64
	err := q.query(ctx, &wait, `
		WITH clock AS (SELECT (extract(epoch FROM now()) * 1000000)::bigint AS now)
		INSERT INTO quotas (name, last_place, next_start) SELECT $1, 0, now - $3::bigint + $2::bigint FROM clock
		ON CONFLICT (name) DO UPDATE SET next_start = greatest(quotas.next_start + $2, excluded.next_start)
		RETURNING next_start - $2 - (SELECT now FROM clock)`,
		quota, interval.Microseconds(), interval.Microseconds()*int64(burst-1))
	return time.Duration(wait) * time.Microsecond, err
}

// query commits a statement by itself, and scans its result. ctx does not interrupt it: a
// ticket could otherwise be inserted after the release that should remove it.
func (q *quotas) query(ctx context.Context, result any, statement string, args ...any) error {
	return db.Persist(ctx, func() error {
		return db.Diagnose(q.db.Writer().QueryRowContext(q.joined, statement, args...).Scan(result))
	})
}

// watch returns a waiter that hears of the quota's releases, until unwatch.
func (q *quotas) watch(quota string) *waiter {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.waiters[quota] == nil {
		q.waiters[quota] = map[*waiter]bool{}
	}
	w := &waiter{changed: make(chan struct{}, 1)}
	q.waiters[quota][w] = true
	return w
}

func (q *quotas) unwatch(quota string, w *waiter) {
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.waiters[quota], w)
}

// released tells this process's waiters that one of a quota's tickets has been given up.
func (q *quotas) released(quota string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for w := range q.waiters[quota] {
		w.released.Add(1)
		select {
		case w.changed <- struct{}{}:
		default:
		}
	}
}
