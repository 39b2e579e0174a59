package loop

import (
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// The rounds that may follow one user message.
const (
	DefaultRounds = 5   // for a binding that does not say
	MaxRounds     = 500 // for one binding
	SharedRounds  = 20  // for all bindings together, unless one has more by itself

	// builtInRounds is for those that call only built-in tools. They count toward no other limit.
	builtInRounds = 50
)

// A Binding is a group of tools that share a budget of rounds. Once that is spent, the
// model is no longer told of them. Tool names are distinct across a Loop's bindings.
type Binding struct {
	Tools     []*tool.Tool
	MaxRounds int  // 0 means DefaultRounds
	Search    bool // the model is told of a tool only once it has found or called it
	FromCode  bool // a program may call them
}

// Tool returns the bound tool of that name, or nil.
func (l *Loop) Tool(name string) *tool.Tool {
	t, _ := l.lookUp(name)
	return t
}

// lookUp returns the bound tool of that name and the index of its binding, or nil and -1.
func (l *Loop) lookUp(name string) (*tool.Tool, int) {
	for i, binding := range l.Bindings {
		for _, t := range binding.Tools {
			if t.Name == name {
				return t, i
			}
		}
	}
	return nil, -1
}

// A bindingIndex is Loop.lookUp for many lookups, as a run may have thousands of tools and
// hundreds of rounds. It remembers the names that it is asked for.
type bindingIndex struct {
	loop  *Loop
	known map[string]boundTool
}

// A boundTool is a tool with the index of its binding, or nil with -1.
type boundTool struct {
	*tool.Tool
	binding int
}

func (l *Loop) newBindingIndex() bindingIndex { return bindingIndex{l, map[string]boundTool{}} }

func (b bindingIndex) lookUp(name string) boundTool {
	bound, ok := b.known[name]
	if !ok {
		bound.Tool, bound.binding = b.loop.lookUp(name)
		b.known[name] = bound
	}
	return bound
}

// An allowance is what the limits on rounds, and the budget, leave for one turn.
type allowance struct {
	open   []bool // for each binding, whether its tools may be called
	choice llm.ToolChoice
	stop   StopReason // if the model answers in this turn
}

// closing reports whether the turn is the last, and may call nothing.
func (a allowance) closing() bool { return a.stop.Forced() && a.choice.Mode == llm.ToolsNone }

// allowance returns what is left for c's next turn. cutsRound is as in that turn's Window.
func (l *Loop) allowance(c *Conversation, index bindingIndex, cutsRound bool) allowance {
	exchange := c.current()
	rounds := l.countRounds(exchange.Turns, index)
	a := allowance{open: make([]bool, len(l.Bindings)), choice: l.ToolChoice, stop: StopAnswer}
	for i := range a.open {
		a.open[i] = rounds.left[i] > 0 && !rounds.spent()
	}
	none := llm.ToolChoice{Mode: llm.ToolsNone}
	switch {
	case l.BudgetSpent != nil && l.BudgetSpent():
		a.stop, a.choice = StopBudget, none
	case rounds.builtIn >= builtInRounds:
		a.stop, a.choice = StopRoundLimit, none
	case rounds.spent() && !rounds.overran && (rounds.seenInPart || cutsRound):
		// The last result is no use unless the model can see the rest of it.
		a.stop, a.choice = StopRoundLimit, llm.ToolChoice{Mode: llm.ToolsAuto}
	case rounds.spent():
		a.stop, a.choice = StopRoundLimit, none
	case a.choice.Mode == llm.ToolsRequired && rounds.usedTool(exchange):
		// If it had to call a tool in every turn, the model could never answer.
		a.choice = llm.ToolChoice{Mode: llm.ToolsAuto}
	}
	return a
}

// A roundCount is the rounds of one exchange so far.
type roundCount struct {
	left    []int // of each binding, in the order of Loop.Bindings; never empty
	limit   int   // on counted
	counted int
	builtIn int // those that called only built-in tools

	seenInPart bool // the model is shown only a part of one of the last round's results
	overran    bool // it has called a bound tool in a turn that was only for reading on
}

func (r roundCount) spent() bool { return r.counted >= r.limit || slices.Max(r.left) == 0 }

// usedTool reports whether a tool has been used since the last user message. One search
// does not count, as it only finds the tool to use.
func (r roundCount) usedTool(e *Exchange) bool {
	return r.counted > 0 || r.builtIn > 1 || e.Input[len(e.Input)-1].Role == llm.RoleTool
}

// countRounds charges each round to every binding that the model or its programs called in it. One that
// called none, as when the model invents a tool, is charged to all of them.
func (l *Loop) countRounds(turns []Turn, index bindingIndex) roundCount {
	r := roundCount{left: make([]int, len(l.Bindings))}
	for i, binding := range l.Bindings {
		if len(binding.Tools) > 0 {
			r.left[i] = cmp.Or(binding.MaxRounds, DefaultRounds)
		}
	}
	if !slices.ContainsFunc(r.left, func(n int) bool { return n > 0 }) {
		// A model can invent calls without having any tools, so those get a budget too.
		r.left = append(r.left, DefaultRounds)
	}
	r.limit = max(SharedRounds, slices.Max(r.left))
	for i := range turns {
		calls := turns[i].ModelCalls()
		if len(calls) == 0 {
			continue // it is a summary
		}
		r.seenInPart = slices.ContainsFunc(calls, Call.hasMoreToRead)
		if !slices.ContainsFunc(calls, func(call Call) bool { return call.BuiltIn == "" }) {
			r.builtIn++
			continue
		}
		r.overran = r.spent()
		r.charge(turns[i].Calls, index)
	}
	return r
}

func (r *roundCount) charge(calls []Call, index bindingIndex) {
	r.counted++
	called := make([]bool, len(r.left))
	for _, call := range calls {
		if i := index.lookUp(call.Name).binding; i >= 0 && r.left[i] > 0 {
			called[i] = true
		}
	}
	calledNone := !slices.Contains(called, true)
	for i := range r.left {
		if called[i] || calledNone {
			r.left[i] = max(0, r.left[i]-1)
		}
	}
}

// hasMoreToRead reports whether the call has shown a part of a stored result.
func (c Call) hasMoreToRead() bool {
	return !c.Whole.IsZero() || c.BuiltIn == ReadResult
}
