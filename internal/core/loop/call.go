package loop

import (
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/window"
)

// A Status is where a call stands. It is stored, and the API shows it.
type Status string

// The loop can go on with a call in one of these states by itself.
const (
	Pending Status = "pending" // waits for a slot, for its next attempt, or for the calls that its program has made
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
	Invalid Status = "invalid" // the model or its program asked wrongly, and it was never sent
	Failed  Status = "error"   // its backend, or a person in its place, gave an error
	Denied  Status = "denied"  // a person or a limit forbade it, or its run was cancelled

	HandedOver Status = "handed_over" // to the program or the check that started the run; the loop has not sent it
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

	ParentID       string        `json:"parent_id,omitzero"`        // the call whose program made this one; empty if the model did
	Direct         bool          `json:"direct,omitzero"`           // a client made it, and no model
	BuiltIn        BuiltIn       `json:"built_in,omitzero"`         // set if the loop answers it itself
	Handle         window.Handle `json:"handle,omitzero"`           // by which the model can read its result again
	MaxResultBytes int           `json:"max_result_bytes,omitzero"` // as the tool had it

	// What has come of it.
	Status Status `json:"status"`
	Result string `json:"result,omitzero"`
	tool.Media
	Error     string    `json:"error,omitzero"`     // why it is not OK, or why its last attempt failed
	Truncated bool      `json:"truncated,omitzero"` // Result or Error is only a part
	Recorded  bool      `json:"recorded,omitzero"`  // the result is from a Recording or a Ledger
	Replaced  bool      `json:"replaced,omitzero"`  // the result was written for a fork
	Attempts  int       `json:"attempts,omitzero"`
	StartedAt time.Time `json:"started_at,omitzero"`
	LatencyMS int64     `json:"latency_ms,omitzero"` // of all attempts, without the waits between them
	Answers   []Answer  `json:"answers,omitzero"`    // oldest first

	Mock      string `json:"mock,omitzero"`      // the ID of the Mock that has taken the call
	Simulated bool   `json:"simulated,omitzero"` // a model gives its result, so it waits for no person

	// Whole has all of a result or an error of which Result or Error is the start. Excerpt is
	// set instead if Result is a part of another call's.
	Whole   tool.Blob   `json:"whole,omitzero"`
	Excerpt window.Span `json:"excerpt,omitzero"`
	Files   []tool.File `json:"files,omitzero"`  // that its program has written
	Native  tool.Blob   `json:"native,omitzero"` // a tool.Native, in a Direct call whose backend had one

	// What lets a program be run again. Seed and Ending are set only in a program of a run that has
	// a FromCode binding. Its readings of the clock are in the call that it made next, and the last in its own.
	Seed   string              `json:"seed,omitzero"`
	Ending tool.Ending         `json:"ending,omitzero"`
	Clock  []tool.ClockReading `json:"clock,omitzero"`
	Asked  string              `json:"asked,omitzero"` // the arguments that a program gave a call that is Edited

	// What keeps a write from acting twice.
	ReusedFrom  string     `json:"reused_from,omitzero"`  // the run whose write had this result
	HeldBecause HoldReason `json:"held_because,omitzero"` // why it has had to wait for approval
	Ineffective int        `json:"ineffective,omitzero"`  // attempts that are known to have had no effect
	Unanswered  bool       `json:"unanswered,omitzero"`   // it is a write, and an attempt has got no answer
	Key         string     `json:"key,omitzero"`          // the idempotency key, if that is an earlier call's id
}
