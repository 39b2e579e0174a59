package loop

import (
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A Status is where a call stands.
type Status string

// The loop moves these calls on.
const (
	Pending Status = "pending" // waits for a slot, or for its next attempt
	Running Status = "running"
)

// A person moves these on.
const (
	NeedsResponse  Status = "needs_response"
	NeedsApproval  Status = "needs_approval"
	NeedsLogin     Status = "needs_login"
	OutcomeUnknown Status = "outcome_unknown" // a write was sent and never answered
)

// These are final.
const (
	OK      Status = "ok"
	Invalid Status = "invalid" // it never reached its backend
	Failed  Status = "error"
	Denied  Status = "denied"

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
	ID        string `json:"id"`
	Round     int    `json:"round"`
	Name      string `json:"name"`
	Endpoint  string `json:"endpoint,omitzero"`
	ReadOnly  bool   `json:"read_only,omitzero"`
	InOrder   bool   `json:"in_order,omitzero"`
	Arguments string `json:"arguments"` // may not be JSON if the call is Invalid or Denied
	Edited    bool   `json:"edited,omitzero"`

	Status    Status       `json:"status"`
	Result    string       `json:"result,omitzero"`
	Images    []tool.Image `json:"images,omitzero"`
	Error     string       `json:"error,omitzero"`
	Truncated bool         `json:"truncated,omitzero"`
	Recorded  bool         `json:"recorded,omitzero"` // the result is from a Recording or a Ledger
	Replaced  bool         `json:"replaced,omitzero"` // the result was written for a fork
	Attempts  int          `json:"attempts,omitzero"`
	StartedAt time.Time    `json:"started_at,omitzero"`
	LatencyMS int64        `json:"latency_ms,omitzero"` // of all attempts, without the waits between them
	Answers   []Answer     `json:"answers,omitzero"`    // oldest first

	ReusedFrom  string `json:"reused_from,omitzero"`  // the run whose write had this result
	HeldBecause Hold   `json:"held_because,omitzero"` // why it has had to wait for approval
	Ineffective int    `json:"ineffective,omitzero"`  // attempts that are known to have had no effect
	Unanswered  bool   `json:"unanswered,omitzero"`   // it is a write, and an attempt has got no answer
	Key         string `json:"key,omitzero"`          // the idempotency key, if that is an earlier call's id
}

func (c *Call) succeed(result tool.Result, limits Limits) {
	c.Status, c.Error, c.Images = OK, "", result.Images
	c.Result, c.Truncated = truncate(result.Text, limits.MaxResultBytes)
}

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
	text := c.Result
	if c.Status == HandedOver {
		text = "The call was handed to another program. Its result is not known here."
	} else if c.Status != OK {
		text = "Error: " + c.Error
	}
	if c.Edited {
		text = "[A person changed this call's arguments to " + c.Arguments + "]\n" + text
	}
	parts := llm.Text(text)
	for _, image := range c.Images {
		parts = append(parts, llm.Part{Type: llm.PartImage, MediaType: image.MediaType, Data: image.Data})
	}
	return llm.Message{Role: llm.RoleTool, ToolCallID: c.ID, Parts: parts, IsError: c.Status != OK}
}
