package record

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

type startupKey struct{}

// Startup runs work, which discovers endpoints' tools, in the background at the start of
// a process. Until the returned channel is closed, LookUp makes everyone else wait, so
// that nobody sees the tools of an earlier start. Call it at most once, before any LookUp.
func (s *Store) Startup(ctx context.Context, work func(context.Context)) <-chan struct{} {
	started := make(chan struct{})
	s.started = started
	go func() {
		defer close(started)
		work(context.WithValue(ctx, startupKey{}, true))
	}()
	return started
}

func (s *Store) awaitStartup(ctx context.Context) error {
	isStartupWork := ctx.Value(startupKey{}) != nil
	if s.started == nil || isStartupWork {
		return nil
	}
	select {
	case <-s.started:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// ForgetPlatformTools has the built-in endpoint's tools discovered again at their next use.
// It is for the start of a process, whose Python, limits and sandbox may not be those
// that the stored tools describe.
func ForgetPlatformTools(tx *db.Tx) error {
	_, err := tx.Exec(`UPDATE endpoints SET discovered = FALSE WHERE source = $1`, endpoint.BuiltIn)
	return err
}
