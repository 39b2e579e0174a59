package runcode

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// startTimeout is the time that an attempt has, beyond the code's own, for starting an
// interpreter. Moving the files in, and moving them out, each have as much.
const startTimeout = time.Minute

// A Run identifies the owner of an interpreter. Its priority decides who waits when all
// interpreters are taken.
type Run struct {
	ID       string
	Priority pool.Priority
}

// Prepare sets up t, a tool made from Describe, for one run: its calls go in order, and each
// waits for an interpreter before its timeout starts. Prepare itself starts nothing, and may
// be called again for the same run. The timeout is for a call outside any run: the loop sets
// none on a program, and the backend bounds each of its steps.
func (m *Manager) Prepare(t *tool.Tool, run Run, limits Limits) {
	t.InOrder = true
	t.RunsPrograms = true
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
	if call.Program == nil {
		call.Program = &tool.Program{}
	}
	if isOutsideRun := call.Program.Host == nil; isOutsideRun {
		call.Program.Host, call.Program.ShownBytes = noTools{}, math.MaxInt32
	}
	s, err := b.manager.acquire(ctx, b.run)
	if err != nil {
		return tool.Result{}, err
	}
	defer b.manager.unhold(s)
	result, err := s.execute(ctx, b.sandbox, call)
	if errors.Is(err, tool.ErrInterrupted) {
		b.manager.Release(b.run.ID)
		return tool.Result{}, nil
	}
	return result, err
}

// noTools is the host of a program that is no part of a run.
type noTools struct{}

func (noTools) Call(_ context.Context, batch tool.ProgramBatch) ([]tool.ProgramAnswer, error) {
	refusal := tool.ProgramAnswer{Status: "invalid", Text: "only a program of a run can call tools"}
	return slices.Repeat([]tool.ProgramAnswer{refusal}, len(batch.Calls)), nil
}

func (noTools) CaughtUp() bool { return true }

// execute runs a program in the session's interpreter, or in a new one if that does not have
// the state which the call expects.
func (s *session) execute(ctx context.Context, sandbox Sandbox, call tool.Call) (tool.Result, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.ctx, func() { cancel(errReleased) })()
	s.callMu.Lock()
	defer s.callMu.Unlock()
	if s.ctx.Err() != nil {
		return tool.Result{}, errReleased
	}

	if !s.hasStateFor(call) {
		s.closeInterpreter()
	}
	s.lastCall = call.ID
	var o outcome
	var err error
	if s.interpreter == nil {
		o, err = s.restart(ctx, sandbox, call)
	}
	if err == nil && o.ending == "" {
		o, err = s.runProgram(ctx, sandbox.Facts(), call)
		if o.ending == tool.Diverged {
			o.stopped = fmt.Errorf("this program was started again after a wait or a restart, and took another path: %w", o.stopped)
		}
	}
	if err != nil {
		return tool.Result{}, err
	}
	if o.stopped == nil {
		s.collectFiles(ctx, call.Program, &o)
	}
	if o.stopped != nil {
		s.closeInterpreter()
	}
	o.restarted, s.restarted = s.restarted, false
	o.hasFiles = len(call.Program.Given)+len(call.Program.Written) > 0
	call.Program.Ending, call.Program.Files, call.Program.Clock = o.ending, o.written, o.Clock
	return o.render(call.Program.ShownBytes)
}

// hasStateFor reports whether the interpreter is as the call expects it. It is if the last call
// here was the one before this, or an earlier attempt at this one. Otherwise another process
// has served the run in between.
func (s *session) hasStateFor(call tool.Call) bool {
	if call.Program.Replay != nil && s.lastRun == call.ID {
		return false // it must start from the same variables as the first time
	}
	return s.lastCall == call.Follows || s.lastCall == call.ID
}

// restart starts an interpreter, and runs in it again the programs whose variables the call
// expects. The outcome is empty unless one of them has diverged, which ends the call.
func (s *session) restart(ctx context.Context, sandbox Sandbox, call tool.Call) (outcome, error) {
	starting, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	interpreter, err := sandbox.Start(starting)
	if err != nil {
		return outcome{}, err
	}
	s.interpreter, s.folder, s.lastRun = interpreter, newFolder(), ""

	var earlier []tool.Call
	if replay := call.Program.Replay; replay != nil {
		earlier = replay.Earlier()
	}
	s.restarted = call.Follows != "" && len(earlier) == 0
	for _, before := range earlier {
		o, err := s.runProgram(ctx, sandbox.Facts(), before)
		if err != nil {
			s.closeInterpreter() // it has only some of the variables
			return outcome{}, err
		}
		if o.ending == tool.Diverged {
			return outcome{ending: tool.Diverged, stopped: fmt.Errorf("an earlier program was run again to bring back its variables, and took another path: %w", o.stopped)}, nil
		}
	}
	return outcome{}, nil
}
