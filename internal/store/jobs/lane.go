package jobs

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/riverqueue/river/rivertype"
)

// A lane is what this process knows of the jobs of one priority.
type lane struct {
	capacity int // it takes this many jobs without asking what its share is
	notices  chan struct{}
	backlog  atomic.Int64 // as last counted, and as changed here since

	mu      sync.Mutex
	held    map[int64]bool
	full    bool    // the last fetch may have left jobs behind
	missing []int64 // at the last sweep these were ours by the database, and not held
}

func newLane(capacity int) *lane {
	return &lane{capacity: capacity, notices: make(chan struct{}, 1), held: map[int64]bool{}}
}

// wake asks for a fetch.
func (l *lane) wake() {
	select {
	case l.notices <- struct{}{}:
	default:
	}
}

func (l *lane) added() {
	l.backlog.Add(1)
	l.wake()
}

func (l *lane) load() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.held)
}

func (l *lane) hold(jobs []*rivertype.JobRow, full bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.full = full
	for _, job := range jobs {
		l.held[job.ID] = true
	}
}

func (l *lane) finish(id int64) {
	l.backlog.Add(-1)
	l.mu.Lock()
	defer l.mu.Unlock()
	if delete(l.held, id); l.full {
		l.wake()
	}
}

// lost takes the jobs that the database has as ours, and returns those
// that were not held at the last sweep either. Once is no proof, as River reports
// a job's end a little later.
func (l *lane) lost(ours []int64) (lost []int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	missing := slices.DeleteFunc(ours, func(id int64) bool { return l.held[id] })
	for _, id := range missing {
		if _, again := slices.BinarySearch(l.missing, id); again {
			lost = append(lost, id)
		}
	}
	slices.Sort(missing)
	l.missing = missing
	return lost
}
