package endpoint

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// CheckReachable returns the error that a run's call to the target would now meet
// before anything is sent, such as that the endpoint is switched off.
func (s *Service) CheckReachable(ctx context.Context, scope auth.Scope, target Target) error {
	_, err := s.reach(ctx, scope, target)
	return err
}
