package loop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

const (
	// maxCallsAtOnce bounds how many of a program's calls are in flight.
	maxCallsAtOnce = 32
	// fromCodeResultBytes is how much of a result a program's call holds itself. The rest is in a
	// blob, as a journal is read whole, and one program can add a thousand calls to it.
	fromCodeResultBytes = 8 << 10
	// maxNamesSuggested bounds the tools that an error lists.
	maxNamesSuggested = 20
)

// A programHost is the tool.ProgramHost of one attempt at a program of the last turn.
type programHost struct {
	runner *programRunner
	tool   *tool.Tool
	parent *Call
	slots  *heldSlots
	past   *programPast

	readings     []tool.ClockReading // that no call holds yet
	keptReadings int                 // of this attempt, in calls or not
	interruption error               // why the program cannot go on: errParked, or what stops the loop

	isStartStored bool // the journal has this attempt; recordStart skips a call that is Running already

	// These are set at the program's first new call.
	gate       *gate
	index      bindingIndex
	roundsLeft []int // of each binding, before this round
}

// CaughtUp implements tool.ProgramHost.
func (h *programHost) CaughtUp() bool { return h.past.CaughtUp() }

// Call implements tool.ProgramHost.
func (h *programHost) Call(ctx context.Context, batch tool.ProgramBatch) ([]tool.ProgramAnswer, error) {
	h.keepReadings(batch.Clock)
	return h.past.answer(batch, func(fresh []tool.ProgramCall) error {
		if err := h.makeCalls(ctx, fresh); err != nil {
			return h.interrupt(err)
		}
		return nil
	})
}

func (h *programHost) interrupt(reason error) error {
	h.interruption = reason
	return tool.ErrInterrupted
}

func (h *programHost) keepReadings(readings []tool.ClockReading) {
	if h.parent.Seed == "" {
		return
	}
	room := max(0, tool.MaxClockReadings-len(h.past.clock)-h.keptReadings)
	readings = readings[:min(len(readings), room)]
	h.readings = append(h.readings, readings...)
	h.keptReadings += len(readings)
}

// makeCalls adds calls to the turn, and returns nil once all are final. The program gives up
// its slot meanwhile, as its calls may need that very one.
func (h *programHost) makeCalls(ctx context.Context, asked []tool.ProgramCall) error {
	r := h.runner
	h.slots.releaseShared()
	if err := r.awaitOthers(); err != nil {
		return err
	}
	if !h.isStartStored {
		// Otherwise a program that has made writes would be shown as one that never began.
		if err := r.Journal.RecordCall(ctx, *h.parent); err != nil {
			return err
		}
		h.isStartStored = true
	}
	calls := h.newCalls(asked)
	calls[0].Clock, h.readings = h.readings, nil
	if err := r.Journal.RecordNewCalls(ctx, calls); err != nil {
		return err
	}
	turn := r.conversation.LastTurn()
	turn.Calls = append(turn.Calls, calls...)
	added := turn.Calls[len(turn.Calls)-len(calls):]
	var runnable []*Call
	for i := range added {
		if added[i].Status.Runnable() {
			runnable = append(runnable, &added[i])
		}
	}
	if err := r.executeFromCode(ctx, runnable); err != nil {
		return err
	}
	if slices.ContainsFunc(added, func(call Call) bool { return !call.Status.Final() }) {
		return errParked
	}
	shared, err := r.AdmitCall(ctx, h.tool)
	if err == nil {
		h.slots.shared = shared
	}
	return err
}

// newCalls is Loop.newCalls for a program.
func (h *programHost) newCalls(asked []tool.ProgramCall) []Call {
	r := h.runner
	if h.gate == nil {
		turns := r.conversation.current().Turns
		h.gate = new(r.newGate(r.conversation))
		h.index = r.newBindingIndex()
		h.roundsLeft = r.countRounds(turns[:len(turns)-1], h.index).left
	}
	calls := make([]Call, len(asked))
	for i := range asked {
		bound := h.index.lookUp(asked[i].Name)
		calls[i] = newCall(llm.ToolCall{Name: asked[i].Name, Arguments: asked[i].Arguments}, h.parent.Round, bound.Tool)
		call := &calls[i]
		call.ParentID = h.parent.ID
		call.MaxResultBytes = min(call.shownBytes(r.Limits), fromCodeResultBytes)
		if err := h.validate(asked[i], bound); err != nil {
			call.fail(Invalid, err.Error(), r.Limits)
		} else {
			h.gate.admit(call, bound.Tool, calls[:i])
		}
	}
	return calls
}

// validate reports why a program's call must not reach a backend.
func (h *programHost) validate(call tool.ProgramCall, bound boundTool) error {
	switch {
	case call.Name == "" && call.Problem != "":
		return errors.New(call.Problem)
	case bound.Tool == nil:
		return fmt.Errorf("unknown tool %q; %s", call.Name, h.runner.callableFromCode())
	case bound.RunsPrograms:
		return errors.New("a program cannot call the tool that runs it")
	case !h.runner.Bindings[bound.binding].FromCode || bound.Backend == nil:
		return errors.New("a program may not call this tool, as its binding has no from_code: true; call it directly")
	case h.roundsLeft[bound.binding] == 0:
		return errors.New("not run: this tool's binding has no rounds left")
	case call.Problem != "":
		return errors.New(call.Problem)
	default:
		return bound.Schema.Validate(jsontext.Value(call.Arguments))
	}
}

// callableFromCode says which tools a program may call.
func (l *Loop) callableFromCode() string {
	var names []string
	for _, binding := range l.Bindings {
		for _, t := range binding.Tools {
			if binding.FromCode && !t.RunsPrograms {
				names = append(names, t.Name)
			}
		}
	}
	switch more := len(names) - maxNamesSuggested; {
	case len(names) == 0:
		return "no tool may be called from code"
	case more > 0:
		return fmt.Sprintf("a program may call %s and %d more", strings.Join(names[:maxNamesSuggested], ", "), more)
	default:
		return "a program may call " + strings.Join(names, ", ")
	}
}

// executeFromCode runs calls that programs have made, in parallel.
func (l *Loop) executeFromCode(ctx context.Context, calls []*Call) error {
	var group errgroup.Group
	group.SetLimit(maxCallsAtOnce)
	for _, call := range calls {
		group.Go(func() error {
			err := l.execute(ctx, l.Tool(call.Name), call, l.plainAttempt(""))
			call.Whole.Data = nil // the program reads it back, so that a batch's results are not all in memory
			return err
		})
	}
	return group.Wait()
}

// forProgram returns a result as a program gets it. Its images and PDFs would only fill the journal.
func forProgram(result tool.Result) tool.Result {
	if result.ProgramText != "" {
		return tool.Result{Text: result.ProgramText}
	}
	hasMedia := len(result.Images)+len(result.PDFs) > 0
	if hasMedia && !jsontext.Value(result.Text).IsValid() {
		result.Text += "\n[A program gets no images or PDFs. Call the tool directly to see them.]"
	}
	return tool.Result{Text: result.Text}
}

// calls returns all that the program has made, in any attempt.
func (h *programHost) calls() (calls []*Call) {
	turn := h.runner.conversation.LastTurn()
	for i := range turn.Calls {
		if turn.Calls[i].ParentID == h.parent.ID {
			calls = append(calls, &turn.Calls[i])
		}
	}
	return calls
}
