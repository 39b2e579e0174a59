package cluster

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// recount is how late a waiter finds the slot of a dead process, or of a lost notice.
const recount = time.Second

// Quota is pool.New for a pool that all processes share by its name.
func (c *Cluster) Quota(name string, size, perMinute int) *pool.Pool {
	if !c.Shared() {
		return pool.New(size, perMinute)
	}
	return pool.NewShared(c.ledger, name, size, perMinute)
}

// Lock keeps other processes out of a named section until release is called.
func (c *Cluster) Lock(ctx context.Context, name string) (release func(), err error) {
	if !c.Shared() {
		return func() {}, nil
	}
	return c.ledger.Take(ctx, name, 1)
}

// A ledger is a pool.Ledger in the database. Each quota has one line, so the
// processes are served in order of arrival.
type ledger struct {
	*Cluster
	releases Topic[string]

	mu      sync.Mutex
	waiters map[string]map[*waiter]bool // by quota
}

// A waiter asks the database again only once enough slots have been released.
type waiter struct {
	released atomic.Int64
	changed  chan struct{}
}

func newLedger(c *Cluster) *ledger {
	l := &ledger{Cluster: c, waiters: map[string]map[*waiter]bool{}}
	l.releases = NewTopic(c, "released", l.released)
	return l
}

// Take implements pool.Ledger.
func (l *ledger) Take(ctx context.Context, quota string, size int) (release func(), err error) {
	id := db.NewID("place")
	release = func() { l.background.Go(func() { l.release(quota, id) }) }
	var place int64
	// The quota's row is locked until the commit, so places appear in their order.
	err = l.query(ctx, &place, `
		WITH line AS (
			INSERT INTO quotas (name, last_place, next_start) VALUES ($1, 1, 0)
			ON CONFLICT (name) DO UPDATE SET last_place = quotas.last_place + 1 RETURNING last_place)
		INSERT INTO quota_places (id, quota, place, process_id) SELECT $2, $1, last_place, $3 FROM line
		ON CONFLICT (id) DO UPDATE SET quota = excluded.quota RETURNING place`, quota, id, l.id)
	if err == nil {
		err = l.await(ctx, quota, place, int64(size))
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

func (l *ledger) await(ctx context.Context, quota string, place, size int64) error {
	w := l.watch(quota)
	defer l.unwatch(quota, w)
	for {
		before := w.released.Load()
		ahead, err := db.Column[int64](l.db.Read(ctx).Row(`
			SELECT count(*) FROM quota_places WHERE quota = $1 AND place < $2 AND process_id IN (SELECT id FROM processes)`, quota, place))
		if err != nil || ahead < size {
			return err
		}
		for late := time.After(recount); late != nil && ahead-(w.released.Load()-before) >= size; {
			select {
			case <-w.changed:
			case <-late:
				late = nil
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
}

func (l *ledger) release(quota, id string) {
	err := l.query(db.Patiently(l.life), new(string), `DELETE FROM quota_places WHERE id = $1 RETURNING id`, id)
	if err == nil { // or else the place is gone, or goes when the process leaves
		l.released(quota)
		l.releases.Send(quota)
	}
}

// Book implements pool.Ledger.
func (l *ledger) Book(ctx context.Context, quota string, interval time.Duration, burst int) (time.Duration, error) {
	var wait int64
	err := l.query(ctx, &wait, `
		WITH clock AS (SELECT (extract(epoch FROM now()) * 1000000)::bigint AS now)
		INSERT INTO quotas (name, last_place, next_start) SELECT $1, 0, now - $3::bigint + $2::bigint FROM clock
		ON CONFLICT (name) DO UPDATE SET next_start = greatest(quotas.next_start + $2, excluded.next_start)
		RETURNING next_start - $2 - (SELECT now FROM clock)`,
		quota, interval.Microseconds(), interval.Microseconds()*int64(burst-1))
	return time.Duration(wait) * time.Microsecond, err
}

// query commits a statement by itself. It is seen through, or its effect could
// come after the statement that should undo it.
func (l *ledger) query(ctx context.Context, result any, statement string, args ...any) error {
	return db.Persist(ctx, func() error {
		return db.Diagnose(l.db.Writer().QueryRowContext(l.life, statement, args...).Scan(result))
	})
}

func (l *ledger) watch(quota string) *waiter {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waiters[quota] == nil {
		l.waiters[quota] = map[*waiter]bool{}
	}
	w := &waiter{changed: make(chan struct{}, 1)}
	l.waiters[quota][w] = true
	return w
}

func (l *ledger) unwatch(quota string, w *waiter) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.waiters[quota], w)
}

func (l *ledger) released(quota string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for w := range l.waiters[quota] {
		w.released.Add(1)
		select {
		case w.changed <- struct{}{}:
		default:
		}
	}
}
