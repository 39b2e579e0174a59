package jobs

import (
	"maps"
	"slices"
	"sync"
)

// heldJobs are the ids of the jobs that this process is working on, or has finished
// and has yet to delete. Any other job that the database has as its own is lost.
type heldJobs struct {
	mu       sync.Mutex
	working  map[int64]int // by how many goroutines: River may fetch a job before its first attempt has returned
	finished map[int64]bool
	missing  map[int64]bool // not held at the last call of lost
}

func newHeldJobs() *heldJobs {
	return &heldJobs{working: map[int64]int{}, finished: map[int64]bool{}}
}

func (h *heldJobs) add(id int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.working[id]++
}

func (h *heldJobs) remove(id int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.working[id]--
	if h.working[id] == 0 {
		delete(h.working, id)
	}
}

func (h *heldJobs) addFinished(id int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.finished[id] = true
}

func (h *heldJobs) removeFinished(ids []int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, id := range ids {
		delete(h.finished, id)
	}
}

func (h *heldJobs) finishedIDs() []int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Keys(h.finished))
}

// lost takes the jobs that the database has as this process's, and returns those that
// are not held now and were not at its last call either. Once is no proof, since a job
// is held a moment after its commit, and River records a job's end a moment late.
func (h *heldJobs) lost(ours []int64) (lost []int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	missing := map[int64]bool{}
	for _, id := range ours {
		if h.working[id] > 0 || h.finished[id] {
			continue
		}
		missing[id] = true
		if h.missing[id] {
			lost = append(lost, id)
		}
	}
	h.missing = missing
	return lost
}
