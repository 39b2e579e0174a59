package jobs_test

import (
	"context"
	"errors"
	"strconv"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

func TestProcessesTakeEqualShares(t *testing.T) {
	t.Parallel()
	url, begun := dbtest.URL(t), make(chan int, 30)
	var processes []*process
	for i := range 3 {
		processes = append(processes, start(t, dbtest.Postgres(t, url), func(context.Context) error {
			begun <- i
			<-t.Context().Done()
			return nil
		}))
	}
	for _, p := range processes {
		for p.Cluster.TakingPeers() < 2 {
			time.Sleep(10 * time.Millisecond)
		}
	}
	first := processes[0]
	first.write(func(tx *db.Tx) (err error) {
		for i := range 30 {
			err = errors.Join(err, first.Add(tx, pool.Interactive, job{strconv.Itoa(i)}))
		}
		return err
	})
	var shares [3]int
	for range 30 {
		shares[<-begun]++
	}
	if shares != [3]int{10, 10, 10} {
		t.Errorf("the shares are %v", shares)
	}
}

func TestAProcessTakenForDeadNoLongerHoldsItsJob(t *testing.T) {
	t.Parallel()
	url, jobs := dbtest.URL(t), make(chan context.Context, 2)
	work := func(ctx context.Context) error {
		jobs <- ctx
		<-t.Context().Done()
		return nil
	}
	frozen := start(t, dbtest.Postgres(t, url), work)
	frozen.add(pool.Batch, "a")
	before := <-jobs
	frozen.Cluster.Leave()
	heir := start(t, dbtest.Postgres(t, url), work)
	after := <-jobs
	for ctx, want := range map[context.Context]bool{before: false, after: true} {
		if held, err := heir.Holds(ctx); held != want || err != nil {
			t.Errorf("held = %v, %v; want %v", held, err, want)
		}
	}
}
