package loop

import (
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// An Action is one of the things that a person can do about an open call.
type Action string

// The actions.
const (
	Approve Action = "approve"
	Deny    Action = "deny"
	Respond Action = "respond"
)

// An Answer records who moved an open call on. Its JSON form is stored.
type Answer struct {
	Action Action    `json:"action" enum:"approve,deny,respond"`
	To     Status    `json:"to"     enum:"needs_approval,needs_response,outcome_unknown,needs_login" doc:"The status that the call had."`
	By     string    `json:"by"     doc:"The name that the person or the token had."`
	ByID   string    `json:"by_id"`
	At     time.Time `json:"at"`
}

// Note adds to the record of a call's answers.
func (c *Call) Note(answer Answer) { c.Answers = append(slices.Clip(c.Answers), answer) }

// The methods here are what a person can do to a call. Whoever uses them
// commits the new state, and then runs the loop again.

// Respond gives an open call a typed result.
func (c *Call) Respond(content string, isError bool, limits Limits) error {
	if err := c.MustBeOpen(); err != nil {
		return err
	}
	c.takeTyped(content, isError, limits)
	return nil
}

func (c *Call) takeTyped(content string, isError bool, limits Limits) {
	if isError {
		c.fail(Failed, content, limits)
	} else {
		c.succeed(tool.Result{Text: content}, limits)
	}
}

// Approve lets a held call run, or gives one whose outcome is unknown another
// try. Edited arguments, if there are any, must pass the tool's schema.
func (c *Call) Approve(edited jsontext.Value, schema *tool.Schema) error {
	if err := c.MustBeOpen(); err != nil {
		return err
	}
	if c.Status == NeedsResponse {
		return fault.Conflict("%s has no request to run; give call %s a result instead", c.Name, c.ID)
	}
	if err := c.Edit(edited, schema); err != nil {
		return err
	}
	c.Status, c.Error = Pending, ""
	return nil
}

// Edit gives a call other arguments, if there are any and they pass the schema.
func (c *Call) Edit(arguments jsontext.Value, schema *tool.Schema) error {
	if len(arguments) == 0 || string(arguments) == c.Arguments {
		return nil
	}
	if err := schema.Validate(arguments); err != nil {
		return fault.Invalid("arguments", "%v", err)
	}
	c.Arguments, c.Edited, c.Key = string(arguments), true, ""
	return nil
}

// Deny closes an open call without running it. The model reads the reason.
func (c *Call) Deny(reason string, limits Limits) error {
	if err := c.MustBeOpen(); err != nil {
		return err
	}
	text := "a person denied this call"
	if c.inDoubt() {
		text = "the call may or may not have taken effect, and a person denied a second try"
	}
	if reason != "" {
		text += ": " + reason
	}
	c.fail(Denied, text, limits)
	return nil
}

const cancelled = "the run was cancelled"

// Cancel closes the call of a cancelled run, and reports whether it changed.
func (c *Call) Cancel() bool {
	switch {
	case c.Status.Final(), c.Status == OutcomeUnknown:
		return false
	case c.Status == Running && !c.ReadOnly:
		c.Status, c.Error = OutcomeUnknown, "the run was cancelled while the call was in flight"
	case c.inDoubt():
		c.Status, c.Error = OutcomeUnknown, "the run was cancelled before another attempt, and an earlier one got no answer"
	case c.Status == Pending && c.Error != "":
		c.Status, c.Error = Denied, cancelled+" before another attempt; the last one failed: "+c.Error
	default:
		c.Status, c.Error = Denied, cancelled
	}
	return true
}

// answered reports whether the call has a result, other than from Cancel.
func (c *Call) answered() bool {
	return c.Status.Final() && c.Status != HandedOver && (c.Status != Denied || !strings.HasPrefix(c.Error, cancelled))
}

// MustBeOpen refuses a call that waits for nobody, and says who has answered it.
func (c *Call) MustBeOpen() error {
	if c.Status.Open() {
		return nil
	}
	if len(c.Answers) == 0 {
		return fault.Conflict("call %s is %s and does not wait for an answer", c.ID, c.Status)
	}
	return fault.Conflict("call %s is %s and does not wait for an answer: %s has given one", c.ID, c.Status, c.Answers[len(c.Answers)-1].By)
}
