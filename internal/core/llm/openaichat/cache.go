package openaichat

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
	"github.com/toolroom-dev/toolroom/internal/core/llm/family"
)

// cacheMarks is the feature of marking what Claude is to cache. A mark needs a list of parts
// where a string would do, and a gateway may object to that in any words.
var cacheMarks = &adapter.Feature{Rejection: regexp.MustCompile(`(?i)cache_control|prompt caching`), Suspect: true}

// askForCaching adds what the model needs to cache the request: marks for Claude, which
// gateways such as OpenRouter pass on, and a key for OpenAI. Other servers cache unasked or not at all.
func (r *request) askForCaching(d dialect, wire *llm.Wire, server *adapter.Server) {
	use := func(feature *adapter.Feature) bool { return server.Use(r.Model, feature, &r.features) }
	takesKey := d == openAI || d == openRouter || d == common && strings.HasPrefix(r.Model, "gpt-4")
	if takesKey && wire.CacheKey != "" && use(adapter.CacheKey) {
		r.CacheKey = wire.CacheKey
	}
	if marks := wire.Breakpoints(); family.IsClaude(r.Model) && marks != (llm.Breakpoints{}) && use(cacheMarks) {
		r.markBreakpoints(marks)
	}
}

func (r *request) markBreakpoints(marks llm.Breakpoints) {
	// Only a part takes a mark. A message keeps that form once its mark has moved on.
	lastTurn := 0
	for i := range r.Messages {
		m := &r.Messages[i]
		if m.Role == llm.RoleAssistant {
			lastTurn = i
		} else if text, ok := m.Content.(string); ok {
			m.Content = []part{{Type: "text", Text: text}}
		}
	}
	if marks.Opening && len(r.Tools) > 0 {
		r.Tools[len(r.Tools)-1].Cache = adapter.Breakpoint()
	}
	if marks.Opening && r.Messages[0].Role == llm.RoleSystem {
		markEnd(r.Messages[:1])
	}
	if marks.Previous {
		markEnd(r.Messages[:lastTurn])
	}
	if marks.Last {
		markEnd(r.Messages)
	}
}

// markEnd marks the last part of text in the messages that are not the assistant's. Gateways
// take a mark on no other kind of part.
func markEnd(messages []message) {
	for _, m := range slices.Backward(messages) {
		parts, _ := m.Content.([]part)
		for i, p := range slices.Backward(parts) {
			if p.Type == "text" && m.Role != llm.RoleAssistant {
				parts[i].Cache = adapter.Breakpoint()
				return
			}
		}
	}
}
