package jobs

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
)

const (
	// reportInterval is how often a process tells the others its load while that changes.
	reportInterval = 100 * time.Millisecond
	// idleReportInterval is how often it does so otherwise, to show that it is alive.
	idleReportInterval = time.Second
	// reportLifetime is how long a process is assigned jobs after its last report.
	reportLifetime = 2500 * time.Millisecond
	// estimateLifetime is how long a process assigns jobs by the same reports. It outlasts a burst of requests.
	estimateLifetime = 250 * time.Millisecond
)

// A load is how many jobs of each priority a process has.
type load map[pool.Priority]int

// clone returns a copy that is never nil.
func (l load) clone() load {
	clone := load{}
	maps.Copy(clone, l)
	return clone
}

// A loadReport is a process's notice to the others.
type loadReport struct {
	Process string `json:"process"`
	Taking  bool   `json:"taking"` // false once it is stopping
	Load    load   `json:"load"`
}

// A peer is another process that takes jobs.
type peer struct {
	load     load
	reported time.Time
}

// loads chooses the process for each new job, by how much each has to do.
//
// It estimates every process's load, its own too, as the last report plus the jobs that it
// has itself assigned since. When several processes assign jobs at once, each then spreads
// its own evenly, and so the sum is even. Fresher numbers for some processes than for others
// would send everyone's jobs to the one that is least up to date.
type loads struct {
	self     string
	capacity int // see Config.Capacity

	mu          sync.Mutex
	taking      bool
	working     load
	uncommitted load // assigned to this process by writes in progress
	peers       map[string]peer
	changed     bool // there is news for the peers
	reported    time.Time
	lastLoad    load // as this process has last reported it

	estimates map[string]load // by process; nil if they must be made again
	estimated time.Time
}

func newLoads(self string, capacity int) *loads {
	return &loads{self: self, capacity: capacity, working: load{}, uncommitted: load{}, peers: map[string]peer{}}
}

// assign returns the process for a new job and counts the job as that one's. It
// returns "" if no process has room, or if this one is not started.
func (l *loads) assign(priority pool.Priority) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.taking {
		return ""
	}
	l.refreshEstimates()
	own := l.working[priority] + l.uncommitted[priority]
	process := l.self
	keeps := priority == pool.Interactive && own < l.capacity
	if !keeps {
		process = l.leastLoaded(priority)
	}
	assigned := l.estimates[process][priority]
	if process == l.self {
		assigned = own
	}
	if assigned >= maxWorkers {
		return ""
	}
	l.estimates[process][priority]++
	if process == l.self {
		l.uncommitted[priority]++
	}
	return process
}

// refreshEstimates starts again from the latest reports, unless the estimates are recent.
func (l *loads) refreshEstimates() {
	if l.estimates != nil && time.Since(l.estimated) < estimateLifetime {
		return
	}
	maps.DeleteFunc(l.peers, func(_ string, p peer) bool { return time.Since(p.reported) > reportLifetime })
	l.estimates = map[string]load{l.self: l.lastLoad.clone()}
	for id, p := range l.peers {
		l.estimates[id] = p.load.clone()
	}
	l.estimated = time.Now()
}

// leastLoaded returns the process with the lowest estimate. In a tie it prefers this one.
func (l *loads) leastLoaded(priority pool.Priority) string {
	least := l.self
	for id, estimate := range l.estimates {
		if estimate[priority] < l.estimates[least][priority] {
			least = id
		}
	}
	return least
}

// committed follows an assign to this process, once the job's write has committed.
func (l *loads) committed(priority pool.Priority) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.uncommitted[priority] = max(0, l.uncommitted[priority]-1)
}

// forgetUncommitted stops counting the jobs whose writes were rolled back, of which
// nothing tells us.
func (l *loads) forgetUncommitted() {
	l.mu.Lock()
	defer l.mu.Unlock()
	clear(l.uncommitted)
}

func (l *loads) addWorking(priority pool.Priority, n int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.working[priority] += n
	l.changed = true
}

func (l *loads) setTaking(taking bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.taking = taking
}

// record takes in another process's report.
func (l *loads) record(report loadReport) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !report.Taking {
		delete(l.peers, report.Process)
		delete(l.estimates, report.Process)
		return
	}
	if _, known := l.peers[report.Process]; !known {
		l.changed = true // it may not know of this process either
		l.estimates = nil
	}
	l.peers[report.Process] = peer{load: report.Load, reported: time.Now()}
}

// reportIsDue reports whether the others should be sent a report now.
func (l *loads) reportIsDue() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	hasNews := l.changed && len(l.peers) > 0
	return hasNews || time.Since(l.reported) >= idleReportInterval
}

// report returns this process's report, and takes it as sent.
func (l *loads) report() loadReport {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.changed = false
	l.reported = time.Now()
	l.lastLoad = l.working.clone()
	return loadReport{Process: l.self, Taking: l.taking, Load: l.lastLoad}
}

func (c *Client) reportLoad(context.Context) error {
	if c.loads.reportIsDue() {
		c.reports.Send(c.loads.report())
	}
	return nil
}
