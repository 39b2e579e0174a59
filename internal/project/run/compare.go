package run

import (
	"bytes"
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// A Comparison says how two runs differ: in what they were given, and in what they did.
type Comparison struct {
	Left            Summary     `json:"left"`
	Right           Summary     `json:"right"`
	Changed         []string    `json:"changed"                   enum:"prompt,model,variables,messages" doc:"What the runs were started with that differs."`
	FirstDifference *Difference `json:"first_difference,omitzero" doc:"Absent if the runs have done the same, so far."`
}

// A Difference is the place where two runs part.
type Difference struct {
	Kind  string `json:"kind" enum:"message,turn,call,result,text" doc:"In the order in which they are looked for: a user's message before the turn; only one run has the turn; a call's tool or arguments; its result; the turn's text."`
	Turn  int    `json:"turn" doc:"Of the model, from 1."`
	Left  Side   `json:"left"`
	Right Side   `json:"right"`
}

// A Side is what one run has at a Difference. It is empty if the run has nothing there.
type Side struct {
	Text string `json:"text,omitzero" doc:"Of the message or the turn."`
	Call *Call  `json:"call,omitzero"`
}

// Compare compares any two runs of a project. Ids, times and costs do not count.
func (s *Service) Compare(ctx context.Context, scope auth.Scope, leftID, rightID string) (c Comparison, err error) {
	var runs [2]*state
	var scripts [2]Script
	for i, id := range []string{leftID, rightID} {
		if runs[i], err = load(s.DB.Read(ctx), scope, id); err != nil {
			return c, err
		}
		if scripts[i], err = runs[i].script(); err != nil {
			return c, err
		}
		scripts[i].Document.Model = runs[i].Model
	}
	return Comparison{
		Left: runs[0].summary(), Right: runs[1].summary(),
		Changed: changes(scripts[0], scripts[1]), FirstDifference: firstDifference(runs[0], runs[1]),
	}, nil
}

func changes(a, b Script) (changed []string) {
	note := func(what string, same bool) {
		if !same {
			changed = append(changed, what)
		}
	}
	sameModel := a.Document.Model == b.Document.Model
	a.Document.Model = b.Document.Model
	note("prompt", reflect.DeepEqual(a.Document, b.Document))
	note("model", sameModel)
	note("variables", maps.EqualFunc(a.Variables, b.Variables, rawjson.Same))
	note("messages", reflect.DeepEqual(a.Messages, b.Messages))
	return changed
}

// A step is a turn, or the want of one, with any follow-up that led to it.
type step struct {
	run   *state
	input []llm.Message
	turn  *loop.Turn
}

// steps ends with one that has no turn.
func (s *state) steps() []step {
	var steps []step
	next := step{run: s}
	for i, exchange := range s.conversation.Exchanges {
		if i > 0 {
			next.input = exchange.Input
		}
		for j := range exchange.Turns {
			next.turn = &exchange.Turns[j]
			steps, next = append(steps, next), step{run: s}
		}
	}
	return append(steps, next)
}

// isDue reports whether the step has yet to be taken, and will be.
func (s step) isDue() bool { return s.turn == nil && s.run.Status.Active() }

func firstDifference(left, right *state) *Difference {
	lefts, rights := left.steps(), right.steps()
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

// differ returns the kind of two steps' difference, if any, and the place of the
// call that it is about, or -1.
func differ(a, b step) (kind string, call int) {
	switch {
	case !reflect.DeepEqual(a.input, b.input):
		return "message", -1
	case a.turn == nil && b.turn == nil:
		return "", -1
	case a.turn == nil || b.turn == nil:
		return "turn", -1
	}
	if i := mismatch(a.turn.Message.ToolCalls, b.turn.Message.ToolCalls, sameCall); i >= 0 {
		return "call", i
	}
	if i := mismatch(a.turn.Calls, b.turn.Calls, sameResult); i >= 0 {
		return "result", i
	}
	if a.turn.Message.Text() != b.turn.Message.Text() {
		return "text", -1
	}
	return "", -1
}

func (s step) side(kind string, call int) Side {
	switch {
	case kind == "message" && s.input != nil:
		return Side{Text: s.input[0].Text()}
	case kind == "message" || s.turn == nil:
		return Side{}
	case call >= 0 && call < len(s.turn.Calls):
		return Side{Call: new(s.run.readableCall(s.turn.Calls[call]))}
	default:
		return Side{Text: s.turn.Message.Text()}
	}
}

// mismatch returns the first place at which two lists differ, or -1.
func mismatch[T any](a, b []T, same func(T, T) bool) int {
	for i := range max(len(a), len(b)) {
		if i == len(a) || i == len(b) || !same(a[i], b[i]) {
			return i
		}
	}
	return -1
}

func sameCall(a, b llm.ToolCall) bool {
	return a.Name == b.Name && rawjson.Canonical(a.Arguments) == rawjson.Canonical(b.Arguments)
}

// sameResult takes a call that is under way to be like any other, for now.
func sameResult(a, b loop.Call) bool {
	if a.Status.Runnable() || b.Status.Runnable() || a.Status.Open() && b.Status.Open() {
		return true
	}
	sameImage := func(x, y tool.Image) bool { return bytes.Equal(x.Data, y.Data) }
	return a.Status == b.Status && a.Result == b.Result && a.Error == b.Error && slices.EqualFunc(a.Images, b.Images, sameImage)
}
