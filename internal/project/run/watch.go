package run

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// heartbeat is short enough to keep a quiet stream open through common proxies.
const heartbeat = 15 * time.Second

// rechecks ticks when those who wait for a run should read the database again, in
// case another process's notice has been lost.
func (s *Service) rechecks() *time.Ticker {
	if s.Cluster.Shared() {
		return time.NewTicker(2 * time.Second)
	}
	return time.NewTicker(heartbeat)
}

// Watch passes send the run's events that follow the one with the id after, and
// returns once the run is not active. send is called at once, and then at least
// every heartbeat, with no events if there are none.
func (s *Service) Watch(ctx context.Context, scope auth.Scope, id string, after int64, send func([]Event) error) error {
	feed := s.hub.join(id)
	defer s.hub.leave(id)
	defer feed.watch()()
	run, err := open(s.DB.Read(ctx), scope, id)
	if err != nil {
		return err
	}
	w := &watcher{run: run, after: after, mayHoldDeltas: after > 0}
	rechecks := s.rechecks()
	defer rechecks.Stop()
	for reread := true; ; {
		news, changed := feed.latest()
		epoch := run.epoch
		w.readEntries(feed.keptAfter(run.seq))
		if reread || run.seq < news.seq {
			entries, err := entriesAfter(s.DB.Read(ctx), id, run.seq)
			if err != nil {
				return err
			}
			w.readEntries(entries)
		}
		if run.Status == Running && (reread || run.epoch != epoch) {
			s.notices.Send(notice{Run: id, Watched: true})
		}
		w.readNews(news)
		if err := send(w.events); err != nil || !run.Status.Active() {
			return err
		}
		w.events, reread = nil, false
		select {
		case <-changed:
		case <-rechecks.C:
			reread = true
		case <-s.draining.Done():
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// A watcher turns a run's journal and news into events for one reader.
type watcher struct {
	run    *state
	after  int64 // the reader has the durable events up to this id
	lastID int64
	events []Event // not yet sent

	attempt         int64 // of the draft that the reader has part of
	text, reasoning strings.Builder
	mayHoldDeltas   bool // from a connection before this one
	progress        map[string]tool.Progress
}

func (w *watcher) readEntries(entries []entry) {
	for _, e := range entries {
		w.run.apply(e)
		for _, data := range w.run.events(e) {
			if w.lastID++; w.lastID <= w.after {
				continue
			}
			if turn, ok := data.(*TurnEvent); ok {
				w.finishTurn(llm.Message{Parts: turn.Message.Content}.Text(), turn.Message.Reasoning)
			}
			w.events = append(w.events, Event{ID: w.lastID, Data: data})
		}
	}
}

// finishTurn sends whatever the reader lacks of a turn's texts.
func (w *watcher) finishTurn(text, reasoning string) {
	if !strings.HasPrefix(text, w.text.String()) || !strings.HasPrefix(reasoning, w.reasoning.String()) {
		w.reset()
	}
	w.delta(text[w.text.Len():], reasoning[w.reasoning.Len():])
	w.forgetDeltas()
}

func (w *watcher) readNews(n news) {
	if w.run.Status != Running {
		return
	}
	if d := n.draft; d.turn == len(w.run.turns) {
		shrunk := len(d.text) < w.text.Len() || len(d.reasoning) < w.reasoning.Len() // as it is being relayed afresh
		if shrunk || d.attempt != w.attempt && w.text.Len()+w.reasoning.Len() > 0 {
			w.reset()
		}
		w.attempt = d.attempt
		w.delta(string(d.text[w.text.Len():]), string(d.reasoning[w.reasoning.Len():]))
	}
	for _, id := range slices.Sorted(maps.Keys(n.progress)) {
		if n.progress[id] != w.progress[id] && n.seq >= w.run.seq {
			w.events = append(w.events, Event{Data: &ProgressEvent{CallID: id, Progress: n.progress[id]}})
		}
	}
	w.progress = n.progress
}

func (w *watcher) delta(text, reasoning string) {
	if text == "" && reasoning == "" {
		return
	}
	if w.mayHoldDeltas {
		w.reset()
	}
	w.text.WriteString(text)
	w.reasoning.WriteString(reasoning)
	w.events = append(w.events, Event{Data: &DeltaEvent{Text: text, Reasoning: reasoning}})
}

func (w *watcher) reset() {
	w.events = append(w.events, Event{Data: &ResetEvent{}})
	w.forgetDeltas()
}

func (w *watcher) forgetDeltas() {
	w.text.Reset()
	w.reasoning.Reset()
	w.mayHoldDeltas = false
}
