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
)

// A load is how many jobs of each priority a process has.
type load map[pool.Priority]int

// A loadReport is a process's notice to the others.
type loadReport struct {
	Process string `json:"process"`
	Taking  bool   `json:"taking"` // false once it is stopping
	Load    load   `json:"load"`
}

// A peer is another process that takes jobs.
type peer struct {
	load     load // as reported, plus what this process has assigned to it since
	reported time.Time
}

// loads chooses the process for each new job, by how much each has to do. Its numbers
// for the others are a little old, which can make shares uneven but loses no job.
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
	process, least := l.self, l.working[priority]+l.uncommitted[priority]
	keeps := priority == pool.Interactive && least < l.capacity
	if !keeps {
		for id, p := range l.peers {
			if time.Since(p.reported) > reportLifetime {
				delete(l.peers, id)
			} else if p.load[priority] < least {
				process, least = id, p.load[priority]
			}
		}
	}
	switch {
	case least >= maxWorkers:
		return ""
	case process == l.self:
		l.uncommitted[priority]++
	default:
		l.peers[process].load[priority]++
	}
	return process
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
		return
	}
	if _, known := l.peers[report.Process]; !known {
		l.changed = true // it may not know of this process either
	}
	p := peer{load: load{}, reported: time.Now()}
	maps.Copy(p.load, report.Load)
	l.peers[report.Process] = p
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
	return loadReport{Process: l.self, Taking: l.taking, Load: maps.Clone(l.working)}
}

func (c *Client) reportLoad(context.Context) error {
	if c.loads.reportIsDue() {
		c.reports.Send(c.loads.report())
	}
	return nil
}
