package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
)

// A Flag marks a task with a value that someone should look at.
type Flag string

// The flags.
const (
	ToolError        Flag = "tool_error"        // a call failed in the run that gave a value
	RoundLimit       Flag = "round_limit"       // a run had to answer, as it had no rounds left
	Budget           Flag = "budget"            // a run had to answer, as its prompt's budget was spent
	MaxTokens        Flag = "max_tokens"        // an answer was cut off
	Stale            Flag = "stale"             // a field was generated from a value that has changed since
	RegenerateFailed Flag = "regenerate_failed" // a field has kept its value, as generating it again failed
)

// A flagSet has a bit for each Flag. It is stored as a number.
type flagSet int

// allFlags returns the flags in the order of their bits, so a new one must go last.
func allFlags() []Flag {
	return []Flag{ToolError, RoundLimit, MaxTokens, Stale, RegenerateFailed, Budget}
}

// bit returns the set of just this flag, or the empty set if there is no such flag.
func (f Flag) bit() flagSet {
	if i := slices.Index(allFlags(), f); i >= 0 {
		return 1 << i
	}
	return 0
}

func (set flagSet) has(f Flag) bool { return set&f.bit() != 0 }

func (set flagSet) names() []Flag {
	return slices.DeleteFunc(allFlags(), func(f Flag) bool { return !set.has(f) })
}

// String returns the names of the flags, with spaces between them.
func (set flagSet) String() string { return strings.Trim(fmt.Sprint(set.names()), "[]") }

// flagsOf returns the flags that a run earns its task.
func flagsOf(result engine.Result) (set flagSet) {
	if result.ToolErrors {
		set |= ToolError.bit()
	}
	switch result.StopReason {
	case loop.StopRoundLimit:
		set |= RoundLimit.bit()
	case loop.StopBudget:
		set |= Budget.bit()
	case loop.StopMaxTokens:
		set |= MaxTokens.bit()
	default:
	}
	return set
}

// flags returns those of the runs behind the task's values and attempts, and those of its own state.
func (t *task) flags() (set flagSet) {
	for _, from := range t.Origins {
		set |= from.Flags
	}
	for _, a := range t.Attempts {
		set |= a.Flags
	}
	if len(t.staleFields()) > 0 {
		set |= Stale.bit()
	}
	if len(t.RegenerationErrors) > 0 {
		set |= RegenerateFailed.bit()
	}
	return set
}
