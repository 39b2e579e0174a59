package llm

import "slices"

// Breakpoints say where to ask for caching, of a provider that caches only up to the places
// that a request marks. They are never more than four, which is Claude's limit.
type Breakpoints struct {
	// Opening marks the end of the tools and the end of the system text. Those outlive any
	// change to the messages, and the runs of one prompt share them.
	Opening bool
	// Previous marks the message before the assistant's last turn, where the request for that
	// turn ended. Claude looks back only 20 blocks from a mark, and one round may have more.
	Previous bool
	// Last marks the end of the request, for the next one to read.
	Last bool
}

// Breakpoints returns the marks that are worth their price. A write to the cache costs more
// than plain input, so there are none unless this turn follows another or may have one after it.
func (w *Wire) Breakpoints() Breakpoints {
	if w.Settings.NoCache {
		return Breakpoints{}
	}
	continues := slices.ContainsFunc(w.Turns, func(t Turn) bool { return t.Role == RoleAssistant })
	hasTools := len(w.Tools) > 0
	closes := hasTools && w.ToolChoice.Mode == ToolsNone
	mayCall := hasTools && !closes
	if !continues && !mayCall {
		return Breakpoints{}
	}
	return Breakpoints{Opening: true, Previous: continues, Last: !closes}
}
