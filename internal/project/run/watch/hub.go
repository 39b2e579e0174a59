// Package watch owns following a run while it goes on: waiting for it to stop, and
// streaming its events.
//
// A [Hub] has a [Feed] for each run that its process works on or watches. The engine
// announces each committed entry to it, and the worker adds what is not stored: the text
// of the turn in progress, and the progress of calls. The hub relays both to the hubs
// of other processes. A feed is only a shortcut: whoever misses something reads the journal.
package watch

import (
	"context"
	"sync"
	"time"

	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/cluster"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// heartbeat is short enough to keep a quiet stream open through common proxies.
const heartbeat = 15 * time.Second

// Config is what a Hub works with.
type Config struct {
	DB      *db.DB
	Cluster *cluster.Cluster
	// Draining is done once the process is stopping, which ends every Wait, Watch and Poll.
	Draining context.Context
	// OnCancel is called, in a goroutine of its own, for each run that another process cancels.
	OnCancel func(runID string)
}

// A Hub passes the news of runs to those who follow them. A process has one.
type Hub struct {
	config  Config
	notices cluster.Topic[notice]

	mu    sync.Mutex
	feeds map[string]*Feed // by run id
}

// NewHub returns a Hub that hears from the cluster's other processes.
func NewHub(config Config) *Hub {
	h := &Hub{config: config, feeds: map[string]*Feed{}}
	h.notices = cluster.NewTopic(config.Cluster, "runs", h.receive)
	return h
}

// Join returns a run's feed, which lasts until all who have joined it have called Leave.
func (h *Hub) Join(runID string) *Feed {
	h.mu.Lock()
	defer h.mu.Unlock()
	feed := h.feeds[runID]
	if feed == nil {
		feed = &Feed{hub: h, runID: runID}
		h.feeds[runID] = feed
	}
	feed.members++
	return feed
}

// Leave undoes one Join.
func (f *Feed) Leave() {
	f.hub.mu.Lock()
	defer f.hub.mu.Unlock()
	f.members--
	if f.members == 0 {
		delete(f.hub.feeds, f.runID)
	}
}

// feedOf returns a run's feed, or nil if nobody here has joined it.
func (h *Hub) feedOf(runID string) *Feed {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.feeds[runID]
}

// Announce tells those who follow a run, in any process, of an entry that has been
// committed. It does not block.
func (h *Hub) Announce(runID string, e journal.Entry) {
	if feed := h.feedOf(runID); feed != nil {
		feed.keep(e)
		feed.committed(e)
	}
	// Nobody can follow a run before its first entry. A worker's steps are many, so
	// they are relayed only on request.
	isRoutineStep := e.IsWorkersStep() && e.Status == ""
	if e.Seq > 1 && !isRoutineStep {
		h.notices.Send(notice{Run: runID, Seq: e.Seq, Status: e.Status})
	}
}

// newRecheckTicker ticks when those who follow a run should read the database again,
// in case another process's notice has been lost.
func (h *Hub) newRecheckTicker() *time.Ticker {
	if h.config.Cluster.Shared() {
		return time.NewTicker(2 * time.Second)
	}
	return time.NewTicker(heartbeat)
}
