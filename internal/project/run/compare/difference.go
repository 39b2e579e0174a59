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
	Turn  int  `json:"turn" doc:"Of the model, from 1. Summaries are not compared, and do not count."`
	Left  Side `json:"left"`
	Right Side `json:"right"`
}

// A Side is what one run has at a Difference. It is empty if the run has nothing there.
type Side struct {
	Text string    `json:"text,omitzero" doc:"Of the message or the turn."`
	Call *run.Call `json:"call,omitzero"`
	Turn int       `json:"turn,omitzero" doc:"The turn's number among this run's turns, if summaries make that another."`
}

// noCall is the index of the call in a difference that is about none.
const noCall = -1

// A step is one turn of a run, with the user's follow-up that led to it, if any.
type step struct {
	state     *journal.State
	input     []llm.Message
	files     []tool.File // that came with input
	summaries int         // that the run has had before the turn
	turn      *loop.Turn  // nil in a run's last step, which stands for what has not happened
}

func stepsOf(state *journal.State) []step {
	var steps []step
	next := step{state: state}
	for i, exchange := range state.Conversation.Exchanges {
		if i > 0 {
			next.input, next.files = exchange.Input, exchange.Files
		}
		for j := range exchange.Turns {
			if exchange.Turns[j].IsSummary() { // when one is due depends on the model's window
				next.summaries++
				continue
			}
			next.turn = &exchange.Turns[j]
			steps = append(steps, next)
			next = step{state: state, summaries: next.summaries}
		}
	}
	return append(steps, next)
}

// ownNumber returns Side.Turn for the n-th step.
func (s step) ownNumber(n int) int {
	if s.summaries == 0 {
		return 0
	}
	return n + s.summaries
}

// isDue reports whether the step has yet to be taken, and will be.
func (s step) isDue() bool { return s.turn == nil && s.state.Status.Active() }

// firstDifference returns nil if the runs have done the same for as far as both have come.
func firstDifference(left, right *journal.State, sameText textTest) *Difference {
	lefts, rights := stepsOf(left), stepsOf(right)
	for i := range min(len(lefts), len(rights)) {
		if lefts[i].isDue() || rights[i].isDue() {
			break
		}
		if kind, call := differ(lefts[i], rights[i], sameText); kind != "" {
			d := &Difference{Kind: kind, Turn: i + 1, Left: lefts[i].side(kind, call), Right: rights[i].side(kind, call)}
			d.Left.Turn, d.Right.Turn = lefts[i].ownNumber(d.Turn), rights[i].ownNumber(d.Turn)
			return d
		}
	}
	return nil
}

// differ returns the kind of two steps' first difference, or nothing, and the index of
// the call that it is about.
func differ(a, b step, sameText textTest) (kind Kind, call int) {
	switch {
	case !reflect.DeepEqual(a.input, b.input) || !sameFiles(a.files, b.files):
		return InMessage, noCall
	case a.turn == nil && b.turn == nil:
		return "", noCall
	case a.turn == nil || b.turn == nil:
		return InTurn, noCall
	}
	if i := firstMismatch(a.turn.Message.ToolCalls, b.turn.Message.ToolCalls, sameCall); i != noCall {
		return InCall, i
	}
	sameResult := func(x, y loop.Call) bool {
		return a.leavesUnanswered(x) && b.leavesUnanswered(y) || sameText.sameResult(x, y)
	}
	// A program's own calls are left out, as the model does not see them and a replay makes none.
	if i := firstMismatch(a.turn.ModelCalls(), b.turn.ModelCalls(), sameResult); i != noCall {
		return InResult, i
	}
	if a.turn.Message.Text() != b.turn.Message.Text() {
		return InText, noCall
	}
	return "", noCall
}

// leavesUnanswered reports whether a call waits, was handed over, or was closed as its run was
// cancelled. A check leaves a call in one of the last two ways, where a fork of its try waits.
func (s step) leavesUnanswered(c loop.Call) bool {
	wasCancelled := s.state.Status == run.Cancelled && !c.HasResult()
	return c.Status.Open() || c.Status == loop.HandedOver || wasCancelled
}

func (s step) side(kind Kind, call int) Side {
	switch {
	case kind == InMessage && s.input != nil:
		return Side{Text: s.input[0].Text()}
	case kind == InMessage || s.turn == nil:
		return Side{}
	case call != noCall && call < len(s.turn.ModelCalls()):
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

func sameFiles(a, b []tool.File) bool {
	return slices.EqualFunc(a, b, func(x, y tool.File) bool { return x.Name == y.Name && x.Blob.ID == y.Blob.ID })
}

// A textTest reports whether a call of the left run and one of the right have the same whole text.
type textTest func(left, right loop.Call) bool

// sameResult reports whether nothing yet shows that two calls have come to different ends.
func (sameText textTest) sameResult(a, b loop.Call) bool {
	if eitherIsUnderWay := a.Status.Runnable() || b.Status.Runnable(); eitherIsUnderWay {
		return true
	}
	return a.Status == b.Status && sameMedia(a.Media, b.Media) && sameFiles(a.Files, b.Files) && sameText(a, b)
}

func sameMedia(a, b tool.Media) bool {
	sameImage := func(x, y tool.Image) bool { return bytes.Equal(x.Data, y.Data) }
	samePDF := func(x, y tool.PDF) bool { return bytes.Equal(x.Data, y.Data) }
	return slices.EqualFunc(a.Images, b.Images, sameImage) && slices.EqualFunc(a.PDFs, b.PDFs, samePDF)
}
