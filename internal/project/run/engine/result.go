package engine

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/window"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// CallResult returns all of a call's result or, if it is not OK, of its error. It never
// returns a part, which would pass for the whole.
func (s *Service) CallResult(ctx context.Context, scope auth.Scope, runID, callID string) (run.Download, error) {
	state, err := journal.Load(s.DB.Read(ctx), scope, runID)
	if err != nil {
		return run.Download{}, err
	}
	call, found := state.Call(callID)
	if !found {
		return run.Download{}, fault.NotFound("call", callID)
	}
	if err := mustHaveWholeText(call); err != nil {
		return run.Download{}, err
	}
	text, err := call.WholeText(ctx, func(ctx context.Context, blob tool.Blob) ([]byte, error) {
		return s.readForDownload(ctx, runID, blob)
	})
	return run.Download{Name: call.ID + ".txt", Data: []byte(text)}, err
}

func mustHaveWholeText(call loop.Call) error {
	restIsLost := call.Truncated && call.Whole.IsZero() && call.Excerpt == window.Span{}
	switch {
	case !call.Status.Final():
		return fault.Conflict("the call has no result yet; its status is %s", call.Status)
	case call.Status == loop.HandedOver:
		return fault.Conflict("the call was handed over to the program or the check that started the run, so its result is not known here")
	case restIsLost:
		return fault.Conflict("only a part of this result was kept, as release 0.1 stored no more; the run's tool_calls have that part")
	default:
		return nil
	}
}
