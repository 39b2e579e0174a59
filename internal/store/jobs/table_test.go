package jobs_test

// These tests hold table.go to what River really stores. An upgrade of River that
// changes its columns or states, or begins to touch pending jobs, fails them.

import (
	"context"
	"database/sql"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
	"github.com/toolroom-dev/toolroom/internal/store/jobs"
)

var errNoJob = errors.New("no job")

// wantCounts checks the counts of batch jobs.
func (p *process) wantCounts(want jobs.Counts) {
	p.t.Helper()
	if got, err := p.Count(p.t.Context(), pool.Batch); got != want || err != nil {
		p.t.Errorf("counted %+v, %v; want %+v", got, err, want)
	}
}

// assignUnannounced assigns a job to the process and does not tell it, as when a handoff
// or the reply to a commit is lost.
func (p *process) assignUnannounced(name string) {
	p.t.Helper()
	var client *river.Client[*sql.Tx]
	var err error
	if p.db.PostgreSQL() {
		client, err = river.NewClient(riverdatabasesql.New(p.db.Writer()), &river.Config{})
	} else {
		client, err = river.NewClient(riversqlite.New(p.db.Writer()), &river.Config{})
	}
	if err != nil {
		p.t.Fatal(err)
	}
	opts := river.InsertOpts{Queue: string(pool.Batch), Pending: true, Tags: []string{p.Cluster.ID()}}
	if _, err := client.Insert(p.t.Context(), job{name}, &opts); err != nil {
		p.t.Fatal(err)
	}
}

// untilTheEnd returns work that sends its context, and lasts as long as the test.
func untilTheEnd(t *testing.T, begun chan<- context.Context) func(context.Context) error {
	return func(ctx context.Context) error {
		begun <- ctx
		<-t.Context().Done()
		return nil
	}
}

func TestJobsAreCountedByState(t *testing.T) {
	t.Parallel()
	begun := make(chan context.Context, 3)
	p := open(t, dbtest.Open(t), untilTheEnd(t, begun))
	p.add(pool.Batch, "fetched")
	p.wantCounts(jobs.Counts{Waiting: 1})
	p.start()
	p.add(pool.Batch, "assigned")
	p.add(pool.Interactive, "of another priority")
	for range 3 {
		<-begun
	}
	p.wantCounts(jobs.Counts{Running: 2})
}

func TestFailingJobIsUnfinishedUntilItSucceeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := start(t, dbtest.SQLite(t), failTimes(3))
		wantUnfinished := func(want bool) {
			t.Helper()
			p.write(func(tx *db.Tx) error {
				got, err := p.Unfinished(tx)
				if got != want {
					t.Errorf("Unfinished = %v", got)
				}
				return err
			})
		}
		p.add(pool.Batch, "a")
		p.wantBegunAfter(4*time.Second, "a", "a", "a")
		p.wantCounts(jobs.Counts{Retrying: 1})
		wantUnfinished(true)
		p.wantBegunAfter(time.Minute, "a", "a", "a", "a")
		p.wantCounts(jobs.Counts{})
		wantUnfinished(false)
	})
}

func TestSlowJobIsNeitherEndedNorRepeated(t *testing.T) {
	for way, begin := range ways {
		t.Run(way, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := open(t, dbtest.SQLite(t), hang)
				begin(p, "slow")
				p.wantBegunAfter(atOnce, "slow")
				p.write(func(tx *db.Tx) error { // older than River's limit for a stuck job, by either clock
					return tx.ExecOr(errNoJob, `UPDATE river_job SET created_at = $1, scheduled_at = $1, attempted_at = $1`, "1999-01-01 00:00:00")
				})
				p.wantBegunAfter(2*time.Minute, "slow")
				p.wantCounts(jobs.Counts{Running: 1})
			})
		})
	}
}

func TestCrashesDoNotUseUpAJobsAttempts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dead := open(t, dbtest.SQLite(t), succeed)
		dead.add(pool.Batch, "a")
		dead.write(func(tx *db.Tx) error {
			return tx.ExecOr(errNoJob, `UPDATE river_job SET state = 'running', attempt = 1, max_attempts = 2`)
		})
		start(t, dead.db, failTimes(1)).wantBegunAfter(time.Minute, "a", "a")
	})
}

func TestStartTakesBackTheJobsOfADeadProcess(t *testing.T) {
	for way, begin := range ways {
		t.Run(way, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				dead := open(t, dbtest.SQLite(t), hang)
				begin(dead, "a")
				dead.wantBegunAfter(atOnce, "a")
				start(t, dead.db, succeed).wantBegunAfter(atOnce, "a")
			})
		})
	}
}

func TestJobThatAnOutageLeftRunningIsTakenBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := start(t, dbtest.SQLite(t), succeed)
		p.assignUnannounced("a")
		p.write(func(tx *db.Tx) error { // as after a fetch whose reply was lost
			return tx.ExecOr(errNoJob, `UPDATE river_job SET state = 'running', attempt = 1`)
		})
		p.wantBegunAfter(3 * time.Second)
		p.wantBegunAfter(time.Minute, "a")
	})
}

func TestJobThatItsProcessNeverHeardOfIsTakenBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := start(t, dbtest.SQLite(t), succeed)
		p.assignUnannounced("a")
		p.wantBegunAfter(3 * time.Second)
		p.wantBegunAfter(3*time.Second, "a")
	})
}

func TestJobWhoseHandoffWasLostIsTakenBack(t *testing.T) {
	t.Parallel()
	begun := make(chan context.Context, 1)
	p := start(t, dbtest.Postgres(t, dbtest.URL(t)), untilTheEnd(t, begun))
	p.assignUnannounced("a")
	if held, err := p.Holds(<-begun); !held || err != nil {
		t.Errorf("held = %v, %v", held, err)
	}
}

func TestAProcessTakenForDeadNoLongerHoldsItsJob(t *testing.T) {
	t.Parallel()
	for way, begin := range ways {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			url, begun, thaw := dbtest.URL(t), make(chan context.Context, 2), make(chan struct{})
			frozen := open(t, dbtest.Postgres(t, url), func(ctx context.Context) error {
				begun <- ctx
				<-thaw
				return nil
			})
			begin(frozen, "a")
			before := <-begun
			stopped := make(chan struct{})
			go func() { // so that it fetches no more
				defer close(stopped)
				frozen.stop()
			}()
			frozen.Cluster.Leave()
			heir := start(t, dbtest.Postgres(t, url), untilTheEnd(t, begun))
			after := <-begun
			close(thaw)
			<-stopped
			for ctx, want := range map[context.Context]bool{before: false, after: true} {
				if held, err := heir.Holds(context.WithoutCancel(ctx)); held != want || err != nil {
					t.Errorf("held = %v, %v; want %v", held, err, want)
				}
			}
			heir.wantCounts(jobs.Counts{Running: 1})
		})
	}
}

func TestTransferKeepsUnfinishedJobs(t *testing.T) {
	t.Parallel()
	target := dbtest.Postgres(t, dbtest.URL(t))
	source := open(t, dbtest.SQLite(t), succeed)
	source.add(pool.Batch, "available")
	source.assignUnannounced("assigned")
	transfers, err := jobs.PrepareTransfer(t.Context(), target, nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := target.Fill(t.Context(), source.db, transfers, func(string, int64) {}); err != nil {
		t.Fatal(err)
	}

	begun := make(chan context.Context, 2)
	p := open(t, target, untilTheEnd(t, begun))
	p.wantCounts(jobs.Counts{Waiting: 2})
	p.start()
	<-begun
	<-begun
	p.wantBegun("assigned", "available")
}
