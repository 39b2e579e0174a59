package openai

import (
	"cmp"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/api/served"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A Message is one message of the conversation that the caller keeps.
type Message struct {
	Role       llm.Role   `json:"role" enum:"system,developer,user,assistant,tool"`
	Content    Content    `json:"content,omitzero"`
	Refusal    string     `json:"refusal,omitzero"`
	ToolCalls  []ToolCall `json:"tool_calls,omitzero"`
	ToolCallID string     `json:"tool_call_id,omitzero"`
}

// A ToolCall is a call that the caller executes.
type ToolCall struct {
	ID       string       `json:"id"`
	Type     string       `json:"type" enum:"function"`
	Function FunctionCall `json:"function"`
}

// A FunctionCall has its arguments as JSON text.
type FunctionCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Content is written as text, or as a list of parts.
type Content []Part

// UnmarshalJSON implements json.Unmarshaler.
func (c *Content) UnmarshalJSON(data []byte) error {
	return served.DecodeTextOrList(data, (*[]Part)(c), "parts", func(text string) Part { return Part{Type: "text", Text: text} })
}

// A Part has the member that its type names.
type Part struct {
	Type     string `json:"type" enum:"text,refusal,image_url,file"`
	Text     string `json:"text,omitzero"`
	Refusal  string `json:"refusal,omitzero"`
	ImageURL Image  `json:"image_url,omitzero"`
	File     File   `json:"file,omitzero"`
}

// An Image is at a web address, or in a data URL.
type Image struct {
	URL    string `json:"url"`
	Detail string `json:"detail,omitzero" enum:"auto,low,high,original"`
}

// A File is a PDF, which the request itself must hold.
type File struct {
	Data string `json:"file_data" doc:"A data URL, or base64."`
	Name string `json:"filename,omitzero"`
}

// translate returns the message as all protocols have it, or the fault of what has no such
// form. field is its place in the request.
func (m Message) translate(field string) (served.Message, error) {
	message := served.NewMessage(m.Role, field)
	message.ToolCallID = m.ToolCallID
	if m.Role == "developer" {
		message.Role = llm.RoleSystem
	}
	if m.Refusal != "" {
		message.AddPart(llm.Part{Type: llm.PartText, Text: m.Refusal}, field+".refusal")
	}
	for i, part := range m.Content {
		converted, err := part.forPrompt()
		if err != nil {
			return message, fault.At(field+".content", i, err)
		}
		message.AddPart(converted, served.Item(field+".content", i))
	}
	for i, call := range m.ToolCalls {
		callField := served.Item(field+".tool_calls", i)
		if cmp.Or(call.Type, "function") != "function" {
			return message, fault.Invalid(callField+".type", "must be function")
		}
		message.AddCall(prompt.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: prompt.Arguments(call.Function.Arguments)}, callField)
	}
	return message, nil
}

func (p Part) forPrompt() (llm.Part, error) {
	switch p.Type {
	case "text", "refusal":
		return llm.Part{Type: llm.PartText, Text: cmp.Or(p.Text, p.Refusal)}, nil
	case "image_url":
		if p.ImageURL.URL == "" {
			return llm.Part{}, fault.Invalid("image_url.url", "is required")
		}
		return p.ImageURL.Part(), nil
	case "file":
		if p.File.Data == "" {
			return llm.Part{}, fault.Invalid("file.file_data", "is required; Toolroom keeps no files, so file_id is not supported")
		}
		return p.File.Part(), nil
	default:
		return llm.Part{}, fault.Invalid("type", "must be text, image_url or file")
	}
}

// Part returns the image as a part of a prompt's message.
func (i Image) Part() llm.Part {
	if i.Detail == "original" { // the most that every provider has
		i.Detail = "high"
	}
	return llm.Part{Type: llm.PartImage, URL: i.URL, Detail: i.Detail}
}

// Part returns the file as a part of a prompt's message.
func (f File) Part() llm.Part {
	if !strings.HasPrefix(f.Data, "data:") {
		f.Data = "data:;base64," + f.Data
	}
	return llm.Part{Type: llm.PartPDF, URL: f.Data, Name: f.Name}
}
