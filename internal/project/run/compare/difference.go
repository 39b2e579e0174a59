package compare

import (
	"bytes"
	"reflect"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// A Kind says what a Difference is about.
type Kind string

// The kinds, in the order in which they are looked for within a turn.
const (
	InMessage Kind = "message" // the user's message before the turn
	InTurn    Kind = "turn"    // only one run has the turn
	InCall    Kind = "call"    // a call's tool or arguments
	InResult  Kind = "result"  // what came of a call
	InText    Kind = "text"    // the turn's text
)

// A Difference is where two runs part.
type Difference struct {
	Kind  Kind `json:"kind" enum:"message,turn,call,result,text" doc:"In the order in which they are looked for: a user's message before the turn; only one run has the turn; a call's tool or arguments; its result; the turn's text."`
	Turn  int  `json:"turn" doc:"Of the model, from 1."`
	Left  Side `json:"left"`
	Right Side `json:"right"`
}

// A Side is what one run has at a Difference. It is empty if the run has nothing there.
type Side struct {
	Text string    `json:"text,omitzero" doc:"Of the message or the turn."`
	Call *run.Call `json:"call,omitzero"`
}

// noCall is the index of the call in a difference that is about none.
const noCall = -1

// A step is one turn of a run, with the user's follow-up that led to it, if any.
type step struct {
	state *journal.State
	input []llm.Message
	turn  *loop.Turn // nil in a run's last step, which stands for what has not happened
}

func stepsOf(state *journal.State) []step {
	var steps []step
	next := step{state: state}
	for i, exchange := range state.Conversation.Exchanges {
		if i > 0 {
			next.input = exchange.Input
		}
		for j := range exchange.Turns {
			next.turn = &exchange.Turns[j]
			steps = append(steps, next)
			next = step{state: state}
		}
	}
	return append(steps, next)
}

// isDue reports whether the step has yet to be taken, and will be.
func (s step) isDue() bool { return s.turn == nil && s.state.Status.Active() }

// firstDifference returns nil if the runs have done the same for as far as both have come.
func firstDifference(left, right *journal.State) *Difference {
	lefts, rights := stepsOf(left), stepsOf(right)
	for i := range min(len(lefts), len(rights)) {
		if lefts[i].isDue() || rights[i].isDue() {
			break
		}
		if kind, call := differ(lefts[i], rights[i]); kind != "" {
			return &Difference{Kind: kind, Turn: i + 1, Left: lefts[i].side(kind, call), Right: rights[i].side(kind, call)}
		}
	}
	return nil
}

// differ returns the kind of two steps' first difference, or nothing, and the index of
// the call that it is about.
func differ(a, b step) (kind Kind, call int) {
	switch {
	case !reflect.DeepEqual(a.input, b.input):
		return InMessage, noCall
	case a.turn == nil && b.turn == nil:
		return "", noCall
	case a.turn == nil || b.turn == nil:
		return InTurn, noCall
	}
	if i := firstMismatch(a.turn.Message.ToolCalls, b.turn.Message.ToolCalls, sameCall); i != noCall {
		return InCall, i
	}
	if i := firstMismatch(a.turn.Calls, b.turn.Calls, sameResult); i != noCall {
		return InResult, i
	}
	if a.turn.Message.Text() != b.turn.Message.Text() {
		return InText, noCall
	}
	return "", noCall
}

func (s step) side(kind Kind, call int) Side {
	switch {
	case kind == InMessage && s.input != nil:
		return Side{Text: s.input[0].Text()}
	case kind == InMessage || s.turn == nil:
		return Side{}
	case call != noCall && call < len(s.turn.Calls):
		return Side{Call: new(s.state.ViewCall(s.turn.Calls[call]))}
	default:
		return Side{Text: s.turn.Message.Text()}
	}
}

// firstMismatch returns the first index at which two lists of calls differ, or noCall.
func firstMismatch[T any](a, b []T, same func(T, T) bool) int {
	common := min(len(a), len(b))
	for i := range common {
		if !same(a[i], b[i]) {
			return i
		}
	}
	if len(a) != len(b) {
		return common
	}
	return noCall
}

func sameCall(a, b llm.ToolCall) bool {
	return a.Name == b.Name && rawjson.Canonical(a.Arguments) == rawjson.Canonical(b.Arguments)
}

// sameResult reports whether nothing yet shows that two calls have come to different ends.
func sameResult(a, b loop.Call) bool {
	eitherIsUnderWay := a.Status.Runnable() || b.Status.Runnable()
	bothWait := a.Status.Open() && b.Status.Open()
	if eitherIsUnderWay || bothWait {
		return true
	}
	sameImage := func(x, y tool.Image) bool { return bytes.Equal(x.Data, y.Data) }
	return a.Status == b.Status && a.Result == b.Result && a.Error == b.Error && slices.EqualFunc(a.Images, b.Images, sameImage)
}
