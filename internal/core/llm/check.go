package llm

import (
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// CheckTools is the part of Model.Check that all providers share, given the
// most tools that the API is known to take.
func (r Request) CheckTools(limit int) error {
	limit = cmp.Or(r.MaxTools, limit)
	chosen := func(t Tool) bool { return t.Name == r.ToolChoice.Name }
	switch {
	case len(r.Tools) > limit:
		return fault.Invalid("tools", "%s takes at most %d tools, not %d; offer it fewer, or set its provider's max_tools", r.Model, limit, len(r.Tools))
	case r.ToolChoice.Mode == ToolsRequired && len(r.Tools) == 0:
		return fault.Invalid("tool_choice", "there is no tool to call; add one, or use auto")
	case r.ToolChoice.Name != "" && !slices.ContainsFunc(r.Tools, chosen):
		return fault.Invalid("tool_choice", "%q is not among the tools; name one that is", r.ToolChoice.Name)
	}
	return nil
}

// On reports whether thinking was asked for.
func (r Reasoning) On() bool {
	return !r.Off() && r != Reasoning{}
}

// Off reports whether thinking was declined, rather than left to the model.
func (r Reasoning) Off() bool {
	return r.Effort == "none"
}

// Budget returns the tokens to think with, for a model that knows no efforts.
func (r Reasoning) Budget() int {
	switch {
	case !r.On():
		return 0
	case r.BudgetTokens > 0:
		return r.BudgetTokens
	}
	switch r.Effort {
	case "minimal":
		return 1024
	case "low":
		return 2048
	case "medium":
		return 8192
	case "high":
		return 16384
	default:
		return 24576
	}
}
