// Package openai owns the shapes of OpenAI's Chat Completions API as Toolroom serves it, and
// those that all of OpenAI's APIs share: errors, and the list of models. Package served has
// what does not depend on the protocol.
//
// A [Request] is translated into a served.Request, and an [Encoder] turns the reply into a
// [Completion] or a stream of chunks.
package openai

import (
	"github.com/toolroom-dev/toolroom/internal/api/served"
)

// Protocol has the words of Chat Completions.
var Protocol = &served.Protocol{
	Noun: "chat completion",
	Path: "/v1/chat/completions",
	Fields: map[string]string{
		"reasoning":              "reasoning_effort",
		"reasoning.effort":       "reasoning_effort",
		"response_format.schema": "response_format.json_schema.schema",
	},
}
