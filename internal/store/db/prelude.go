package db

import "context"

type preludeKey struct{}

// WithPrelude returns a context whose writes each begin with prelude, in the same
// transaction. An error from prelude is the write's, which then does nothing.
func WithPrelude(ctx context.Context, prelude func(*Tx) error) context.Context {
	return context.WithValue(ctx, preludeKey{}, prelude)
}

func (tx *Tx) runPrelude() error {
	if prelude, ok := tx.Value(preludeKey{}).(func(*Tx) error); ok {
		return prelude(tx)
	}
	return nil
}
