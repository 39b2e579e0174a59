package loop_test

import (
	"slices"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
)

func TestChoiceIsForcedOnlyAfterAUserMessage(t *testing.T) {
	for forced, choice := range map[string]llm.ToolChoice{
		"required: get":     {Mode: llm.ToolsRequired},
		"required get: get": {Mode: llm.ToolsRequired, Name: "get"},
	} {
		r := newRig(t, tools(newTool("get", read, nil)), asks("get"), asks("get"), says("one"), asks("get"))
		r.ToolChoice = choice
		r.runUntil(loop.StopAnswer)
		r.say("again")
		r.runUntil(loop.StopAnswer)
		wantEqual(t, "offers", r.offers(), forced, "auto: get", "auto: get", forced, "auto: get")
	}
}

func TestPromptThatEndsInAResultIsNotForced(t *testing.T) {
	r := newRig(t, tools(askTool()))
	r.ToolChoice.Mode = llm.ToolsRequired
	input := &r.journal.entries[0].Input
	*input = append(*input, asks("ask").Message, llm.Message{Role: llm.RoleTool})
	r.runUntil(loop.StopAnswer)
	wantEqual(t, "offers", r.offers(), "auto: ask")
}

func TestCallUnderNoneIsDeniedAndTheRunCompletes(t *testing.T) {
	get := newTool("get", read, nil)
	r := newRig(t, tools(get), asks("get"))
	r.ToolChoice.Mode = llm.ToolsNone
	r.runUntil(loop.StopAnswer)

	r.wantStatuses(loop.Denied)
	wantEqual(t, "offers", r.offers(), "none: get")
	if len(attempts(get)) > 0 {
		t.Error("the backend was called")
	}
}

func TestRoundBudgets(t *testing.T) {
	const both, onlyB, closing = "auto: a b", "auto: b", "none: a b"
	for name, test := range map[string]struct {
		a, b     int // the budgets
		replies  []llm.Reply
		offers   []string
		statuses []loop.Status
	}{
		"a spent binding is withdrawn": {
			1, 2, []llm.Reply{asks("a"), asks("b"), asks("b")},
			[]string{both, onlyB, onlyB, closing}, []loop.Status{loop.OK, loop.OK, loop.OK},
		},
		"a round costs one to each binding in it": {
			2, 2, []llm.Reply{asks("a", "a", "b"), asks("b", "a")},
			[]string{both, both, closing}, slices.Repeat([]loop.Status{loop.OK}, 5),
		},
		"a spent tool is unknown": {
			1, 1, []llm.Reply{asks("a"), asks("a")},
			[]string{both, onlyB, closing}, []loop.Status{loop.OK, loop.Invalid},
		},
		"a round of unknown tools costs all": {
			1, 2, []llm.Reply{asks("x"), asks("x")},
			[]string{both, onlyB, closing}, []loop.Status{loop.Invalid, loop.Invalid},
		},
		"an unknown tool beside a known one costs no more": {
			1, 1, []llm.Reply{asks("a", "x"), asks("b []")},
			[]string{both, onlyB, closing}, []loop.Status{loop.OK, loop.Invalid, loop.Invalid},
		},
		"twenty rounds end it whatever is left": {
			20, 20, slices.Concat(times(10, asks("a")), times(10, asks("b"))),
			append(slices.Repeat([]string{both}, 20), closing), slices.Repeat([]loop.Status{loop.OK}, 20),
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, nil, test.replies...)
			r.Bindings = append(r.Bindings, // after one without tools, whose budget must not count
				loop.Binding{Tools: tools(newTool("a", read, nil)), MaxRounds: test.a},
				loop.Binding{Tools: tools(newTool("b", read, nil)), MaxRounds: test.b})
			r.runUntil(loop.StopRoundLimit)
			wantEqual(t, "offers", r.offers(), test.offers...)
			r.wantStatuses(test.statuses...)
		})
	}
}

func TestModelThatNeverStopsCallingIsStopped(t *testing.T) {
	get := newTool("get", read, nil)
	r := newRig(t, tools(get), times(100, asks("get"))...)
	oneExchange := []loop.Status{loop.OK, loop.OK, loop.OK, loop.OK, loop.OK, loop.Denied}
	for exchanges := 1; exchanges <= 2; exchanges++ { // a new message starts the count again
		r.runUntil(loop.StopRoundLimit)
		r.wantStatuses(slices.Repeat(oneExchange, exchanges)...)
		if got := len(attempts(get)); got != exchanges*loop.DefaultRounds {
			t.Errorf("the backend got %d calls in %d exchanges", got, exchanges)
		}
		r.say("go on")
	}
}

func TestModelThatInventsToolsIsStopped(t *testing.T) {
	r := newRig(t, nil, times(100, asks("x"))...)
	r.Bindings = nil
	r.runUntil(loop.StopRoundLimit)
	wantEqual(t, "results", each(r.results(), llm.Message.Text),
		slices.Repeat([]string{`Error: unknown tool "x"; there are no tools`}, loop.DefaultRounds)...)
}
