package loop

import (
	"context"
	"errors"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// This file runs the calls that are programs. A program's own calls are ordinary ones, which
// programcalls.go adds to its turn.
//
// An interpreter is not durable, so nothing depends on one that waits. If a program's call needs a
// person, the program is ended. It runs again from its start once all its calls are final, and
// is then answered from the journal until it has caught up. The same happens after a crash.

// errParked says that a program has made a call that waits for a person.
var errParked = errors.New("the program waits for a person")

// hasCallsFromCode reports whether the run's programs may call any tools. Only then are they run again.
func (l *Loop) hasCallsFromCode() bool {
	return slices.ContainsFunc(l.Bindings, func(b Binding) bool { return b.FromCode })
}

// A programRunner runs the programs of the last turn, one after another.
//
// The round's other calls run meanwhile, through pointers into the turn's calls. So the runner
// calls awaitOthers before it adds to those, or reads any that is not a program's.
type programRunner struct {
	*Loop
	conversation *Conversation
	awaitOthers  func() error
	follows      string // as in tool.Call
}

// run is Loop.executeSequence for programs.
func (r *programRunner) run(ctx context.Context, t *tool.Tool, programs sequence) error {
	for _, program := range programs {
		call := *program // the turn's calls move as they grow
		err := r.execute(ctx, t, &call, r.attempt)
		if errors.Is(err, errParked) {
			call.Status, call.Error = Pending, ""
			err = r.Journal.RecordCall(ctx, call)
		}
		r.conversation.LastTurn().SetCall(call)
		if err != nil || !call.Status.Final() {
			return err
		}
		r.follows = call.ID
	}
	return nil
}

// attempt is the attemptFunc of a program. It sets no timeout, as only the backend knows how
// much of the time is the program's own.
func (r *programRunner) attempt(ctx context.Context, t *tool.Tool, call *Call) (*tool.Failure, error) {
	slots, err := r.acquire(ctx, t)
	if err != nil {
		return nil, err
	}
	defer slots.release()
	host := &programHost{runner: r, tool: t, parent: call, slots: &slots, past: newPast(r.conversation.LastTurn(), call)}
	host.isStartStored = call.Status != Running
	wasParked := call.Status == Pending && call.Attempts > 0 && call.Error == ""
	if !wasParked {
		call.Attempts++
	}
	if err := r.recordStart(ctx, call); err != nil {
		return nil, err
	}

	program := host.program()
	result, err := r.sendCall(ctx, t, call, tool.Call{Follows: r.follows, Program: program})
	if host.interruption != nil {
		return nil, host.interruption
	}
	if err == nil {
		host.keepReport(program)
		result.Text = noteEdits(host.calls()) + result.Text
		call.succeed(result, r.Limits)
		return nil, nil
	}
	failure, err := failureOf(ctx, err)
	if err != nil {
		return nil, err
	}
	host.keepReport(program)
	told := *failure
	told.Message = withCallsMade(failure.Message, host.calls(), program)
	return &told, nil
}

// program returns what the backend gets beside the code.
func (h *programHost) program() *tool.Program {
	c := h.runner.conversation
	program := &tool.Program{
		Given: c.GivenFiles(), Written: c.WrittenFiles(), ReadBlob: h.readBlob,
		ShownBytes: h.parent.shownBytes(h.runner.Limits), Host: h,
	}
	if h.parent.Seed != "" {
		program.Replay = &tool.Replay{Seed: h.parent.Seed, Clock: h.past.clock, Earlier: h.earlierPrograms}
	}
	return program
}

// keepReport gives the program's call what the backend has reported of it.
func (h *programHost) keepReport(program *tool.Program) {
	h.parent.Files = program.Files
	if program.Replay != nil && program.Ending != "" {
		h.keepReadings(program.Clock)
		h.parent.Ending, h.parent.Clock = program.Ending, h.readings
	}
}

// readBlob interrupts the program on any error but that a blob is gone for good.
func (h *programHost) readBlob(ctx context.Context, blob tool.Blob) ([]byte, error) {
	data, err := h.runner.Journal.ReadBlob(ctx, blob)
	if err != nil && !errors.Is(err, ErrNoBlob) {
		return nil, h.interrupt(err)
	}
	return data, err
}

// earlierPrograms returns those that have left the variables which this one expects, each
// with the files that the run had then. They are the ones since the interpreter was last lost
// in a way that the model knows of.
func (h *programHost) earlierPrograms() (earlier []tool.Call) {
	var given, written []tool.File
	for _, exchange := range h.runner.conversation.Exchanges {
		given = newestByName(slices.Concat(given, exchange.Files))
		for i := range exchange.Turns {
			turn := &exchange.Turns[i]
			for j := range turn.ModelCalls() {
				call := &turn.Calls[j]
				switch {
				case call.ID == h.parent.ID:
					return earlier
				case call.Name != h.parent.Name:
					continue
				case call.Ending == tool.Finished || call.Ending == tool.Raised:
					earlier = append(earlier, h.rerun(turn, call, given, written))
				case call.hasLostVariables():
					earlier = nil
				}
				written = newestByName(slices.Concat(written, call.Files))
			}
		}
	}
	return earlier
}

// hasLostVariables reports whether a final program that did not run to its end here has left
// no variables, even of earlier programs. One that never ran has left them as they were.
func (c *Call) hasLostVariables() bool {
	ranWithoutSeed := c.Seed == "" && c.Attempts > 0 // in the run that this one is a fork of
	return c.Ending != "" || c.Recorded || c.Replaced || ranWithoutSeed
}

// rerun returns the request that runs a finished program again.
func (h *programHost) rerun(turn *Turn, call *Call, given, written []tool.File) tool.Call {
	past := newPast(turn, call)
	return tool.Call{ID: call.ID, Arguments: []byte(call.Arguments), Program: &tool.Program{
		Given: given, Written: written, ReadBlob: h.readBlob, Host: past,
		Replay: &tool.Replay{Seed: call.Seed, Clock: past.clock, Ended: call.Ending},
	}}
}
