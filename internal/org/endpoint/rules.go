package endpoint

import (
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// Rules say which projects may use an endpoint, and how.
type Rules struct {
	Projects          []string        `json:"projects,omitzero"            doc:"The projects that may bind it. By default, or if empty, all may."`
	Approval          Approval        `json:"approval,omitzero"            enum:"none,writes,all" doc:"The least that a binding gets."`
	HoldChanges       bool            `json:"hold_changes,omitzero"        doc:"Changes of its tools take effect only once an admin has accepted them."`
	ReadOnly          map[string]bool `json:"read_only,omitzero"           doc:"By tool: in place of what discovery found."`
	TimeoutMS         int             `json:"timeout_ms,omitzero"          doc:"For each attempt at a call."`
	MaxConcurrency    int             `json:"max_concurrency,omitzero"     doc:"The most calls at once. 0 is no limit."`
	RequestsPerMinute int             `json:"requests_per_minute,omitzero" doc:"0 is no limit."`
}

const maxQuota = 1_000_000

func (r Rules) validateRules() error {
	return cmp.Or(
		r.Approval.Validate(),
		fault.Between("max_concurrency", r.MaxConcurrency, 0, maxQuota),
		fault.Between("requests_per_minute", r.RequestsPerMinute, 0, maxQuota),
	)
}

// CallTimeoutMS returns how long each attempt at a call may take: the endpoint's own
// timeout, or else the install's.
func (r Rules) CallTimeoutMS(limits Limits) int {
	return cmp.Or(r.TimeoutMS, int(limits.ToolTimeout.Milliseconds()))
}

// An Approval says which calls wait for a person's decision.
type Approval string

// The kinds of approval. The zero value means ApproveNone.
const (
	ApproveNone   Approval = "none"
	ApproveWrites Approval = "writes"
	ApproveAll    Approval = "all"
)

// Validate reports an unknown value as a fault of the field approval.
func (a Approval) Validate() error {
	if !slices.Contains([]Approval{"", ApproveNone, ApproveWrites, ApproveAll}, a) {
		return fault.Invalid("approval", "must be none, writes or all")
	}
	return nil
}

// Holds reports whether a call waits for a person, given whether its tool is read-only.
func (a Approval) Holds(readOnly bool) bool {
	if a == ApproveWrites {
		return !readOnly
	}
	return a == ApproveAll
}
