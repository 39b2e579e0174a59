package loop_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// programTool makes the tool "code". A program is a list of batches, and a batch is calls as in
// asks, with "+" between them. Its result has each answer's status and text. It keeps no state, so
// that it runs the earlier programs again each time, and puts their results first.
func programTool() *tool.Tool {
	t := newTool("code", read, func(ctx context.Context, call tool.Call, _ int) (tool.Result, error) {
		var calls []tool.Call
		if replay := call.Program.Replay; replay != nil {
			calls = replay.Earlier()
		}
		var printed []string
		for _, call := range append(calls, call) {
			answers, err := runProgram(ctx, call)
			if errors.Is(err, tool.ErrDiverged) {
				call.Program.Ending = tool.Diverged
			}
			if err != nil {
				return tool.Result{}, err
			}
			printed = append(printed, strings.Join(answers, ", "))
		}
		call.Program.Ending = tool.Finished
		return tool.Result{Text: strings.Join(printed, " | ")}, nil
	})
	t.InOrder, t.RunsPrograms = true, true
	return t
}

func runProgram(ctx context.Context, call tool.Call) (printed []string, err error) {
	var program struct {
		Batches []string `json:"tags"`
	}
	if err := json.Unmarshal(call.Arguments, &program); err != nil {
		return nil, err
	}
	for _, text := range program.Batches {
		if text == "raise" {
			call.Program.Ending = tool.Raised
			return nil, errors.New("Traceback")
		}
		batch := tool.ProgramBatch{Clock: []tool.ClockReading{{int64(len(printed)), 1}}}
		if replay := call.Program.Replay; replay != nil && slices.Contains(replay.Clock, batch.Clock[0]) {
			batch.Clock = nil
		}
		for _, asked := range asks(strings.Split(text, "+")...).Message.ToolCalls {
			batch.Calls = append(batch.Calls, tool.ProgramCall{Name: asked.Name, Arguments: asked.Arguments})
		}
		answers, err := call.Program.Host.Call(ctx, batch)
		if err != nil {
			return nil, err
		}
		for _, answer := range answers {
			if !answer.Whole.IsZero() {
				whole, err := call.Program.ReadBlob(ctx, answer.Whole)
				if err != nil {
					return nil, err
				}
				answer.Text = fmt.Sprint(len(whole), " bytes")
			}
			printed = append(printed, answer.Status+" "+answer.Text)
		}
	}
	return printed, nil
}

// code returns a call of programTool, for asks.
func code(batches ...string) string {
	list, _ := json.Marshal(batches)
	return `code {"tags":` + string(list) + `}`
}

// newProgramRig is newRig for tools that programs may call.
func newProgramRig(t *testing.T, fromCode []*tool.Tool, replies ...llm.Reply) *rig {
	r := newRig(t, tools(programTool()), replies...)
	r.Bindings = append(r.Bindings, loop.Binding{Tools: fromCode, FromCode: true})
	return r
}

// counter answers each attempt with its number, so that no two results are the same.
func counter(_ context.Context, _ tool.Call, before int) (tool.Result, error) {
	return tool.Result{Text: fmt.Sprint(before + 1)}, nil
}

func (r *rig) wantLastResult(want string) {
	r.t.Helper()
	results := r.results()
	if got := results[len(results)-1].Text(); got != want {
		r.t.Errorf("the model read\n%s\nwant\n%s", got, want)
	}
}

// settle approves each call that needs that, and confirms each write whose outcome is unknown.
func (r *rig) settle() {
	for i, call := range r.calls() {
		switch call.Status {
		case loop.NeedsApproval:
			r.decide(i, approve)
		case loop.OutcomeUnknown:
			r.decide(i, func(c *loop.Call) error { return c.Respond(c.Arguments, false, r.Limits) })
		default:
		}
	}
}

func TestProgramsSurviveAKillAtEveryEntry(t *testing.T) {
	const first = `ok {}, ok {"n":1}, ok {"n":1}, ok {"n":1}, ok {"n":2}`
	for entries, wasKilled := 0, true; wasKilled; entries++ {
		pay, refund := newTool("pay", write, nil), newTool("refund", guarded, nil)
		r := newProgramRig(t, tools(newTool("look", read, nil), pay, refund),
			asks(`pay {"n":0}`, code("look", `pay {"n":1}`, `pay {"n":1}+refund {"n":1}`, `pay {"n":2}`), code(`refund {"n":2}`)),
			asks(code(`pay {"n":1}`)))
		killAt := 1 + entries
		wasKilled = false
		for stop := waiting; stop == waiting; r.settle() {
			if !wasKilled {
				r.journal.killAt = max(killAt, len(r.journal.entries))
			}
			var err error
			stop, err = r.resume(t.Context())
			r.journal.killAt = 0
			wasKilled = wasKilled || errors.Is(err, errKilled)
			if err != nil && !errors.Is(err, errKilled) {
				t.Fatal(err)
			}
		}
		r.wantLastResult(first + ` | ok {"n":2} | ok {"n":1}`)
		r.wantStatuses(slices.Repeat([]loop.Status{loop.OK}, 11)...)
		sent := each(slices.Concat(attempts(pay), attempts(refund)), func(a attempt) string { return a.ID })
		if distinct := slices.Compact(slices.Sorted(slices.Values(sent))); len(sent) != 7 || len(distinct) != 7 {
			t.Errorf("after a kill at entry %d, the writes were %q", entries, sent)
		}
		if !wasKilled && entries < 25 {
			t.Errorf("the run has only %d entries", entries)
		}
	}
}

