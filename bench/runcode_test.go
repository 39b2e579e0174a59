package bench

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

const (
	runCodeMaxStartOverhead = 150 * time.Millisecond
	runCodeMaxWarmCall      = 2 * time.Millisecond
	runCodeMaxIdleMB        = 20
	runCodeCrowd            = 50
)

// BenchmarkRunCodeFirstCall compares a run's first call with a bare start of the
// same Python. The two take turns.
func BenchmarkRunCodeFirstCall(b *testing.B) {
	sandbox, manager := runcodetest.Local(b, local.Options{}), runcodetest.Manager(b)
	python := runcodetest.Python(b)
	var ours, bare time.Duration
	for b.Loop() {
		run, start := runcodetest.NewRun(b, manager, sandbox), time.Now()
		run.Want("1 + 1", "[value]\n2")
		ours += time.Since(start)
		manager.Release(run.ID)

		start = time.Now()
		if err := exec.Command(python, "-c", "pass").Run(); err != nil {
			b.Fatal(err)
		}
		bare += time.Since(start)
	}
	b.ReportMetric(float64(ours)/float64(b.N), "ns/op")
	b.ReportMetric(float64(bare)/float64(b.N), "bare-ns/op")
	if overhead := (ours - bare) / time.Duration(b.N); b.N >= 5 && overhead > runCodeMaxStartOverhead {
		b.Errorf("a first call costs %v more than a bare start, and the target is %v", overhead, runCodeMaxStartOverhead)
	}
}

// BenchmarkRunCodeWarmCall also reports the resident memory of an interpreter that
// is idle after its first call.
func BenchmarkRunCodeWarmCall(b *testing.B) {
	sandbox := runcodetest.Local(b, local.Options{})
	run := runcodetest.NewRun(b, runcodetest.Manager(b), sandbox)
	pid := strings.TrimPrefix(run.OK("import os\nx = 1\nos.getpid()").Text, "[value]\n")
	idle := runCodeResidentMB(b, pid)
	for b.Loop() {
		run.Want("print(x)\nx + 1", "[stdout]\n1\n[value]\n2")
	}
	b.ReportMetric(idle, "idle-MB")
	if each := b.Elapsed() / time.Duration(b.N); b.N >= 100 && each > runCodeMaxWarmCall {
		b.Errorf("a warm call takes %v, and the target is %v", each, runCodeMaxWarmCall)
	}
	if idle > runCodeMaxIdleMB {
		b.Errorf("an idle interpreter has %.1f MB, and the target is %d", idle, runCodeMaxIdleMB)
	}
}

func runCodeResidentMB(b *testing.B, pid string) float64 {
	statm, err := os.ReadFile("/proc/" + pid + "/statm")
	if err != nil {
		b.Fatal(err)
	}
	var size, resident int
	if _, err := fmt.Sscan(string(statm), &size, &resident); err != nil {
		b.Fatal(err)
	}
	return float64(resident*os.Getpagesize()) / 1e6
}

// BenchmarkRunCodeFiftyRuns starts more runs at once than there are slots for
// interpreters. Each makes two calls, and must find its own variable.
func BenchmarkRunCodeFiftyRuns(b *testing.B) {
	sandbox, manager := runcodetest.Local(b, local.Options{}), runcodetest.Manager(b)
	for b.Loop() {
		var runs sync.WaitGroup
		for i := range runCodeCrowd {
			runs.Go(func() {
				run := runcodetest.NewRun(b, manager, sandbox)
				defer manager.Release(run.ID)
				_, firstErr := run.Call(b.Context(), fmt.Sprint("mine = ", i))
				result, err := run.Call(b.Context(), "mine")
				if firstErr != nil || err != nil || result.Text != fmt.Sprint("[value]\n", i) {
					b.Errorf("run %d gave %q: %v, %v", i, result.Text, firstErr, err)
				}
			})
		}
		runs.Wait()
	}
}
