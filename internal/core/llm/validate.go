package llm

import (
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// ValidateTools is the part of Model.Validate that all adapters share. limit is the most
// tools that the API is known to take, which the request's MaxTools overrides.
func (r Request) ValidateTools(limit int) error {
	limit = cmp.Or(r.MaxTools, limit)
	isChosen := func(t Tool) bool { return t.Name == r.ToolChoice.Name }
	switch {
	case len(r.Tools) > limit:
		return fault.Invalid("tools", "%s takes at most %d tools, not %d; offer it fewer, or set its provider's max_tools", r.Model, limit, len(r.Tools))
	case r.ToolChoice.Mode == ToolsRequired && len(r.Tools) == 0:
		return fault.Invalid("tool_choice", "there is no tool to call; add one, or use auto")
	case r.ToolChoice.Name != "" && !slices.ContainsFunc(r.Tools, isChosen):
		return fault.Invalid("tool_choice", "%q is not among the tools; name one that is", r.ToolChoice.Name)
	}
	return nil
}
