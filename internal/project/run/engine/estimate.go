package engine

import (
	"context"
)

// EstimateTokens returns the size of a prepared run's first request, before anything is done
// to make it fit. It is the estimate by which the window is kept, and no provider's count.
func (s *Service) EstimateTokens(ctx context.Context, p Prepared) (int, error) {
	l, _, err := s.newLoop(ctx, p.state)
	if err != nil {
		return 0, err
	}
	return l.Estimate(&p.state.Conversation), nil
}
