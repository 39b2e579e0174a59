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
	ToolError        Flag = "tool_error"
	RoundLimit       Flag = "round_limit"
	MaxTokens        Flag = "max_tokens"
	Stale            Flag = "stale" // a field was generated from a value that has changed since
	RegenerateFailed Flag = "regenerate_failed"
)

// flags are a set of Flags. Their bits are stored.
type flags int

func allFlags() []Flag { return []Flag{ToolError, RoundLimit, MaxTokens, Stale, RegenerateFailed} }

func (f Flag) bit() flags {
	if i := slices.Index(allFlags(), f); i >= 0 {
		return 1 << i
	}
	return 0
}

func flagsOf(result engine.Result) (set flags) {
	if result.ToolErrors {
		set |= ToolError.bit()
	}
	switch result.StopReason {
	case loop.StopRoundLimit:
		set |= RoundLimit.bit()
	case loop.StopMaxTokens:
		set |= MaxTokens.bit()
	default:
	}
	return set
}

func (set flags) names() []Flag {
	return slices.DeleteFunc(allFlags(), func(f Flag) bool { return set&f.bit() == 0 })
}

func (t *task) flags() (set flags) {
	for _, from := range t.Origins {
		set |= from.Flags
	}
	for _, a := range t.Attempts {
		set |= a.Flags
	}
	if len(t.stale()) > 0 {
		set |= Stale.bit()
	}
	if len(t.RedoErrors) > 0 {
		set |= RegenerateFailed.bit()
	}
	return set
}

func (set flags) String() string { return strings.Trim(fmt.Sprint(set.names()), "[]") }
