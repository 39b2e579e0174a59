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

// startAllowance is the time that an attempt has, beyond the code's own, for
// starting an interpreter.
const startAllowance = time.Minute

// A Run is who an interpreter belongs to.
type Run struct {
	ID       string
	Priority pool.Priority
}

// Prepare makes the run's calls of t, a tool made from Describe, go in order and
// wait for an interpreter. It starts nothing, and may be called again for a run.
func (m *Manager) Prepare(t *tool.Tool, run Run, limits Limits) {
	t.InOrder = true
	t.TimeoutMS = int((limits.Timeout + startAllowance).Milliseconds())
	t.Reserve = func(ctx context.Context) (func(), error) {
		s, err := m.hold(ctx, run)
		if err != nil {
			return nil, err
		}
		return func() { m.letGo(s) }, nil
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

func (b backend) Call(ctx context.Context, call tool.Call) (tool.Result, error) {
	var arguments struct {
		Code string `json:"code"`
	}
	if err := json.Unmarshal(call.Arguments, &arguments); err != nil {
		return tool.Result{}, err
	}
	s, err := b.manager.hold(ctx, b.run)
	if err != nil {
		return tool.Result{}, err
	}
	defer b.manager.letGo(s)
	return s.execute(ctx, b.sandbox, call, arguments.Code)
}

// execute runs code in the session's interpreter, or in a new one if that does
// not have the state which the call expects.
func (s *session) execute(ctx context.Context, sandbox Sandbox, call tool.Call, code string) (tool.Result, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.life, func() { cancel(errReleased) })()
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.life.Err() != nil {
		return tool.Result{}, errReleased
	}

	if s.lastCall != call.Follows && s.lastCall != call.ID {
		s.stop() // another process has served the run since
	}
	s.lastCall = call.ID
	if s.interpreter == nil {
		interpreter, err := sandbox.Start(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		s.interpreter, s.restarted = interpreter, call.Follows != ""
	}

	timeout := sandbox.Facts().Limits.Timeout
	ctx, stopTimer := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the code ran past the time limit of %g s", timeout.Seconds()))
	defer stopTimer()
	out, err := s.interpreter.Run(ctx, code)
	if notSent, ok := errors.AsType[*tool.Failure](err); ok {
		return tool.Result{}, notSent
	}
	if err != nil {
		s.stop()
	}
	restarted := s.restarted
	s.restarted = false
	return render(out, restarted, err)
}
