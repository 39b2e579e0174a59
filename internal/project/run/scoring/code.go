package scoring

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/score"
)

func (s *Service) verifyCode(context.Context, auth.Scope, string) error {
	return fault.Invalid("", "needs a sandbox")
}

func (s *Service) runCode(ctx context.Context, scope auth.Scope, code string, _ Subject) (score.Value, error) {
	return score.Value{}, s.verifyCode(ctx, scope, code)
}
