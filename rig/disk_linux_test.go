package rig

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/testenv"
)

func TestFullDisk(t *testing.T) {
	t.Parallel()
	const size = 96 << 20 // SQLite's log alone grows to 32 MiB
	program(t)            // built here, it is not built again in the namespace
	disk, ok := testenv.SmallDisk(t, size)
	if !ok {
		return
	}
	r := newRig(t, install{processes: 1, dataDir: disk}).start()
	rounds := 1
	if longForm(t) {
		rounds = 20
	}
	for round := range rounds {
		req, held := r.holdWrite()
		p := r.atRandom()
		free := r.fillDisk(size)
		// There may still be room within the database's files.
		r.await("a new run to be refused", func() bool { return r.refusesRun(p, "disk is full") })
		r.await("an upload to be refused", func() bool { return r.refusesBatch(p, "disk is full") })
		held.open()
		r.pauseUpTo(2 * time.Second)
		if round%2 == 1 {
			r.kill(p)
			free()
			r.replace()
		} else {
			free()
			r.awaitKept(req, "a full disk")
		}
		r.awaitBacklog(0)
	}
	// The audit is of what a new process finds in the files.
	r.kill(r.liveServers()[0])
	r.replace()
	r.audit()
}

func (r *rig) fillDisk(size int) (free func()) {
	ballast := filepath.Join(r.dataDir, "ballast")
	if err := os.WriteFile(ballast, make([]byte, size), 0o600); !errors.Is(err, syscall.ENOSPC) {
		r.t.Fatalf("the disk did not fill up: %v", err)
	}
	r.ledger.count("times that the disk was full")
	return func() {
		if err := os.Remove(ballast); err != nil {
			r.t.Fatal(err)
		}
	}
}
