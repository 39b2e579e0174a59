package watch

import (
	"context"
	"errors"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// ErrDraining ends the following of a run, which goes on in another process or after a restart.
var ErrDraining = errors.New("the server is stopping")

// A Follower stays with a run through its stops, which Wait and Watch do not. It is for one
// goroutine, which must call Close.
type Follower struct {
	// OnProgress, if set, gets the newest report of the run's backends whenever there is one.
	OnProgress func(tool.Progress)
	// OnQuiet, if set, is called at least every heartbeat of a wait.
	OnQuiet func()

	hub      *Hub
	feed     *Feed
	scope    auth.Scope
	recheck  *time.Ticker
	reported tool.Progress
	askedAt  int64 // the run's seq when its worker was last asked to relay
}

// Follow returns a Follower of a run.
func (h *Hub) Follow(scope auth.Scope, id string) *Follower {
	return &Follower{hub: h, feed: h.Join(id), scope: scope, recheck: h.newRecheckTicker(), askedAt: -1}
}

// Close ends the following.
func (f *Follower) Close() {
	f.recheck.Stop()
	f.feed.Leave()
}

// UntilStopped returns the run's state once it is not active. Others may have the same
// state, so it must not be changed.
func (f *Follower) UntilStopped(ctx context.Context) (*journal.State, error) {
	for {
		stopped := f.feed.nextStop() // before the read, so that no stop falls between the two
		state, err := f.stateIfStopped(ctx)
		if err != nil || state != nil {
			f.passProgress()
			return state, err
		}
		if err := f.sleep(ctx, stopped); err != nil {
			return nil, err
		}
	}
}

// UntilAfter returns once the run has an entry after seq.
func (f *Follower) UntilAfter(ctx context.Context, seq int64) error {
	for {
		_, changed := f.feed.latest()
		entries, err := journal.EntriesAfter(f.hub.config.DB.Read(ctx), f.feed.runID, seq)
		if err != nil || len(entries) > 0 {
			return err
		}
		if err := f.sleep(ctx, changed); err != nil {
			return err
		}
	}
}

func (f *Follower) stateIfStopped(ctx context.Context) (*journal.State, error) {
	if result := f.feed.lastResult(); result != nil {
		return result, nil
	}
	r := f.hub.config.DB.Read(ctx)
	status, err := journal.ReadStatus(r, f.scope, f.feed.runID)
	if err != nil || status.Active() {
		return nil, err
	}
	state, err := journal.Load(r, f.scope, f.feed.runID)
	if err != nil || state.Status.Active() {
		return nil, err
	}
	return state, nil
}

// sleep returns once wake is closed, or when it is time to read the database again.
func (f *Follower) sleep(ctx context.Context, wake <-chan struct{}) error {
	for {
		select {
		case <-f.passProgress():
		case <-wake:
			return nil
		case <-f.recheck.C:
			f.askedAt = -1 // a notice may have been lost
			if f.OnQuiet != nil {
				f.OnQuiet()
			}
			return nil
		case <-f.hub.config.Draining.Done():
			return f.awaitWorker(ctx)
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// awaitWorker is sleep in a process that is stopping. An attempt in flight may still end here.
func (f *Follower) awaitWorker(ctx context.Context) error {
	news, changed := f.feed.latest()
	switch {
	case f.feed.lastResult() != nil:
		return nil
	case news.workers == 0:
		return ErrDraining
	}
	select {
	case <-changed:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// passProgress gives OnProgress a new report, and returns a channel that is closed when there
// may be another. It is nil if nobody wants them.
func (f *Follower) passProgress() <-chan struct{} {
	if f.OnProgress == nil {
		return nil
	}
	news, changed := f.feed.latest()
	if news.workers == 0 && news.seq != f.askedAt {
		f.askedAt = news.seq
		f.hub.notices.Send(notice{Run: f.feed.runID, Watched: true})
	}
	if news.report != f.reported {
		f.reported = news.report
		f.OnProgress(news.report)
	}
	return changed
}
