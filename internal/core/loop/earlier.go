package loop

import (
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/window"
)

// This file is about the results in an input: those of a worked example, and those that
// earlier runs of a served conversation have had.

// An EarlierResult says where a result in an input is from. With it the result keeps its
// handle, and the model can read on. Its JSON form is stored.
type EarlierResult struct {
	CallID string        `json:"call_id"` // as the input has it; if empty, the handle is only kept from other use
	Handle window.Handle `json:"handle"`
	Lead   string        `json:"lead,omitzero"` // as in window.Result

	// These are as in Call.
	Whole          tool.Blob   `json:"whole,omitzero"`
	Excerpt        window.Span `json:"excerpt,omitzero"`
	MaxResultBytes int         `json:"max_result_bytes,omitzero"`

	RunID string `json:"-"` // that Whole is to be copied from, if any
}

// NoMoreNote ends a part of a result in an input. The model sees it only where the
// EarlierResult is missing, as in a suite's case, which keeps messages alone.
const NoMoreNote = "\n[truncated: the rest of this result cannot be read]"

// AsInput returns a finished call's result as a message for a later run's input, and what
// that run needs to read on in it.
func (c *Call) AsInput() (llm.Message, EarlierResult) {
	m := c.message(c.Handle)
	text := m.Result.Lead + m.Result.Text
	if m.Result.Offset+len(m.Result.Text) < m.Result.Total {
		text += NoMoreNote
	}
	m.Parts = append(llm.Text(text), m.Parts...)
	return m.Message, EarlierResult{
		CallID: c.ID, Handle: c.Handle, Lead: m.Result.Lead,
		Whole: c.Whole, Excerpt: c.Excerpt, MaxResultBytes: c.MaxResultBytes,
	}
}

// AddEarlier says where results in the current exchange's input are from.
func (c *Conversation) AddEarlier(results []EarlierResult) { c.current().Earlier = results }

// inputResults gives the results in one exchange's input their handles.
type inputResults struct {
	earlier map[string]*EarlierResult // by the id of the call
	taken   map[window.Handle]bool    // by calls, which in a fork may have followed another input
}

// newInputResults also raises last above the handles of earlier runs, so that one of those
// never comes to mean another result.
func (c *Conversation) newInputResults(e Exchange, last *window.Handle) inputResults {
	if !slices.ContainsFunc(e.Input, func(m llm.Message) bool { return m.Role == llm.RoleTool }) {
		return inputResults{}
	}
	r := inputResults{earlier: map[string]*EarlierResult{}, taken: map[window.Handle]bool{}}
	for i, result := range e.Earlier {
		r.earlier[result.CallID] = &e.Earlier[i]
		*last = max(*last, result.Handle)
	}
	for turn := range c.Turns {
		for i := range turn.ModelCalls() {
			r.taken[turn.Calls[i].Handle] = true
		}
	}
	return r
}

// next returns the input's next tool message. If that is from an earlier run, it also makes
// up a call that has what read_result needs.
func (r inputResults) next(m llm.Message, toolName string, last *window.Handle) (window.Message, *Call) {
	earlier := r.earlier[m.ToolCallID]
	if earlier == nil {
		*last++
		for r.taken[*last] {
			*last++
		}
		return inputResult(m, toolName, *last), nil
	}
	delete(r.earlier, m.ToolCallID)
	message := inputResult(m, toolName, earlier.Handle)
	call := &Call{
		Name: message.Result.Tool, Status: OK, Handle: earlier.Handle,
		Result: strings.TrimSuffix(strings.TrimPrefix(message.Result.Text, earlier.Lead), NoMoreNote),
		Whole:  earlier.Whole, Excerpt: earlier.Excerpt, MaxResultBytes: earlier.MaxResultBytes,
	}
	*message.Result = call.result(call.Handle)
	message.Result.Lead = earlier.Lead
	return message, call
}

// inputCalls returns the calls in the exchange's input that have a result there, in the order
// of the results. They have only what toolHistory reads. searcher is the name of search_tools.
func (e Exchange) inputCalls(searcher string) (calls []Call) {
	toolOf := map[string]string{}
	wholeOf := map[string]tool.Blob{}
	for _, result := range e.Earlier {
		wholeOf[result.CallID] = result.Whole
	}
	for _, m := range e.Input {
		for _, asked := range m.ToolCalls {
			toolOf[asked.ID] = asked.Name
		}
		if m.Role != llm.RoleTool {
			continue
		}
		call := Call{ID: m.ToolCallID, Name: toolOf[m.ToolCallID], Status: OK, Whole: wholeOf[m.ToolCallID]}
		if call.Name == searcher {
			call.BuiltIn, call.Result = SearchTools, m.Text()
		}
		calls = append(calls, call)
	}
	return calls
}
