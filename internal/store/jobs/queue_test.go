package jobs_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/store/cluster"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
	"github.com/toolroom-dev/toolroom/internal/store/jobs"
)

// These tests run on a fake clock, so their waits are exact and take no time.

const (
	capacity = 2
	grace    = 5 * time.Second
	atOnce   = 10 * time.Millisecond // far sooner than River's next poll
)

type job struct {
	Name string `json:"name"`
}

func (job) Kind() string { return "test" }

// A process is a started Queue that notes each job that it begins.
type process struct {
	*jobs.Client
	t  *testing.T
	db *db.DB

	mu    sync.Mutex
	begun []string
}

func start(t *testing.T, database *db.DB, work func(context.Context) error) *process {
	log := slog.New(slog.NewTextHandler(quietLog{t}, nil))
	peers, err := cluster.Join(t.Context(), database, log)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(peers.Leave)
	q, err := jobs.Open(t.Context(), jobs.Config{DB: database, Cluster: peers, Log: log, Grace: grace, Capacity: capacity})
	if err != nil {
		t.Fatal(err)
	}
	p := &process{Client: q, t: t, db: database}
	jobs.Handle(q, func(ctx context.Context, j job) error {
		p.mu.Lock()
		p.begun = append(p.begun, j.Name)
		p.mu.Unlock()
		return work(ctx)
	})
	if err := q.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.stop)
	return p
}

// A quietLog fails the test on anything but the warning that jobs were cut short.
type quietLog struct{ t *testing.T }

func (l quietLog) Write(line []byte) (int, error) {
	if !bytes.Contains(line, []byte("Soft stop timeout")) {
		l.t.Errorf("logged %s", line)
	}
	return len(line), nil
}

func (p *process) stop() {
	if err := p.Stop(); err != nil {
		p.t.Error(err)
	}
}

func (p *process) write(apply func(*db.Tx) error) {
	p.t.Helper()
	if err := p.db.Write(p.t.Context(), apply); err != nil {
		p.t.Fatal(err)
	}
}

func (p *process) add(priority pool.Priority, name string) {
	p.t.Helper()
	p.write(func(tx *db.Tx) error { return p.Add(tx, priority, job{name}) })
}

func (p *process) wantBegunAfter(d time.Duration, want ...string) {
	p.t.Helper()
	time.Sleep(d)
	synctest.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.Equal(p.begun, want) {
		p.t.Errorf("began %q, want %q", p.begun, want)
	}
}

func succeed(context.Context) error { return nil }

func hang(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestJobBeginsWithoutWaitingForAPoll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := start(t, dbtest.SQLite(t), succeed)
		var want []string
		for _, priority := range slices.Repeat([]pool.Priority{pool.Interactive, pool.Batch}, 5) {
			p.add(priority, string(priority))
			want = append(want, string(priority))
			p.wantBegunAfter(atOnce, want...)
		}
		p.wantBegunAfter(time.Minute, want...)
	})
}

func TestJobIsUndoneWithItsWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := start(t, dbtest.SQLite(t), succeed)
		undo := errors.New("changed my mind")
		err := p.db.Write(t.Context(), func(tx *db.Tx) error { return errors.Join(p.Add(tx, pool.Interactive, job{"undone"}), undo) })
		if err == nil || err.Error() != undo.Error() {
			t.Errorf("got %v", err)
		}
		p.add(pool.Interactive, "kept")
		p.wantBegunAfter(5*time.Second, "kept")
	})
}

func failTimes(n int32) func(context.Context) error {
	var begun atomic.Int32
	return func(context.Context) error {
		if begun.Add(1) <= n {
			return errors.New("not now")
		}
		return nil
	}
}

// The second wait is long enough to need River's scheduler, and so its leader.
func TestFailedJobIsTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := start(t, dbtest.SQLite(t), failTimes(2))
		p.add(pool.Batch, "a")
		p.wantBegunAfter(time.Minute, "a", "a", "a")
	})
}

func TestCrashesDoNotUseUpAJobsAttempts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dead := start(t, dbtest.SQLite(t), succeed)
		dead.stop()
		dead.add(pool.Batch, "a")
		dead.write(func(tx *db.Tx) error {
			return tx.ExecOr(errors.New("no job"), `UPDATE river_job SET state = 'running', attempt = 1, max_attempts = 2`)
		})
		start(t, dead.db, failTimes(1)).wantBegunAfter(time.Minute, "a", "a")
	})
}

func TestSlowJobIsNeitherEndedNorRepeated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := start(t, dbtest.SQLite(t), hang)
		p.add(pool.Interactive, "slow")
		p.wantBegunAfter(atOnce, "slow")
		p.write(func(tx *db.Tx) error { // older than River's limit for a stuck job
			return tx.ExecOr(errors.New("no job"), `UPDATE river_job SET attempted_at = datetime(attempted_at, '-1 day')`)
		})
		p.wantBegunAfter(2*time.Minute, "slow")
	})
}

func TestStopGivesJobsTheGracePeriod(t *testing.T) {
	for name, test := range map[string]struct {
		work    func(context.Context) error
		took    time.Duration
		resumed []string
	}{
		"finished in time": {func(context.Context) error { time.Sleep(time.Second + atOnce); return nil }, time.Second, nil},
		"cut short":        {hang, grace, []string{"a"}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := start(t, dbtest.SQLite(t), test.work)
				p.add(pool.Interactive, "a")
				p.wantBegunAfter(atOnce, "a")
				stopping := time.Now()
				p.stop()
				if took := time.Since(stopping).Truncate(time.Second); took != test.took {
					t.Errorf("Stop took %v, want %v", took, test.took)
				}
				start(t, p.db, succeed).wantBegunAfter(atOnce, test.resumed...)
			})
		})
	}
}

func TestStartTakesBackTheJobsOfADeadProcess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dead := start(t, dbtest.SQLite(t), succeed)
		dead.stop()
		dead.add(pool.Batch, "a")
		dead.write(func(tx *db.Tx) error {
			return tx.ExecOr(errors.New("no job"), `UPDATE river_job SET state = 'running', attempt = 1`)
		})
		start(t, dead.db, succeed).wantBegunAfter(atOnce, "a")
	})
}

func TestJobThatAnOutageLeftRunningIsTakenBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := start(t, dbtest.SQLite(t), succeed)
		p.write(func(tx *db.Tx) error { // as after a fetch whose reply was lost
			return errors.Join(p.Add(tx, pool.Batch, job{"a"}), tx.ExecOr(errors.New("no job"), `UPDATE river_job SET state = 'running', attempt = 1`))
		})
		p.wantBegunAfter(3 * time.Second)
		p.wantBegunAfter(time.Minute, "a")
	})
}
