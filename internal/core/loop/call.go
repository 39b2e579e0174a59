package loop

import (
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A Status is where a call stands. It is stored, and the API shows it.
type Status string

// The loop can go on with a call in one of these states by itself.
const (
	Pending Status = "pending" // waits for a slot, or for its next attempt
	Running Status = "running" // has been sent, or is about to be
)

// A call in one of these states is open: it waits for a person.
const (
	NeedsResponse  Status = "needs_response"  // it has no backend, so someone must supply its result
	NeedsApproval  Status = "needs_approval"  // it is not sent until someone approves it
	NeedsLogin     Status = "needs_login"     // someone must sign in to its endpoint again
	OutcomeUnknown Status = "outcome_unknown" // a write was sent and never answered
)

// A call in one of these states is final.
const (
	OK      Status = "ok"      // it has a result
	Invalid Status = "invalid" // the model asked wrongly, and it was never sent
	Failed  Status = "error"   // its backend, or a person in its place, gave an error
	Denied  Status = "denied"  // a person or a limit forbade it, or its run was cancelled

	HandedOver Status = "handed_over" // to the program that started the run, which executes it
)

// Runnable reports whether the loop can go on with the call by itself.
func (s Status) Runnable() bool { return s == Pending || s == Running }

// Final reports whether the run has done all that it will with the call.
func (s Status) Final() bool {
	return s == OK || s == Invalid || s == Failed || s == Denied || s == HandedOver
}

// Open reports whether the call waits for a person.
func (s Status) Open() bool { return !s.Runnable() && !s.Final() }

// A Call is the state of one tool call. Its JSON form is stored in journals.
type Call struct {
	// What was asked for.
	ID        string `json:"id"`    // our own, unique in the run
	Round     int    `json:"round"` // counted from 1 through the whole run
	Name      string `json:"name"`
	Endpoint  string `json:"endpoint,omitzero"` // this and the next two are as the tool had them
	ReadOnly  bool   `json:"read_only,omitzero"`
	InOrder   bool   `json:"in_order,omitzero"`
	Arguments string `json:"arguments"`       // may not be JSON if the call is Invalid or Denied
	Edited    bool   `json:"edited,omitzero"` // a person has changed the arguments

	// What has come of it.
	Status Status `json:"status"`
	Result string `json:"result,omitzero"`
	tool.Media
	Error     string    `json:"error,omitzero"`     // why it is not OK, or why its last attempt failed
	Truncated bool      `json:"truncated,omitzero"` // Result or Error was cut to the limit
	Recorded  bool      `json:"recorded,omitzero"`  // the result is from a Recording or a Ledger
	Replaced  bool      `json:"replaced,omitzero"`  // the result was written for a fork
	Attempts  int       `json:"attempts,omitzero"`
	StartedAt time.Time `json:"started_at,omitzero"`
	LatencyMS int64     `json:"latency_ms,omitzero"` // of all attempts, without the waits between them
	Answers   []Answer  `json:"answers,omitzero"`    // oldest first

	// What keeps a write from acting twice.
	ReusedFrom  string     `json:"reused_from,omitzero"`  // the run whose write had this result
	HeldBecause HoldReason `json:"held_because,omitzero"` // why it has had to wait for approval
	Ineffective int        `json:"ineffective,omitzero"`  // attempts that are known to have had no effect
	Unanswered  bool       `json:"unanswered,omitzero"`   // it is a write, and an attempt has got no answer
	Key         string     `json:"key,omitzero"`          // the idempotency key, if that is an earlier call's id
}

// succeed makes the call OK, with the result cut to the limit.
func (c *Call) succeed(result tool.Result, limits Limits) {
	c.Status = OK
	c.Error = ""
	c.Media = result.Media
	c.Result, c.Truncated = truncate(result.Text, limits.MaxResultBytes)
}

// fail gives the call a status other than OK, and the reason for it, cut to the limit.
// The status need not be final.
func (c *Call) fail(status Status, reason string, limits Limits) {
	c.Status = status
	c.Error, c.Truncated = truncate(reason, limits.MaxResultBytes)
}

// truncate cuts text on a character boundary so that it fits the limit together
// with a note of its full size.
func truncate(text string, limit int) (string, bool) {
	if len(text) <= limit {
		return text, false
	}
	note := fmt.Sprintf("\n[truncated: the full result has %d bytes]", len(text))
	end := max(0, limit-len(note))
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + note, true
}

// message returns what the model reads of a finished call.
func (c *Call) message() llm.Message {
	var text string
	switch c.Status {
	case OK:
		text = c.Result
	case HandedOver:
		text = "The call was handed to another program. Its result is not known here."
	default:
		text = "Error: " + c.Error
	}
	if c.Edited {
		text = "[A person changed this call's arguments to " + c.Arguments + "]\n" + text
	}
	parts := llm.Text(text)
	for _, image := range c.Images {
		parts = append(parts, llm.Part{Type: llm.PartImage, MediaType: image.MediaType, Data: image.Data})
	}
	for _, pdf := range c.PDFs {
		parts = append(parts, llm.Part{Type: llm.PartPDF, MediaType: "application/pdf", Data: pdf.Data})
	}
	return llm.Message{Role: llm.RoleTool, ToolCallID: c.ID, Parts: parts, IsError: c.Status != OK}
}
