package runcode

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// startTimeout is the time that an attempt has, beyond the code's own, for
// starting an interpreter.
const startTimeout = time.Minute

// A Run identifies the owner of an interpreter. Its priority decides who waits when all
// interpreters are taken.
type Run struct {
	ID       string
	Priority pool.Priority
}

// Prepare sets up t, a tool made from Describe, for one run: its calls go in order, and each
// waits for an interpreter before its timeout starts. Prepare itself starts nothing, and may
// be called again for the same run.
func (m *Manager) Prepare(t *tool.Tool, run Run, limits Limits) {
	t.InOrder = true
	t.TimeoutMS = int((limits.Timeout + startTimeout).Milliseconds())
	t.Reserve = func(ctx context.Context) (func(), error) {
		s, err := m.acquire(ctx, run)
		if err != nil {
			return nil, err
		}
		return func() { m.unhold(s) }, nil
	}
}

// Backend executes the run's calls in its interpreter, which it starts in the
// sandbox if the run has none.
func (m *Manager) Backend(sandbox Sandbox, run Run) tool.Backend { return backend{m, sandbox, run} }

type backend struct {
	manager *Manager
	sandbox Sandbox
	run     Run
}

// Call implements tool.Backend.
func (b backend) Call(ctx context.Context, call tool.Call) (tool.Result, error) {
	var arguments struct {
		Code string `json:"code"`
	}
	if err := json.Unmarshal(call.Arguments, &arguments); err != nil {
		return tool.Result{}, err
	}
	s, err := b.manager.acquire(ctx, b.run)
	if err != nil {
		return tool.Result{}, err
	}
	defer b.manager.unhold(s)
	return s.execute(ctx, b.sandbox, call, arguments.Code)
}

// execute runs code in the session's interpreter, or in a new one if that does
// not have the state which the call expects.
func (s *session) execute(ctx context.Context, sandbox Sandbox, call tool.Call, code string) (tool.Result, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.ctx, func() { cancel(errReleased) })()
	s.callMu.Lock()
	defer s.callMu.Unlock()
	if s.ctx.Err() != nil {
		return tool.Result{}, errReleased
	}

	// The state is current if the last call here was the one before this, or an earlier
	// attempt at this one. Otherwise another process has served the run in between.
	isCurrent := s.lastCall == call.Follows || s.lastCall == call.ID
	if !isCurrent {
		s.closeInterpreter()
	}
	s.lastCall = call.ID
	if s.interpreter == nil {
		interpreter, err := sandbox.Start(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		s.interpreter = interpreter
		s.restarted = call.Follows != ""
	}

	timeout := sandbox.Facts().Limits.Timeout
	ctx, stopTimer := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the code ran past the time limit of %g s", timeout.Seconds()))
	defer stopTimer()
	out, err := s.interpreter.Run(ctx, code)
	if notSent, ok := errors.AsType[*tool.Failure](err); ok {
		return tool.Result{}, notSent
	}
	if err != nil {
		s.closeInterpreter()
	}
	restarted := s.restarted
	s.restarted = false
	return render(out, restarted, err)
}
