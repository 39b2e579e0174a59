package run

import (
	"context"
	"time"
)

const pollInterval = 50 * time.Millisecond

// Poll is Wait for something that is made of many runs, whose changes are too many to
// announce. It looks again until that is not busy, patience runs out, or Drain is called.
func (s *Service) Poll(ctx context.Context, patience time.Duration, look func() (busy bool, err error)) error {
	for deadline := time.Now().Add(patience); ; {
		if busy, err := look(); err != nil || !busy || !time.Now().Before(deadline) || s.Draining() {
			return err
		}
		select {
		case <-time.After(pollInterval):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
