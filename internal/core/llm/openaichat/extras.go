package openaichat

import (
	"regexp"

	"github.com/toolroom-dev/toolroom/internal/core/llm/exchange"
)

var (
	// streamedUsage is unknown to some servers.
	streamedUsage = &exchange.Extra{Complaint: regexp.MustCompile(`stream_options|include_usage`)}
	// defaultReasoning is what a model does when no effort is given. Some that
	// reason by default refuse to do so beside tools, and an id need not show which.
	defaultReasoning = &exchange.Extra{Complaint: regexp.MustCompile(`(?i)tools with reasoning_effort`)}
)

// dropRefused takes out the extras that the server has refused, and notes the rest.
func (r *request) dropRefused(server *exchange.Server) {
	takes := func(extra *exchange.Extra) bool { return server.Offer(r.Model, extra, &r.extras) }
	r.Stream = r.Stream && takes(exchange.Streaming)
	r.StreamOptions.IncludeUsage = r.StreamOptions.IncludeUsage && r.Stream && takes(streamedUsage)

	effortLeftOpen := r.ReasoningEffort == "" && r.Reasoning == routedReasoning{} && r.Thinking == thinking{}
	if len(r.Tools) > 0 && effortLeftOpen && !takes(defaultReasoning) {
		r.ReasoningEffort = "none"
	}
}
