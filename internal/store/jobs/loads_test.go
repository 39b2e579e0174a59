package jobs

import (
	"maps"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
)

// An install is the loads of processes whose jobs begin at once and never end.
type install map[string]*loads

func newInstall(ids ...string) install {
	in := install{}
	for _, id := range ids {
		in[id] = newLoads(id, 4)
		in[id].setTaking(true)
	}
	in.report(ids...)
	return in
}

// report has some processes tell the others their loads.
func (in install) report(ids ...string) {
	for _, id := range ids {
		report := in[id].report()
		for other, l := range in {
			if other != id {
				l.record(report)
			}
		}
	}
}

// add has a process assign n interactive jobs.
func (in install) add(id string, n int) {
	for range n {
		process := in[id].assign(pool.Interactive)
		if process == id {
			in[id].committed(pool.Interactive)
		}
		in[process].addWorking(pool.Interactive, 1)
	}
}

func (in install) wantShares(t *testing.T, want map[string]int) {
	t.Helper()
	shares := map[string]int{}
	for id, l := range in {
		shares[id] = l.working[pool.Interactive]
	}
	if !maps.Equal(shares, want) {
		t.Errorf("the shares are %v, want %v", shares, want)
	}
}

func TestABurstAtEveryProcessIsSharedEvenly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := newInstall("a", "b", "c")
		in.add("a", 8)
		in.add("b", 8)
		in.add("c", 1)
		in.report("b") // in the middle of the burst, and before the others'
		in.add("a", 7)
		in.add("b", 7)
		in.add("c", 14)
		in.wantShares(t, map[string]int{"a": 15, "b": 15, "c": 15})
	})
}

func TestLaterJobsGoToTheProcessesThatHaveLessToDo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := newInstall("a", "b", "c")
		in.add("a", 30)
		in["c"].addWorking(pool.Interactive, -10)
		in.report("a", "b", "c")
		time.Sleep(estimateLifetime)
		in.add("a", 10)
		in.wantShares(t, map[string]int{"a": 10, "b": 10, "c": 10})
	})
}

func TestAProcessThatFallsSilentIsAssignedNoJobs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := newInstall("a", "b", "c")
		time.Sleep(reportLifetime + time.Millisecond)
		in.report("b")
		in.add("a", 10)
		in.wantShares(t, map[string]int{"a": 5, "b": 5, "c": 0})
	})
}
