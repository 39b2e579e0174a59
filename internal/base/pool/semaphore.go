package pool

import "context"

// A semaphore has a number of slots. A nil one has no limit.
type semaphore struct {
	local  chan struct{} // taken first, so that at most its size of this process's attempts wait in the ledger
	ledger Ledger        // nil unless the slots are shared with other processes
	name   string
}

func newSemaphore(ledger Ledger, name string, size int) *semaphore {
	return &semaphore{local: make(chan struct{}, size), ledger: ledger, name: name}
}

// heldSlots are the slots that one attempt has taken so far.
type heldSlots struct {
	local  []*semaphore
	shared []func()
}

// take waits for a slot of s. If it fails, h may still have gained the local half of one, which release
// gives back.
func (h *heldSlots) take(ctx context.Context, s *semaphore) error {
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
	if err != nil {
		return err
	}
	h.shared = append(h.shared, release)
	return nil
}

func (h *heldSlots) release() {
	for _, release := range h.shared {
		release()
	}
	for _, s := range h.local {
		<-s.local
	}
}
