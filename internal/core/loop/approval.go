package loop

import (
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// This file has what a person can do to a call that waits: approve it, deny it, or give
// it a result. The methods change only the Call in memory. Their caller records who
// acted with AddAnswer, commits the new state to the journal, and runs the loop again.

// A HoldReason says why a write waits for approval although its tool does not ask for that.
type HoldReason string

// The reasons to hold a write. They are stored, and the API shows them.
const (
	WroteBefore HoldReason = "wrote_before" // the same work has written before, and this may be a repeat in other words
	Restored    HoldReason = "restored"     // the database is from a backup, and the write may have been sent since
	Requested   HoldReason = "requested"    // whoever started the run asked for it, as when several runs are compared
	Diverged    HoldReason = "diverged"     // a program took another path when it was run again, so the model may ask again for what it wrote
)

// writeHold returns why each new write of c must wait for approval, or nothing if that is up to its tool.
func (l *Loop) writeHold(c *Conversation) HoldReason {
	for _, exchange := range c.Exchanges {
		for call := range exchange.calls {
			if call.Ending == tool.Diverged {
				return Diverged
			}
		}
	}
	return l.HoldWrites
}

// holdForApproval makes a new call wait for a person.
func (c *Call) holdForApproval(reason HoldReason) {
	c.Status = NeedsApproval
	c.HeldBecause = reason
}

// An Action is one of the things that a person can do about an open call.
type Action string

// The actions. Each is carried out by the Call's method of the same name.
const (
	Approve Action = "approve"
	Deny    Action = "deny"
	Respond Action = "respond"
)

// An Answer records who acted on an open call, and how. Its JSON form is stored.
type Answer struct {
	Action Action    `json:"action" enum:"approve,deny,respond"`
	To     Status    `json:"to"     enum:"needs_approval,needs_response,outcome_unknown,needs_login" doc:"The status that the call had."`
	By     string    `json:"by"     doc:"The name that the person or the token had."`
	ByID   string    `json:"by_id"`
	At     time.Time `json:"at"`
}

// AddAnswer appends to the call's Answers, without changing those of any copy of the call.
func (c *Call) AddAnswer(answer Answer) { c.Answers = append(slices.Clip(c.Answers), answer) }

// RequireOpen returns a conflict unless the call waits for a person. If someone has
// answered it already, the error names them.
func (c *Call) RequireOpen() error {
	if c.Status.Open() {
		return nil
	}
	if len(c.Answers) == 0 {
		return fault.Conflict("call %s is %s and does not wait for an answer", c.ID, c.Status)
	}
	return fault.Conflict("call %s is %s and does not wait for an answer: %s has given one", c.ID, c.Status, c.Answers[len(c.Answers)-1].By)
}

// Approve lets an open call be sent: for the first time if it needs approval, or once
// more if its outcome is unknown. If edited is not empty, it replaces the arguments as
// in Edit. A call that has no backend cannot be approved.
func (c *Call) Approve(edited jsontext.Value, schema *tool.Schema) error {
	if err := c.RequireOpen(); err != nil {
		return err
	}
	if c.Status == NeedsResponse {
		return fault.Conflict("%s has no request to run; give call %s a result instead", c.Name, c.ID)
	}
	if err := c.Edit(edited, schema); err != nil {
		return err
	}
	c.Status = Pending
	c.Error = ""
	return nil
}

// Edit gives a call other arguments, which must pass the tool's schema. Arguments that
// are empty or unchanged leave the call as it is. The model is told of an edit.
func (c *Call) Edit(arguments jsontext.Value, schema *tool.Schema) error {
	if len(arguments) == 0 || string(arguments) == c.Arguments {
		return nil
	}
	if err := schema.Validate(arguments); err != nil {
		return fault.Invalid("arguments", "%v", err)
	}
	if c.ParentID != "" && !c.Edited {
		c.Asked = c.Arguments
	}
	c.Arguments = string(arguments)
	c.Edited = true
	c.Key = "" // it no longer repeats the earlier write whose key it may have had
	return nil
}

// Deny closes an open call without sending it. The model reads the reason, which may be empty.
func (c *Call) Deny(reason string, limits Limits) error {
	if err := c.RequireOpen(); err != nil {
		return err
	}
	text := "a person denied this call"
	if c.effectUnknown() {
		text = "the call may or may not have taken effect, and a person denied a second try"
	}
	if reason != "" {
		text += ": " + reason
	}
	c.fail(Denied, text, limits)
	return nil
}

// Respond closes an open call with a result, or an error, that a person or a program wrote.
func (c *Call) Respond(content string, isError bool, limits Limits) error {
	if err := c.RequireOpen(); err != nil {
		return err
	}
	c.setResponse(content, isError, limits)
	return nil
}

func (c *Call) setResponse(content string, isError bool, limits Limits) {
	if isError {
		c.fail(Failed, content, limits)
	} else {
		c.succeed(tool.Result{Text: content}, limits)
	}
}
