// Package responses owns the shapes of OpenAI's Responses API as Toolroom serves it. Package
// openai has its errors, and package served what does not depend on the protocol.
//
// A [Request] is translated into a served.Request, and an [Encoder] turns the reply into a
// [Response] or a stream of events.
package responses

import (
	"github.com/toolroom-dev/toolroom/internal/api/served"
)

// Protocol has the words of the Responses API.
var Protocol = &served.Protocol{
	Noun: "response",
	Path: "/v1/responses",
	Fields: map[string]string{
		"messages":                           "input",
		"previous":                           "previous_response_id",
		"id":                                 "call_id",
		"tool_call_id":                       "call_id",
		"tool_calls":                         "",
		"max_tokens":                         "max_output_tokens",
		"verbosity":                          "text.verbosity",
		"response_format":                    "text.format",
		"response_format.type":               "text.format.type",
		"response_format.schema":             "text.format.schema",
		"response_format.json_schema.schema": "text.format.schema",
		"tool_choice.function.name":          "tool_choice.name",
		"tools[].function.name":              "tools[].name",
		"tools[].function.description":       "tools[].description",
		"tools[].function.parameters":        "tools[].parameters",
	},
	Unanswered: "has a call that no function_call_output with its call_id follows",
}

// These start the ids of a response's items.
const (
	messageItemPrefix = "msg"
	callItemPrefix    = "fc"
)
