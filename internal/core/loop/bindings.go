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

// A Binding is a group of tools that share a budget of rounds. Once that is spent, the
// model is no longer told of them. Tool names are distinct across a Loop's bindings.
type Binding struct {
	Tools     []*tool.Tool
	MaxRounds int // 0 means DefaultRounds
}

// covers reports whether the call is to one of the binding's tools.
func (b Binding) covers(call Call) bool { return findTool(b.Tools, call.Name) != nil }

// Tool returns the bound tool of that name, or nil.
func (l *Loop) Tool(name string) *tool.Tool {
	for _, binding := range l.Bindings {
		if t := findTool(binding.Tools, name); t != nil {
			return t
		}
	}
	return nil
}

func findTool(tools []*tool.Tool, name string) *tool.Tool {
	if i := slices.IndexFunc(tools, func(t *tool.Tool) bool { return t.Name == name }); i >= 0 {
		return tools[i]
	}
	return nil
}

// allowedTools is what the model may call in one turn.
type allowedTools struct {
	tools   []*tool.Tool
	choice  llm.ToolChoice
	closing bool // no rounds are left, so this turn is the last, and may call nothing
}

// allowedTools returns what the model may call in c's next turn.
func (l *Loop) allowedTools(c *Conversation) allowedTools {
	rounds := c.current().Turns
	left := l.roundsLeft(rounds)
	allowed := allowedTools{choice: l.ToolChoice, closing: len(rounds) >= MaxRounds || slices.Max(left) == 0}
	for i, binding := range l.Bindings {
		// A closing turn declares every tool, as the history refers to them.
		if left[i] > 0 || allowed.closing {
			allowed.tools = append(allowed.tools, binding.Tools...)
		}
	}
	switch {
	case allowed.closing:
		allowed.choice = llm.ToolChoice{Mode: llm.ToolsNone}
	case allowed.choice.Mode == llm.ToolsRequired && !c.userSpokeLast():
		// If it had to call a tool in every turn, the model could never answer.
		allowed.choice = llm.ToolChoice{Mode: llm.ToolsAuto}
	}
	return allowed
}

// roundsLeft returns what remains of each binding's budget, in the order of l.Bindings.
// A round costs one to every binding that it called. One that called none, as when the
// model invents a tool, costs one to all of them. The result is never empty.
func (l *Loop) roundsLeft(rounds []Turn) []int {
	left := make([]int, len(l.Bindings))
	for i, binding := range l.Bindings {
		if len(binding.Tools) > 0 {
			left[i] = cmp.Or(binding.MaxRounds, DefaultRounds)
		}
	}
	if !slices.ContainsFunc(left, func(n int) bool { return n > 0 }) {
		// A model can invent calls without having any tools, so those get a budget too.
		left = append(left, DefaultRounds)
	}
	for _, round := range rounds {
		called := make([]bool, len(left))
		for i, binding := range l.Bindings {
			called[i] = left[i] > 0 && slices.ContainsFunc(round.Calls, binding.covers)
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
