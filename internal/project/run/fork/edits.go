package fork

import (
	"iter"
	"reflect"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/window"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
)

// turnsOf yields the turns of kept entries, which are the fork's own copies.
func turnsOf(kept []journal.Entry) iter.Seq[*loop.Turn] {
	return func(yield func(*loop.Turn) bool) {
		for _, e := range kept {
			if e.Turn != nil && !yield(e.Turn) {
				return
			}
		}
	}
}

// moveEdits makes the window edits of kept turns fit another prompt, as they name messages by
// their index. Both inputs end with the same few messages, which were sent after the prompt's own.
//
// What was done to the old prompt's own messages is forgotten. A summary of nothing else is
// left out, as it would stand for nothing.
func moveEdits(kept []journal.Entry, oldInput, newInput []llm.Message, sent int) []journal.Entry {
	oldPrompt, newPrompt := oldInput[:len(oldInput)-sent], newInput[:len(newInput)-sent]
	if reflect.DeepEqual(oldPrompt, newPrompt) {
		return kept
	}
	task := firstOfUser(newInput, kept)
	move := func(edit window.Edit) window.Edit {
		edit = edit.Shifted(len(oldPrompt), len(newPrompt)-len(oldPrompt))
		edit.Summarized = slices.DeleteFunc(edit.Summarized, func(i int) bool { return i == task })
		return edit
	}
	var moved []journal.Entry
	for _, e := range kept {
		if e.Carried != nil {
			e.Carried = new(*e.Carried)
			e.Carried.Edit = move(e.Carried.Edit)
		}
		if e.Turn != nil {
			wasSummary := e.Turn.IsSummary()
			edit := move(e.Turn.Window.Edit)
			if wasSummary && !edit.NeedsSummary() {
				continue
			}
			e.Turn.Window.Edit = edit
		}
		moved = append(moved, e)
	}
	return moved
}

// firstOfUser returns the index of a fork's first user message, or -1. The model must see that
// one, and it is a later one than in the parent if the new prompt has none.
func firstOfUser(input []llm.Message, kept []journal.Entry) int {
	var state journal.State
	state.Conversation.AddInput(input...)
	for _, e := range kept {
		state.Apply(e)
	}
	return slices.IndexFunc(state.Conversation.Messages(), func(m llm.Message) bool { return m.Role == llm.RoleUser })
}
