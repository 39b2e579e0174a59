package pool

import "context"

// A semaphore has a number of slots. A nil one has no limit.
type semaphore struct {
	local  chan struct{} // comes first, so that only so many wait in the ledger
	ledger Ledger        // nil unless other processes have slots too
	name   string
}

func newSemaphore(ledger Ledger, name string, size int) *semaphore {
	return &semaphore{local: make(chan struct{}, size), ledger: ledger, name: name}
}

// A holding is the slots that one attempt has taken.
type holding struct {
	local  []*semaphore
	shared []func()
}

func (h *holding) take(ctx context.Context, s *semaphore) error {
	if s == nil {
		return nil
	}
	select {
	case s.local <- struct{}{}:
		h.local = append(h.local, s)
	case <-ctx.Done():
		return ctx.Err()
	}
	if s.ledger == nil {
		return nil
	}
	release, err := s.ledger.Take(ctx, s.name, cap(s.local))
	if err == nil {
		h.shared = append(h.shared, release)
	}
	return err
}

func (h *holding) release() {
	for _, release := range h.shared {
		release()
	}
	for _, s := range h.local {
		<-s.local
	}
}
