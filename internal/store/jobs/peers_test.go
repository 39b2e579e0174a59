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

// threeProcesses are the processes of one install, whose jobs last as long as the test.
type threeProcesses struct {
	all   [3]*process
	begun chan int // gets the index of a process as it begins a job
}

func startThree(t *testing.T) *threeProcesses {
	url, three := dbtest.URL(t), &threeProcesses{begun: make(chan int, 100)}
	for i := range three.all {
		three.all[i] = start(t, dbtest.Postgres(t, url), func(context.Context) error {
			three.begun <- i
			<-t.Context().Done()
			return nil
		})
	}
	three.awaitPeers(2)
	return three
}

// awaitPeers returns when the first process knows of n others.
func (three *threeProcesses) awaitPeers(n int) {
	for three.all[0].Peers() != n {
		time.Sleep(10 * time.Millisecond)
	}
}

// wantShares adds jobs at the first process, and checks how many each process begins.
func (three *threeProcesses) wantShares(priority pool.Priority, want [3]int) {
	first, total := three.all[0], want[0]+want[1]+want[2]
	first.t.Helper()
	first.write(func(tx *db.Tx) (err error) {
		for i := range total {
			err = errors.Join(err, first.Add(tx, priority, job{strconv.Itoa(i)}))
		}
		return err
	})
	var shares [3]int
	for range total {
		shares[<-three.begun]++
	}
	if shares != want {
		first.t.Errorf("the shares are %v, want %v", shares, want)
	}
}

func TestProcessesTakeEqualShares(t *testing.T) {
	t.Parallel()
	startThree(t).wantShares(pool.Interactive, [3]int{10, 10, 10})
}

func TestAProcessKeepsInteractiveJobsAndSharesBatchJobs(t *testing.T) {
	t.Parallel()
	three := startThree(t)
	three.wantShares(pool.Interactive, [3]int{capacity, 0, 0})
	three.wantShares(pool.Batch, [3]int{1, 1, 1})
}

func TestAStoppedProcessIsAssignedNoJobs(t *testing.T) {
	t.Parallel()
	three := startThree(t)
	three.all[1].stop()
	three.awaitPeers(1)
	three.wantShares(pool.Batch, [3]int{2, 0, 2})
}
