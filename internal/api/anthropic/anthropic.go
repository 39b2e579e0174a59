// Package anthropic owns the shapes of Anthropic's Messages API as Toolroom serves it, with its
// errors and its list of models. Package served has what does not depend on the protocol.
//
// A [Request] is translated into a served.Request, and an [Encoder] turns the answer into a
// [Reply] or a stream of events.
package anthropic

import (
	"github.com/toolroom-dev/toolroom/internal/api/served"
)

// Protocol has the words of the Messages API.
var Protocol = &served.Protocol{
	Noun: "message",
	Path: "/v1/messages",
	Fields: map[string]string{
		"user":                               "metadata.user_id",
		"tool_call_id":                       "tool_use_id",
		"tool_calls":                         "content",
		"stop":                               "stop_sequences",
		"stop[]":                             "stop_sequences[]",
		"reasoning":                          "thinking",
		"reasoning.effort":                   "output_config.effort",
		"reasoning.budget_tokens":            "thinking.budget_tokens",
		"response_format":                    "output_config.format",
		"response_format.schema":             "output_config.format.schema",
		"response_format.json_schema.schema": "output_config.format.schema",
		"tool_choice.function.name":          "tool_choice.name",
		"tools[].function.name":              "tools[].name",
		"tools[].function.description":       "tools[].description",
		"tools[].function.parameters":        "tools[].input_schema",
	},
	Unanswered: "must be followed by a tool_result with its id as tool_use_id, in the next message",
}
