package endpoint

import "context"

type settlingKey struct{}

// Settle has work discover endpoints in the background, at the start of a process.
// Until the channel is closed, whoever else looks an endpoint up waits, and so never
// sees the tools of an earlier start. It comes before any such caller, and Close after its end.
func (s *Service) Settle(ctx context.Context, work func(context.Context)) <-chan struct{} {
	settled := make(chan struct{})
	s.settled = settled
	go func() {
		defer close(settled)
		work(context.WithValue(ctx, settlingKey{}, true))
	}()
	return settled
}

func (s *Service) awaitSettled(ctx context.Context) error {
	if s.settled == nil || ctx.Value(settlingKey{}) != nil {
		return nil
	}
	select {
	case <-s.settled:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
