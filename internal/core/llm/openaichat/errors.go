package openaichat

import (
	"regexp"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
)

// The features that some servers refuse, and that a turn can do without.
var (
	// streamedUsage asks for the count of tokens at the end of a stream.
	streamedUsage = &adapter.Feature{Rejection: regexp.MustCompile(`stream_options|include_usage`)}
	// defaultReasoning is sending no effort. Some models then reason, and so refuse tools.
	// The id of a deployment need not show that it is one of them.
	defaultReasoning = &adapter.Feature{Rejection: regexp.MustCompile(`(?i)tools with reasoning_effort`)}
)

// dropRefusedFeatures takes out the features that the server has refused before, and lists
// those that remain in r.features.
func (r *request) dropRefusedFeatures(server *adapter.Server) {
	use := func(feature *adapter.Feature) bool { return server.Use(r.Model, feature, &r.features) }
	r.Stream = r.Stream && use(adapter.Streaming)
	r.StreamOptions.IncludeUsage = r.StreamOptions.IncludeUsage && r.Stream && use(streamedUsage)
	if r.ParallelCalls != nil && !use(adapter.SingleCalls) {
		r.ParallelCalls = nil
	}

	effortLeftOpen := r.ReasoningEffort == "" && r.Reasoning == openRouterReasoning{} && r.Thinking == thinking{}
	if len(r.Tools) == 0 || !effortLeftOpen {
		return
	}
	if !use(defaultReasoning) {
		r.ReasoningEffort = "none"
	}
}

// ignoredChoiceError is for an answer without a call, to a request that required one.
// Some servers take any tool_choice, and ignore it.
func ignoredChoiceError() error {
	return llm.Errorf(llm.BadRequest, "the model answered without the call that tool_choice demands: "+
		"this model or its server lacks that mode; use tool_choice auto, or another model")
}
