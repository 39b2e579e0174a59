package loop

import (
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/window"
)

// Messages returns the whole conversation, each message as the model got it at first. A turn
// is followed by the results that it has so far, in call order. The edits of turns' Windows
// name messages by their index here.
func (c *Conversation) Messages() []llm.Message {
	var messages []llm.Message
	for m := range c.messages {
		messages = append(messages, m.Shown(c.reader()))
	}
	return messages
}

// ShownText returns the Text of one of c's calls as the model gets it at first, with the note
// that says how to read on.
func (c *Conversation) ShownText(call *Call) string {
	if call.ParentID != "" || call.Direct {
		return call.Text() // its program or its client got all of it
	}
	handle := call.Handle
	if handle == 0 && !call.Whole.IsZero() { // release 0.1 made the call, and it was answered since
		for m := range c.messages {
			if m.ToolCallID == call.ID {
				handle = m.Result.Handle
			}
		}
	}
	return call.result(handle).WithNote(c.reader())
}

func (c *Conversation) reader() string { return cmp.Or(c.Reader, string(ReadResult)) }

// messages yields the whole conversation. With a result it yields its call, unless the result
// was part of an input and is from no earlier run.
//
// Every result has a handle. One that was not given any with its call has the next number.
func (c *Conversation) messages(yield func(window.Message, *Call) bool) {
	var last window.Handle
	for _, exchange := range c.Exchanges {
		toolOf := map[string]string{} // by the id of a call in the input
		results := c.newInputResults(exchange, &last)
		for _, m := range exchange.announcedInput() {
			message := window.Message{Message: m}
			var source *Call
			for _, call := range m.ToolCalls {
				toolOf[call.ID] = call.Name
			}
			if m.Role == llm.RoleTool {
				message, source = results.next(m, toolOf[m.ToolCallID], &last)
			}
			if !yield(message, source) {
				return
			}
		}
		for i := range exchange.Turns {
			if !exchange.Turns[i].yieldMessages(yield, &last) {
				return
			}
		}
	}
}

// yieldMessages is the part of Conversation.messages for one turn, and reports whether to go on.
func (t *Turn) yieldMessages(yield func(window.Message, *Call) bool, last *window.Handle) bool {
	if t.IsSummary() || t.Direct {
		return true
	}
	if !yield(window.Message{Message: t.Message}, nil) {
		return false
	}
	for i := range t.ModelCalls() {
		call := &t.Calls[i]
		handle := cmp.Or(call.Handle, *last+1)
		*last = max(*last, handle)
		if call.Status.Final() && !yield(call.message(handle), call) {
			return false
		}
	}
	return true
}

// inputResult returns a tool message of a worked example, or of a served prompt's caller.
func inputResult(m llm.Message, toolName string, handle window.Handle) window.Message {
	text := m.Text()
	m.Parts = slices.DeleteFunc(slices.Clone(m.Parts), func(p llm.Part) bool { return !p.IsFile() })
	span := window.Span{Handle: handle, Total: len(text)}
	return window.Message{Message: m, Result: &window.Result{Tool: cmp.Or(toolName, "a tool"), Text: text, Span: span}}
}

// nextHandle returns the handle for the first call of the next turn.
func (c *Conversation) nextHandle() window.Handle {
	var last window.Handle
	for _, earlier := range c.Exchanges[0].Earlier {
		last = max(last, earlier.Handle)
	}
	for m, call := range c.messages {
		if call != nil {
			last = max(last, call.Handle)
		}
		if m.Result != nil {
			last = max(last, m.Result.Handle)
		}
	}
	return last + 1
}

// whole returns the conversation with all that its turns have done to make it fit.
func (c *Conversation) whole() window.Conversation {
	var whole window.Conversation
	for m := range c.messages {
		whole.Messages = append(whole.Messages, m)
	}
	for w := range c.windows {
		if !w.Edit.IsZero() {
			whole.Edits = append(whole.Edits, w.Edit)
		}
	}
	return whole
}

// windows yields the Window that was carried over, if any, and then that of each turn.
func (c *Conversation) windows(yield func(*Window) bool) {
	if c.Carried != nil && !yield(c.Carried) {
		return
	}
	for turn := range c.Turns {
		if !yield(&turn.Window) {
			return
		}
	}
}

// WindowSoFar returns all that has been done to make c fit, and what has been learnt of its
// model's window. It is nil if c has always fitted as it is.
func (c *Conversation) WindowSoFar() *Window {
	var all Window
	for w := range c.windows {
		all = Window{
			Edit: all.Edit.Then(w.Edit), HidesResults: all.HidesResults || w.HidesResults,
			Gauge: w.Gauge, Model: w.Model, Estimate: w.Estimate, Counted: w.Counted,
		}
	}
	if all.Edit.IsZero() {
		return nil
	}
	return &all
}
