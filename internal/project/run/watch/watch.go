package watch

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// Watch passes send the run's events that follow the one with the id after. It returns
// nil once the run is not active or the process begins to stop, and an error from send
// as it is.
//
// send is called at once, and then at least every heartbeat, with no events if there are none.
func (h *Hub) Watch(ctx context.Context, scope auth.Scope, id string, after int64, send func([]run.Event) error) error {
	feed := h.Join(id)
	defer feed.Leave()
	feed.countWatcher(1)
	defer feed.countWatcher(-1)
	state, err := journal.Open(h.config.DB.Read(ctx), scope, id)
	if err != nil {
		return err
	}
	w := &watcher{state: state, after: after, mayHoldDeltas: after > 0}
	recheck := h.newRecheckTicker()
	defer recheck.Stop()
	mayHaveMissed := true // something that the feed does not know of
	for {
		news, changed := feed.latest()
		epoch := state.Epoch
		w.readEntries(feed.keptAfter(state.Seq))
		if mayHaveMissed || state.Seq < news.seq {
			entries, err := journal.EntriesAfter(h.config.DB.Read(ctx), id, state.Seq)
			if err != nil {
				return err
			}
			w.readEntries(entries)
		}
		workerMayNotKnow := mayHaveMissed || state.Epoch != epoch
		if state.Status == run.Running && workerMayNotKnow {
			h.notices.Send(notice{Run: id, Watched: true})
		}
		w.readNews(news)
		if err := send(w.takeEvents()); err != nil {
			return err
		}
		if !state.Status.Active() {
			return nil
		}
		select {
		case <-changed:
			mayHaveMissed = false
		case <-recheck.C:
			mayHaveMissed = true
		case <-h.config.Draining.Done():
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
