package cluster_test

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/store/cluster"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

func join(t *testing.T, database *db.DB) *cluster.Cluster {
	t.Helper()
	c, err := cluster.Join(t.Context(), database, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Leave)
	return c
}

func two(t *testing.T) (database *db.DB, a, b *cluster.Cluster) {
	t.Parallel()
	database = dbtest.Postgres(t, dbtest.URL(t))
	return database, join(t, database), join(t, database)
}

func exec(t *testing.T, database *db.DB, statement string, args ...any) {
	t.Helper()
	if _, err := database.Writer().ExecContext(t.Context(), statement, args...); err != nil {
		t.Fatal(err)
	}
}

func acquire(t *testing.T, p *pool.Pool, priority pool.Priority) (release func()) {
	t.Helper()
	release, err := pool.Acquire(t.Context(), priority, p)
	if err != nil {
		t.Fatal(err)
	}
	return release
}

func wantNoSlot(t *testing.T, p *pool.Pool, priority pool.Priority) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := pool.Acquire(ctx, priority, p); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("%s work got %v, want it to wait for a slot", priority, err)
	}
}

func TestNoticesReachTheOthersInOrder(t *testing.T) {
	_, a, b := two(t)
	heard := make(chan string, 300)
	topic := cluster.NewTopic(a, "t", func(string) { t.Error("a process heard itself") })
	cluster.NewTopic(b, "t", func(text string) { heard <- text })

	sent := slices.Repeat([]string{strings.Repeat("x", cluster.MaxNoticeBytes-len(`""`))}, 3)
	for i := range 290 {
		sent = append(sent, strings.Repeat(strconv.Itoa(i), i))
	}
	topic.Send(strings.Repeat("too large", cluster.MaxNoticeBytes))
	for _, text := range sent {
		topic.Send(text)
	}
	for i, want := range sent {
		if got := <-heard; got != want {
			t.Fatalf("notice %d has %d bytes, want %d", i, len(got), len(want))
		}
	}
}

func TestAQuotaHoldsForAllAndKeepsItsReserve(t *testing.T) {
	_, a, b := two(t)
	here, there := a.Quota("q", 2, 0), b.Quota("q", 2, 0)
	release := acquire(t, here, pool.Batch)
	wantNoSlot(t, there, pool.Batch)
	acquire(t, there, pool.Interactive)
	wantNoSlot(t, there, pool.Interactive)
	acquire(t, b.Quota("another", 2, 0), pool.Batch)
	release()
	acquire(t, there, pool.Batch)
}

func TestAPaceHoldsForAll(t *testing.T) {
	_, a, b := two(t)
	acquire(t, a.Quota("q", 0, 1), pool.Interactive)
	wantNoSlot(t, b.Quota("q", 0, 1), pool.Interactive)

	start := time.Now()
	for i := range 14 { // ten together, and then one every 100 ms
		acquire(t, []*cluster.Cluster{a, b}[i%2].Quota("brisk", 0, 600), pool.Batch)
	}
	if took := time.Since(start); took < 390*time.Millisecond {
		t.Errorf("14 starts took only %v", took)
	}
}

func TestASilentProcessLosesItsSlots(t *testing.T) {
	database, a, b := two(t)
	exec(t, database, `INSERT INTO processes (id, beats) VALUES ('silent', 1)`)
	exec(t, database, `INSERT INTO quota_places (id, quota, place, process_id) VALUES ('p', 'q', 0, 'silent')`)
	wantNoSlot(t, a.Quota("q", 1, 0), pool.Interactive)
	acquire(t, a.Quota("q", 1, 0), pool.Interactive)
	alive, err := database.Read(t.Context()).Strings(`SELECT id FROM processes ORDER BY id`)
	if want := []string{a.ID(), b.ID()}; !slices.Equal(alive, want) {
		t.Errorf("alive are %q, %v; want %q", alive, err, want)
	}
}

func TestLeavingReleasesLocks(t *testing.T) {
	database, a, b := two(t)
	if _, err := a.Lock(t.Context(), "l"); err != nil {
		t.Fatal(err)
	}
	a.Leave()
	if _, err := b.Lock(t.Context(), "l"); err != nil {
		t.Fatal(err)
	}
	if err := cluster.MustBeIdle(t.Context(), database); !fault.Is(err, fault.KindConflict) {
		t.Errorf("with a process left, got %v", err)
	}
	b.Leave()
	if err := cluster.MustBeIdle(t.Context(), database); err != nil {
		t.Error(err)
	}
}
