package llm

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Role says who a message is from.
type Role string

// The roles of a conversation.
const (
	RoleSystem    Role = "system"
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleTool      Role = "tool"
)

// A Message is one step of a conversation. Its JSON form is stored in journals.
type Message struct {
	Role  Role   `json:"role"`
	Parts []Part `json:"parts,omitzero"` // images and PDFs only from a user or a tool

	// On an assistant message.
	Reasoning string     `json:"reasoning,omitzero"` // for people to read; Native is what goes back
	ToolCalls []ToolCall `json:"tool_calls,omitzero"`
	Native    Native     `json:"native,omitzero"` // zero in a message that a person wrote

	// On a tool message.
	ToolCallID string `json:"tool_call_id,omitzero"` // the ID of the call that it answers
	IsError    bool   `json:"is_error,omitzero"`
}

// Text returns the message's text parts, joined.
func (m Message) Text() string {
	if len(m.Parts) == 1 {
		return m.Parts[0].Text
	}
	var text strings.Builder
	for _, part := range m.Parts {
		text.WriteString(part.Text)
	}
	return text.String()
}

// Native is what a provider needs back with a turn that it made: signatures,
// encrypted reasoning, the order of blocks. No other provider is shown it.
type Native struct {
	Origin string         `json:"origin"` // which API, server and model made the turn
	Data   jsontext.Value `json:"data,omitzero"`

	// ImageLimit is the Request's limit under which the turn was made. Being stored here,
	// it holds for the later turns of the same model too.
	ImageLimit *int `json:"image_limit,omitzero"`
}

// A PartType is a kind of content.
type PartType string

// The kinds of content.
const (
	PartText  PartType = "text"
	PartImage PartType = "image"
	PartPDF   PartType = "pdf"
)

// A Part is a piece of text, an image or a PDF. A file has either a URL, which
// the provider fetches, or Data and a MediaType.
type Part struct {
	Type      PartType `json:"type"`
	Text      string   `json:"text,omitzero"`
	URL       string   `json:"url,omitzero"`
	Data      []byte   `json:"data,omitzero"`
	MediaType string   `json:"media_type,omitzero"`
	Name      string   `json:"name,omitzero"`   // a PDF's file name, optional
	Detail    string   `json:"detail,omitzero"` // an image's resolution: low, high or auto
}

// IsFile reports whether p is an image or a PDF.
func (p Part) IsFile() bool {
	return p.Type != PartText
}

// IsImage reports whether p is an image.
func (p Part) IsImage() bool {
	return p.Type == PartImage
}

// IsPDF reports whether p is a PDF.
func (p Part) IsPDF() bool {
	return p.Type == PartPDF
}

// Text returns the parts of a message that holds s and nothing else. It is nil if s is empty.
func Text(s string) []Part {
	if s == "" {
		return nil
	}
	return []Part{{Type: PartText, Text: s}}
}

// A ToolCall is a model's request to call a tool.
type ToolCall struct {
	// ID pairs the call with its result. Adapters leave it empty in a Reply,
	// and the loop assigns it. In a worked example it is the author's own text.
	ID string `json:"id"`
	// ProviderID is the id that the provider sent. It may be empty or repeated.
	ProviderID string `json:"provider_id,omitzero"`
	// Name is the tool's own name or, for an unknown tool, what the model said.
	Name string `json:"name"`
	// Arguments is the model's text byte for byte, which may not be JSON.
	// A finished call without arguments has "{}".
	Arguments string `json:"arguments"`
	// CutOff marks a call that the model had no room to finish.
	CutOff bool `json:"cut_off,omitzero"`
}
