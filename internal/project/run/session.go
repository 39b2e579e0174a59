package run

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

const maxSessionBytes = 256

// ValidateSession refuses a name that a session cannot have, with a fault of the field "session".
// The empty name stands for no session, and is valid.
func ValidateSession(name string) error {
	switch {
	case len(name) > maxSessionBytes:
		return fault.Invalid("session", "is longer than the limit of %d bytes", maxSessionBytes)
	case !utf8.ValidString(name), strings.ContainsFunc(name, unicode.IsControl):
		return fault.Invalid("session", "must be text with no control characters")
	case name != strings.TrimSpace(name):
		return fault.Invalid("session", "must not begin or end with a space")
	case name == ".", name == "..":
		return fault.Invalid("session", "must not be %q, which a URL's path cannot hold", name)
	default:
		return nil
	}
}

// SessionTotals sum up the runs that share a session. Each run counts as of its last stop.
type SessionTotals struct {
	Session    string    `json:"session"`
	Runs       int       `json:"runs"`
	Unfinished int       `json:"unfinished" doc:"The runs that are queued, running or waiting. What they have used since they last stopped is not counted yet."`
	Failed     int       `json:"failed"`
	FirstAt    time.Time `json:"first_at" doc:"When its first run was created."`
	LastAt     time.Time `json:"last_at"  doc:"When one of its runs was last created, or last stopped."`
	Usage      llm.Usage `json:"usage"`
	Unmetered  bool      `json:"unmetered,omitzero" doc:"A provider did not report a turn's tokens, so that usage is too low."`
	CostUSD    *float64  `json:"cost_usd" doc:"Null if the cost of any run is unknown."`
}
