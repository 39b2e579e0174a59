// Package flight shares one piece of work among all who ask for it at the same time.
package flight

import (
	"context"
	"sync"

	"golang.org/x/sync/singleflight"
)

// A Group runs shared work that returns a T. Its zero value is ready for use.
type Group[T any] struct {
	calls   singleflight.Group
	running sync.WaitGroup
}

// Do calls work and returns its result. Whoever asks with the same key before it has
// returned gets the same result. A caller whose context ends stops waiting, but the work
// goes on, for the others and so that it is never left half done.
func (g *Group[T]) Do(ctx context.Context, key string, work func(context.Context) (T, error)) (T, error) {
	var result T
	done := make(chan error, 1)
	g.running.Go(func() {
		shared, err, _ := g.calls.Do(key, func() (any, error) { return work(context.WithoutCancel(ctx)) })
		result = shared.(T)
		done <- err
	})
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		var zero T
		return zero, context.Cause(ctx)
	}
}

// Wait returns once all the work that has begun has ended.
func (g *Group[T]) Wait() { g.running.Wait() }
