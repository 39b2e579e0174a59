package db

import "context"

type hookKey struct{}

// WithWriteHook returns a context whose writes each begin by calling hook, in the
// same transaction. If hook fails, the write does nothing and returns that error.
// It lets a request's Idempotency-Key be stored with whatever the request writes first.
func WithWriteHook(ctx context.Context, hook func(*Tx) error) context.Context {
	return context.WithValue(ctx, hookKey{}, hook)
}

// runHook calls the hook of the write's context, if it has one.
func (tx *Tx) runHook() error {
	if hook, ok := tx.Value(hookKey{}).(func(*Tx) error); ok {
		return hook(tx)
	}
	return nil
}
