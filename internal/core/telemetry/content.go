package telemetry

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// The text in spans is bounded, because spans wait in memory until they are sent, and the span of every
// turn repeats the conversation so far.
const (
	maxTextBytes  = 16 << 10 // of one part, argument or result
	maxInputBytes = 64 << 10 // of a turn's messages, of which the newest are kept
)

// A message is one message of a conversation, in the JSON form that the GenAI conventions give it.
type message struct {
	Role         llm.Role `json:"role"`
	Parts        []part   `json:"parts"`
	FinishReason string   `json:"finish_reason,omitzero"`
}

// A part is one part of a message. Its Type says which of the other fields it has.
type part struct {
	Type      string         `json:"type"`
	Content   string         `json:"content,omitzero"`
	ID        string         `json:"id,omitzero"`
	Name      string         `json:"name,omitzero"`
	Arguments jsontext.Value `json:"arguments,omitzero"`
	Response  *string        `json:"response,omitzero"`
}

// inputMessages returns the value of gen_ai.input.messages: the newest messages of the conversation, up to
// and including the one that reaches maxInputBytes.
func inputMessages(conversation []llm.Message) string {
	encoded := make([]jsontext.Value, len(conversation))
	first := len(conversation)
	size := 0
	for first > 0 && size < maxInputBytes {
		first--
		encoded[first] = encode(messageOf(conversation[first]))
		size += len(encoded[first])
	}
	return string(encode(encoded[first:]))
}

// outputMessages returns the value of gen_ai.output.messages.
func outputMessages(reply llm.Reply) string {
	m := messageOf(reply.Message)
	m.FinishReason = finishReason(reply)
	return string(encode([]message{m}))
}

func finishReason(reply llm.Reply) string {
	switch {
	case reply.Truncated:
		return "length"
	case len(reply.Message.ToolCalls) > 0:
		return "tool_call"
	default:
		return "stop"
	}
}

// messageOf converts a message, with each text clipped. Of a file it keeps only the type, and neither the
// bytes nor the address.
func messageOf(from llm.Message) message {
	m := message{Role: from.Role}
	if from.Role == llm.RoleTool {
		m.Parts = []part{{Type: "tool_call_response", ID: from.ToolCallID, Response: new(clip(from.Text()))}}
		return m
	}
	if from.Reasoning != "" {
		m.Parts = append(m.Parts, part{Type: "reasoning", Content: clip(from.Reasoning)})
	}
	for _, p := range from.Parts {
		m.Parts = append(m.Parts, part{Type: string(p.Type), Content: clip(p.Text)})
	}
	for _, call := range from.ToolCalls {
		text := clip(call.Arguments)
		arguments := jsontext.Value(text)
		if !arguments.IsValid() {
			arguments = encode(text)
		}
		m.Parts = append(m.Parts, part{Type: "tool_call", ID: call.ID, Name: shortName(call.Name), Arguments: arguments})
	}
	return m
}

func encode(v any) jsontext.Value {
	text, _ := json.Marshal(v, jsontext.AllowInvalidUTF8(true)) // strings and valid JSON cannot fail
	return text
}

// clip cuts text to maxTextBytes. That may split a character, which encode and validText then replace.
func clip(text string) string {
	if len(text) <= maxTextBytes {
		return text
	}
	return text[:maxTextBytes] + "…"
}
