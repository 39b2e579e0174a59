package anthropic

import (
	"regexp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
)

// cacheMarks is the feature of marking what to cache, which another maker's server may lack.
var cacheMarks = &adapter.Feature{Rejection: regexp.MustCompile(`(?i)cache_control|prompt caching`)}

// markBreakpoints asks the API to cache the request. In the messages it marks only blocks that
// are not the assistant's, so never one of thinking, which takes no mark.
func (r *request) markBreakpoints(marks llm.Breakpoints) {
	if marks.Opening {
		r.markOpening()
	}
	if marks.Previous {
		for i, m := range slices.Backward(r.Messages) {
			if m.Role == llm.RoleAssistant {
				r.Messages[i-1].markEnd() // the user speaks first
				break
			}
		}
	}
	if marks.Last {
		r.Messages[len(r.Messages)-1].markEnd()
	}
}

func (r *request) markOpening() {
	for i, t := range slices.Backward(r.Tools) {
		if !t.Deferred { // which is no part of the opening, and takes no mark
			r.Tools[i].Cache = adapter.Breakpoint()
			break
		}
	}
	if text, ok := r.System.(string); ok {
		r.System = []block{{Type: textBlock, Text: text, Cache: adapter.Breakpoint()}}
	}
}

func (m message) markEnd() {
	m.Content[len(m.Content)-1].Cache = adapter.Breakpoint()
}
