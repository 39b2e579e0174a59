package loop

import "github.com/toolroom-dev/toolroom/internal/core/tool"

// The methods here are for the calls that a fork keeps, which it never sends.

// Replace gives a call another result, whatever had come of it.
func (c *Call) Replace(content string, isError bool, limits Limits) {
	*c = c.blank()
	c.Replaced = true
	c.takeTyped(content, isError, limits)
}

// Reopen makes a call that has no result into a new one, for a person to answer.
// The old one may yet be sent, or may have been.
func (c *Call) Reopen() {
	if !c.answered() {
		*c = c.blank()
		c.ID, c.Status = tool.NewCallID(), NeedsResponse
	}
}

// blank returns the call as it was asked for.
func (c *Call) blank() Call {
	return Call{
		ID: c.ID, Round: c.Round, Name: c.Name, Endpoint: c.Endpoint, ReadOnly: c.ReadOnly, InOrder: c.InOrder,
		Arguments: c.Arguments, Edited: c.Edited,
	}
}
