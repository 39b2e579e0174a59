package watch

import (
	"testing"

	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// A feed outlives a cancellation if a watcher joins it before the old worker has left.
func TestAWorkerIsStoppedOnlyWhileItsRunIsCancelled(t *testing.T) {
	feed := &Feed{}
	for i, status := range []run.Status{run.Running, run.Cancelled, run.Queued, run.Running} {
		feed.committed(journal.Entry{Seq: int64(i + 1), Status: status})
		stopped := false
		done := feed.Work(func() { stopped = true })
		if stopped != (status == run.Cancelled) {
			t.Errorf("after entry %d, which is %s, the worker is stopped: %v", i+1, status, stopped)
		}
		done()
	}
}
