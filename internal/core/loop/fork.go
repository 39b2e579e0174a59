package loop

import (
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// The methods here prepare the calls that a fork copies from its parent. A fork never
// sends those calls, as its parent has sent them or still may.

// Replace gives a call another result, or another error, whatever had come of it.
func (c *Call) Replace(content string, isError bool, limits Limits) {
	c.reset()
	c.Replaced = true
	c.setResponse(content, isError, limits)
}

// Reopen prepares the last round that a fork keeps. Each of the model's calls that has no result
// becomes a new one, as in Call.Reopen. Of the calls that programs have made, only those that
// have a result stay, as no program of the fork waits for the others.
func (t *Turn) Reopen() {
	newIDs := map[string]string{}
	for i := range t.ModelCalls() {
		call := &t.Calls[i]
		oldID := call.ID
		call.Reopen()
		newIDs[oldID] = call.ID
		t.Message.ToolCalls[i].ID = call.ID
	}
	t.Calls = slices.DeleteFunc(t.Calls, func(call Call) bool { return call.ParentID != "" && !call.HasResult() })
	for i := range t.Calls {
		t.Calls[i].ParentID = newIDs[t.Calls[i].ParentID]
	}
}

// Reopen turns a call that has no result into a new call, with a new id, for a person
// to respond to. It leaves any other as it is. The call must be one of a round: those of
// a turn that has a StopReason were never allowed, and need no result.
func (c *Call) Reopen() {
	if c.HasResult() {
		return
	}
	c.reset()
	c.ID = tool.NewCallID()
	c.Status = NeedsResponse
}

// reset keeps what was asked for, and forgets all that came of it.
func (c *Call) reset() {
	var clock []tool.ClockReading
	if c.ParentID != "" {
		clock = c.Clock // it was read before the call was made
	}
	*c = Call{
		ID:        c.ID,
		Round:     c.Round,
		Name:      c.Name,
		Endpoint:  c.Endpoint,
		ReadOnly:  c.ReadOnly,
		InOrder:   c.InOrder,
		Arguments: c.Arguments,
		Edited:    c.Edited,

		ParentID:       c.ParentID,
		BuiltIn:        c.BuiltIn,
		Handle:         c.Handle,
		MaxResultBytes: c.MaxResultBytes,
		Asked:          c.Asked,
		Clock:          clock,
	}
}
