package run

import (
	"maps"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A hub has a feed for each run that this process works on or watches.
type hub struct {
	mu    sync.Mutex
	feeds map[string]*feed
}

func newHub() *hub { return &hub{feeds: map[string]*feed{}} }

// join returns a run's feed, which lasts until all who joined it have left.
func (h *hub) join(id string) *feed {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.feeds[id] == nil {
		h.feeds[id] = &feed{}
	}
	h.feeds[id].members++
	return h.feeds[id]
}

func (h *hub) leave(id string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.feeds[id].members--; h.feeds[id].members == 0 {
		delete(h.feeds, id)
	}
}

// visit calls f with a run's feed, if it has one.
func (h *hub) visit(id string, f func(*feed)) {
	h.mu.Lock()
	feed := h.feeds[id]
	h.mu.Unlock()
	if feed != nil {
		f(feed)
	}
}

// A feed holds the latest news of a run. Watchers read it at their own pace, so
// a slow one neither delays the worker nor makes anything pile up.
type feed struct {
	members int // guarded by the hub

	mu         sync.Mutex
	news       news
	changed    signal
	rested     signal
	result     *state // of its last rest, if that was a completion in this process
	cancelled  bool
	stopWorker func()
	relaying   bool
	watchers   int
	recent     []entry // the last few that were committed in this process, while it has watchers
}

// maxRecent is enough for a watcher that keeps up. Any other reads the journal.
const maxRecent = 16

// news is how far a run's journal goes, and what is not in it.
type news struct {
	seq      int64
	draft    draft
	progress map[string]tool.Progress // by call id

	workers int // in this process
	asked   int // how often other processes have said that they watch
}

// A draft is an attempt at a turn. Its texts are only ever appended to.
type draft struct {
	attempt         int64 // differs from that of the run's other drafts
	turn            int   // how many turns precede it
	text, reasoning []byte
}

// latest returns the news, and a channel that is closed when there is more.
func (f *feed) latest() (news, <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	latest := f.news
	latest.progress = maps.Clone(latest.progress)
	return latest, f.changed.next()
}

// nextRest returns a channel that is closed when the run next stops being active.
func (f *feed) nextRest() <-chan struct{} {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.rested.next()
}

func (f *feed) update(change func(*news)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change(&f.news)
	f.changed.fire()
}

func (f *feed) lastResult() *state {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.result
}

// work marks the run as worked on here, until done. stop is called if it is cancelled.
func (f *feed) work(stop func()) (done func()) {
	f.update(func(n *news) {
		n.workers++
		if f.stopWorker = stop; f.cancelled {
			stop()
		}
	})
	return func() { f.update(func(n *news) { n.workers-- }) }
}

// watch has the feed keep recent entries, until done.
func (f *feed) watch() (done func()) {
	count := func(change int) {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.watchers += change; f.watchers == 0 {
			f.recent = nil
		}
	}
	count(1)
	return func() { count(-1) }
}

// keep spares watchers a reading of an entry. Each state gets calls of its own to change.
func (f *feed) keep(e entry) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.watchers > 0 {
		e.Calls = slices.Clone(e.Calls)
		f.recent = append(f.recent[max(0, len(f.recent)+1-maxRecent):], e)
	}
}

// keptAfter returns the entries that follow seq, for as far as it has each of them.
func (f *feed) keptAfter(seq int64) (entries []entry) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, e := range f.recent {
		if e.seq == seq+1 {
			e.Calls = slices.Clone(e.Calls)
			entries, seq = append(entries, e), e.seq
		}
	}
	return entries
}

func (f *feed) committed(e entry) {
	f.update(func(n *news) {
		if e.seq < n.seq {
			return
		}
		n.seq = e.seq
		for _, call := range e.Calls {
			delete(n.progress, call.ID)
		}
		if f.cancelled = f.cancelled || e.Status == Cancelled; f.cancelled && f.stopWorker != nil {
			f.stopWorker()
		}
		if e.Status != "" && !e.Status.Active() {
			n.draft, f.result = draft{}, e.result
			f.rested.fire()
		}
	})
}

func (f *feed) beginDraft(turn int) func(llm.Delta) {
	f.update(func(n *news) { n.draft = draft{attempt: rand.Int64(), turn: turn} })
	return func(delta llm.Delta) {
		f.update(func(n *news) {
			n.draft.text = append(n.draft.text, delta.Text...)
			n.draft.reasoning = append(n.draft.reasoning, delta.Reasoning...)
		})
	}
}

func (f *feed) report(callID string, progress tool.Progress) {
	f.update(func(n *news) {
		if n.progress == nil {
			n.progress = map[string]tool.Progress{}
		}
		n.progress[callID] = progress
	})
}

// A signal wakes all who wait for it, and costs nothing while nobody does.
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
