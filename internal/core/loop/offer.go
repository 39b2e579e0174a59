package loop

import (
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// The rounds that may follow one user message.
const (
	DefaultRounds = 5  // for a binding that does not say
	MaxRounds     = 20 // for one binding, and for all of them together
)

// A Binding is a group of tools that share a budget of rounds. Tool names are
// distinct across a Loop's bindings.
type Binding struct {
	Tools     []*tool.Tool
	MaxRounds int // 0 means DefaultRounds
}

// Tool returns the bound tool of that name, or nil.
func (l *Loop) Tool(name string) *tool.Tool {
	for _, binding := range l.Bindings {
		if t := find(binding.Tools, name); t != nil {
			return t
		}
	}
	return nil
}

func find(tools []*tool.Tool, name string) *tool.Tool {
	if i := slices.IndexFunc(tools, func(t *tool.Tool) bool { return t.Name == name }); i >= 0 {
		return tools[i]
	}
	return nil
}

// An offer is what the model may call in one turn.
type offer struct {
	tools   []*tool.Tool
	choice  llm.ToolChoice
	closing bool // no rounds are left, so this turn is the last
}

func (l *Loop) offer(c *Conversation) offer {
	rounds := c.current().Turns
	left := l.roundsLeft(rounds)
	o := offer{choice: l.ToolChoice, closing: len(rounds) >= MaxRounds || slices.Max(left) == 0}
	for i, binding := range l.Bindings {
		// A closing turn declares every tool, as the history refers to them.
		if left[i] > 0 || o.closing {
			o.tools = append(o.tools, binding.Tools...)
		}
	}
	switch {
	case o.closing:
		o.choice = llm.ToolChoice{Mode: llm.ToolsNone}
	case o.choice.Mode == llm.ToolsRequired && !c.userSpokeLast():
		// Forced on every turn, the model could never answer.
		o.choice = llm.ToolChoice{Mode: llm.ToolsAuto}
	}
	return o
}

// roundsLeft returns what remains of each binding's budget. A round costs one
// to every binding that it called and, if it called none, to all of them.
func (l *Loop) roundsLeft(rounds []Turn) []int {
	left := make([]int, len(l.Bindings))
	for i, binding := range l.Bindings {
		if len(binding.Tools) > 0 {
			left[i] = cmp.Or(binding.MaxRounds, DefaultRounds)
		}
	}
	if !slices.ContainsFunc(left, func(n int) bool { return n > 0 }) {
		// A model can invent calls without having any tools.
		left = append(left, DefaultRounds)
	}
	for _, round := range rounds {
		called := make([]bool, len(left))
		for i, binding := range l.Bindings {
			called[i] = left[i] > 0 && slices.ContainsFunc(round.Calls, binding.has)
		}
		calledNone := !slices.Contains(called, true)
		for i := range left {
			if called[i] || calledNone {
				left[i] = max(0, left[i]-1)
			}
		}
	}
	return left
}

func (b Binding) has(call Call) bool { return find(b.Tools, call.Name) != nil }