func TestAProgramIsAnsweredByOccurrenceAndByWhatItAskedFor(t *testing.T) {
	big := func(context.Context, tool.Call, int) (tool.Result, error) {
		return tool.Result{Text: strings.Repeat("x", 5000)}, nil
	}
	r := newProgramRig(t, tools(newTool("next", read, counter), newTool("big", read, big), newTool("pay", guarded, nil)),
		asks(code("next", "big", "next", `pay {"n":1}+pay {"n":2}`, "next")))
	r.runUntil(waiting)
	r.decide(4, func(c *loop.Call) error { return c.Approve([]byte(`{"n":5}`), schema()) })
	r.runUntil(waiting)
	r.wantStatuses(loop.Pending, loop.OK, loop.OK, loop.OK, loop.OK, loop.NeedsApproval)
	if n := len(attempts(r.Tool("code"))); n != 1 || loop.CanContinue(r.calls()) {
		t.Errorf("the program was started %d times while a call waited", n)
	}
	r.decide(5, func(c *loop.Call) error { return c.Deny("no", r.Limits) })
	r.runUntil(loop.StopAnswer)
	r.wantLastResult(`[A person changed the arguments of the program's call pay {"n":1} to {"n":5}]` + "\n" +
		`ok 1, ok 5000 bytes, ok 2, ok {"n":5}, denied a person denied this call: no, ok 3`)
	wantEqual(t, "the clock", attempts(r.Tool("code"))[1].Program.Replay.Clock, tool.ClockReading{0, 1}, tool.ClockReading{1, 1}, tool.ClockReading{2, 1}, tool.ClockReading{3, 1})
}

func TestProgramsCostTheirBindingOneRound(t *testing.T) {
	r := newProgramRig(t, tools(newTool("next", read, counter)), asks(code("next", "next"), code("next")), asks(code("next")))
	r.Bindings[1].MaxRounds = 1
	r.runUntil(loop.StopAnswer)
	r.wantLastResult("ok 1, ok 2 | ok 3 | invalid not run: this tool's binding has no rounds left")
	wantEqual(t, "offers", r.offers(), "auto: code next", "auto: code", "auto: code")
}

func TestWithoutFromCodeAProgramIsNotRunAgain(t *testing.T) {
	r := newRig(t, tools(programTool(), newTool("look", read, nil)), asks(code()), asks(code("look", "other")))
	r.runUntil(loop.StopAnswer)
	r.wantStatuses(loop.OK, loop.OK, loop.Invalid, loop.Invalid)
	r.wantLastResult("invalid a program may not call this tool, as its binding has no from_code: true; call it directly, " +
		`invalid unknown tool "other"; no tool may be called from code`)
}

func TestTheModelLearnsOfTheWritesOfAProgramThatFails(t *testing.T) {
	r := newProgramRig(t, tools(newTool("look", read, nil), newTool("pay", write, nil)),
		asks(code("look", "raise"), code("look", `pay {"n":1}`, "raise")))
	r.Loop.Bindings[0].Tools[0].Backend.(*backend).answer = func(ctx context.Context, call tool.Call, _ int) (tool.Result, error) {
		_, err := runProgram(ctx, call)
		return tool.Result{}, err
	}
	r.runUntil(loop.StopAnswer)
	wantEqual(t, "results", each(r.results(), func(m llm.Message) string { return m.Text() }), "Error: Traceback",
		"Error: Traceback\n[calls]\nThe program has made these calls, which are not undone. Its writes come first.\npay {\"n\":1}: ok\nlook {}: ok")
}

func TestALaterRunOfTheSameWorkReusesAProgramsWrites(t *testing.T) {
	pay := newTool("pay", write, counter)
	identify := func(name, arguments string) (loop.Write, bool) {
		return loop.Write{Tool: name, Arguments: arguments}, name == "pay"
	}
	ledger := &loop.Ledger{Subject: "field"}
	first := newProgramRig(t, tools(pay), asks(code("pay", "pay")))
	first.Ledger, first.Identify = ledger, identify
	first.runUntil(loop.StopAnswer)
	ledger.AddRun("first", first.journal.replay(), identify)

	second := newProgramRig(t, tools(pay), asks(code("pay", "pay+pay")))
	second.Ledger, second.Identify = ledger, identify
	second.runUntil(waiting)
	wantEqual(t, "holds", each(second.calls(), func(c loop.Call) loop.HoldReason { return c.HeldBecause }), "", "", "", loop.WroteBefore)
	second.settle()
	second.runUntil(loop.StopAnswer)
	second.wantLastResult("ok 1, ok 2, ok 3")
}

func TestAForkKeepsOnlyTheFinishedCallsOfAProgramThatWaits(t *testing.T) {
	r := newProgramRig(t, tools(newTool("pay", write, nil), newTool("refund", guarded, nil)), asks(code("pay", "refund")))
	r.runUntil(waiting)
	turn := r.journal.replay().LastTurn()
	turn.Reopen()
	wantEqual(t, "statuses", each(turn.Calls, func(c loop.Call) loop.Status { return c.Status }), loop.NeedsResponse, loop.OK)
	if id := turn.Calls[0].ID; id == r.calls()[0].ID || turn.Calls[1].ParentID != id || turn.Message.ToolCalls[0].ID != id {
		t.Errorf("got %+v", turn)
	}
}
