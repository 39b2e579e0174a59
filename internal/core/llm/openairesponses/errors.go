package openairesponses

import (
	"regexp"

	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
)

// summaries is the feature of getting a summary of the reasoning. OpenAI refuses it to an
// organisation that is not verified.
var summaries = &adapter.Feature{Rejection: regexp.MustCompile(`(?i)reasoning[. ]summar`)}

// dropRefusedFeatures takes out the features that the server has refused before, and lists
// those that remain in r.features.
func (r *request) dropRefusedFeatures(server *adapter.Server) {
	use := func(feature *adapter.Feature) bool { return server.Use(r.Model, feature, &r.features) }
	r.Stream = r.Stream && use(adapter.Streaming)
	if r.Reasoning.Summary != "" && !use(summaries) {
		r.Reasoning.Summary = ""
	}
	if r.ParallelCalls != nil && !use(adapter.SingleCalls) {
		r.ParallelCalls = nil
	}
	if r.CacheKey != "" && !use(adapter.CacheKey) {
		r.CacheKey = ""
	}
}

// discardIfUnsound discards a turn that ended without an error, but that must not be used:
// the response failed or was cancelled, or it lacks a call that the stream began.
func (r *reader) discardIfUnsound(status string) {
	if status != "completed" {
		r.Discard(status, "")
		return
	}
	finished := 0
	cutOff := false
	for _, it := range r.items {
		if it.Type == callItem {
			finished++
			cutOff = cutOff || it.Status == "incomplete"
		}
	}
	if cutOff || finished < len(r.callsBegun) {
		r.Discard("a call was begun and never finished", "")
	}
}
