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

// A process is a Client that notes each job that it begins.
type process struct {
	*jobs.Client
	t  *testing.T
	db *db.DB

	mu    sync.Mutex
	begun []string
}

func start(t *testing.T, database *db.DB, work func(context.Context) error) *process {
	return open(t, database, work).start()
}

// open returns a process that is not started. The jobs that it adds are left for
// River to fetch.
func open(t *testing.T, database *db.DB, work func(context.Context) error) *process {
	log := slog.New(slog.NewTextHandler(quietLog{t}, nil))
	peers, err := cluster.Join(t.Context(), database, log)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(peers.Leave)
	client, err := jobs.Open(t.Context(), jobs.Config{DB: database, Cluster: peers, Log: log, Grace: grace, Capacity: capacity})
	if err != nil {
		t.Fatal(err)
	}
	p := &process{Client: client, t: t, db: database}
	jobs.Handle(client, func(ctx context.Context, j job) error {
		p.mu.Lock()
		p.begun = append(p.begun, j.Name)
		p.mu.Unlock()
		return work(ctx)
	})
	return p
}

func (p *process) start() *process {
	if err := p.Start(p.t.Context()); err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(p.stop)
	return p
}

// A quietLog fails the test on anything but the warning that jobs were cut short, and
// the failures of failTimes.
type quietLog struct{ t *testing.T }

func (l quietLog) Write(line []byte) (int, error) {
	expected := bytes.Contains(line, []byte("Soft stop timeout")) || bytes.Contains(line, []byte(`error="not now"`))
	if !expected {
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
	if err := p.db.Write(p.t.Context(), db.InstallLock(), apply); err != nil {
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

// wantBegun checks the jobs that have begun, whatever their order. want is sorted.
func (p *process) wantBegun(want ...string) {
	p.t.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.Equal(slices.Sorted(slices.Values(p.begun)), want) {
		p.t.Errorf("began %q, want %q", p.begun, want)
	}
}

// ways are the two ways in which a job reaches its function. Each starts a process and
// gives it one batch job.
var ways = map[string]func(p *process, name string){
	"assigned": func(p *process, name string) { p.start().add(pool.Batch, name) },
	"fetched": func(p *process, name string) {
		p.add(pool.Batch, name)
		p.start()
	},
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
		err := p.db.Write(t.Context(), db.InstallLock(), func(tx *db.Tx) error { return errors.Join(p.Add(tx, pool.Interactive, job{"undone"}), undo) })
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

// The last wait is long enough to need River's scheduler, and so its leader.
func TestFailedJobIsLoggedAndTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := open(t, dbtest.SQLite(t), failTimes(3))
		var log bytes.Buffer
		p.Log = slog.New(slog.NewTextHandler(&log, nil))
		p.start().add(pool.Batch, "a")
		p.wantBegunAfter(time.Minute, "a", "a", "a", "a")
		if bytes.Count(log.Bytes(), []byte(`error="not now"`)) != 3 {
			t.Errorf("logged %q", log.String())
		}
	})
}

func TestJobThatPanicsIsLoggedAndTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fails := failTimes(1)
		p := open(t, dbtest.SQLite(t), func(ctx context.Context) error {
			if err := fails(ctx); err != nil {
				panic(err)
			}
			return nil
		})
		var log bytes.Buffer
		p.Log = slog.New(slog.NewTextHandler(&log, nil))
		p.start().add(pool.Batch, "a")
		p.wantBegunAfter(time.Minute, "a", "a")
		if !bytes.Contains(log.Bytes(), []byte(`panic="not now"`)) {
			t.Errorf("logged %q", log.String())
		}
	})
}

func TestJobThatIsAssignedAsItsProcessStopsIsLeftForTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := start(t, dbtest.SQLite(t), hang)
		p.wantBegunAfter(atOnce) // River's first fetch is over
		p.write(func(tx *db.Tx) error {
			err := p.Add(tx, pool.Batch, job{"a"})
			go p.stop()
			synctest.Wait()
			return err
		})
		p.wantBegunAfter(time.Minute)
		p.wantCounts(jobs.Counts{Waiting: 1})
		start(t, p.db, succeed).wantBegunAfter(atOnce, "a")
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
		for way, begin := range ways {
			t.Run(name+"/"+way, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					p := open(t, dbtest.SQLite(t), test.work)
					begin(p, "a")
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
}
