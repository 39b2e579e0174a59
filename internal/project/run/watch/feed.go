package watch

import (
	"maps"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// maxRecent is how many entries a feed keeps. That is enough for a watcher that keeps
// up, and any other reads the journal.
const maxRecent = 16

// A Feed holds the latest news of one run. Watchers read it at their own pace, so a
// slow one neither delays the worker nor makes anything pile up. Its exported methods
// are for the run's worker.
type Feed struct {
	hub     *Hub
	runID   string
	members int // guarded by the hub's mutex

	mu      sync.Mutex
	news    news
	changed signal // fires whenever news does
	stopped signal // fires whenever the run stops being active

	result     *journal.State // at the run's last stop, if a worker of this process completed it
	cancelled  bool
	stopWorker func()
	relaying   bool // a goroutine sends the news to other processes

	watchers int
	recent   []journal.Entry // the last few that this process has committed, while there are watchers
}

// news is how far a run's journal goes, and what has happened that is not in it.
type news struct {
	seq      int64
	partial  partialTurn
	progress map[string]tool.Progress // by call id
	report   tool.Progress            // the newest of any call, which stays when that has ended

	workers       int // in this process
	relayRequests int // how often other processes have said that they watch
}

// A partialTurn is what the model has streamed in one attempt at a turn. Its texts are
// only ever appended to, so a copy can be read without the lock.
type partialTurn struct {
	attempt         int64 // random, so that it differs from the run's other attempts in any process
	turn            int   // how many turns precede it
	text, reasoning []byte
}

// Work marks the run as worked on in this process, until done is called. If the run is
// cancelled, or has been since the worker joined the feed, stop is called.
func (f *Feed) Work(stop func()) (done func()) {
	f.update(func(n *news) {
		n.workers++
		f.stopWorker = stop
		if f.cancelled {
			stop()
		}
	})
	return func() { f.update(func(n *news) { n.workers-- }) }
}

// BeginTurn begins an attempt at the turn that follows so many others, and withdraws
// any earlier attempt. It returns the function that takes what the model streams.
func (f *Feed) BeginTurn(turnsBefore int) func(llm.Delta) {
	f.update(func(n *news) { n.partial = partialTurn{attempt: rand.Int64(), turn: turnsBefore} })
	return func(delta llm.Delta) {
		f.update(func(n *news) {
			n.partial.text = append(n.partial.text, delta.Text...)
			n.partial.reasoning = append(n.partial.reasoning, delta.Reasoning...)
		})
	}
}

// ReportProgress takes a backend's latest report on a call in flight.
func (f *Feed) ReportProgress(callID string, progress tool.Progress) {
	f.update(func(n *news) {
		if n.progress == nil {
			n.progress = map[string]tool.Progress{}
		}
		n.progress[callID] = progress
		n.report = progress
	})
}

// update calls change with the feed locked, and then wakes the watchers.
func (f *Feed) update(change func(*news)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change(&f.news)
	f.changed.fire()
}

// committed takes in that the journal has an entry. Announcements can overtake each
// other, so one that is out of date is dropped.
func (f *Feed) committed(e journal.Entry) {
	f.update(func(n *news) {
		if e.Seq < n.seq {
			return
		}
		n.seq = e.Seq
		for _, call := range e.Calls {
			delete(n.progress, call.ID)
		}
		if e.Status != "" { // a served request's repeat can take a cancellation back
			f.cancelled = e.Status == run.Cancelled
		}
		if f.cancelled && f.stopWorker != nil {
			f.stopWorker()
		}
		if e.StopsRun() {
			n.partial = partialTurn{}
			f.result = e.Result
			f.stopped.fire()
		}
	})
}

// latest returns a copy of the news, and a channel that is closed when there is more.
func (f *Feed) latest() (news, <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	latest := f.news
	latest.progress = maps.Clone(latest.progress)
	return latest, f.changed.next()
}

// nextStop returns a channel that is closed when the run next stops being active.
func (f *Feed) nextStop() <-chan struct{} {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.stopped.next()
}

func (f *Feed) lastResult() *journal.State {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.result
}

// countWatcher adds 1 or -1 to the watchers, for whom the feed keeps recent entries.
func (f *Feed) countWatcher(change int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.watchers += change
	if f.watchers == 0 {
		f.recent = nil
	}
}

// keep spares watchers a reading of an entry. Its calls are copied here and in
// keptAfter, as a state changes the calls of the entries that it has applied.
func (f *Feed) keep(e journal.Entry) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.watchers == 0 {
		return
	}
	if len(f.recent) == maxRecent {
		f.recent = f.recent[1:]
	}
	e.Calls = slices.Clone(e.Calls)
	f.recent = append(f.recent, e)
}

// keptAfter returns the kept entries that follow seq, up to the first gap.
func (f *Feed) keptAfter(seq int64) []journal.Entry {
	f.mu.Lock()
	defer f.mu.Unlock()
	var entries []journal.Entry
	for _, e := range f.recent {
		if e.Seq == seq+1 {
			e.Calls = slices.Clone(e.Calls)
			entries = append(entries, e)
			seq = e.Seq
		}
	}
	return entries
}

// A signal wakes all who wait for it, and costs nothing while nobody does. Its owner's
// mutex guards it.
type signal struct{ waiting chan struct{} }

func (s *signal) next() <-chan struct{} {
	if s.waiting == nil {
		s.waiting = make(chan struct{})
	}
	return s.waiting
}

func (s *signal) fire() {
	if s.waiting != nil {
		close(s.waiting)
		s.waiting = nil
	}
}
