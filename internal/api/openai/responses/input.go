package responses

import (
	"cmp"

	"github.com/toolroom-dev/toolroom/internal/api/openai"
	"github.com/toolroom-dev/toolroom/internal/api/served"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// Input is written as a user's text, or as a list of items.
type Input []InputItem

// UnmarshalJSON implements json.Unmarshaler.
func (in *Input) UnmarshalJSON(data []byte) error {
	return served.DecodeTextOrList(data, (*[]InputItem)(in), "items", func(text string) InputItem {
		return InputItem{Role: llm.RoleUser, Content: Content{textPart(text)}}
	})
}

// An InputItem is a piece of the conversation that the caller keeps. It has the members
// that go with its type.
type InputItem struct {
	Type string `json:"type,omitzero" enum:"message,function_call,function_call_output,reasoning" doc:"A message by default. Reasoning is dropped."`
	ID   string `json:"id,omitzero"`

	Role    llm.Role `json:"role,omitzero" enum:"system,developer,user,assistant"`
	Content Content  `json:"content,omitzero"`

	CallID    string           `json:"call_id,omitzero"`
	Name      string           `json:"name,omitzero"`
	Arguments prompt.Arguments `json:"arguments,omitzero"`
	Output    Content          `json:"output,omitzero"`
}

// Content is written as text, or as a list of parts.
type Content []Part

// UnmarshalJSON implements json.Unmarshaler.
func (c *Content) UnmarshalJSON(data []byte) error {
	return served.DecodeTextOrList(data, (*[]Part)(c), "parts", textPart)
}

// A Part has the members that go with its type.
type Part struct {
	Type     string `json:"type" enum:"input_text,output_text,refusal,input_image,input_file"`
	Text     string `json:"text,omitzero"`
	Refusal  string `json:"refusal,omitzero"`
	ImageURL string `json:"image_url,omitzero" doc:"A web address, or a data URL."`
	Detail   string `json:"detail,omitzero"    enum:"auto,low,high,original"`
	FileURL  string `json:"file_url,omitzero"  doc:"Of a PDF."`
	FileData string `json:"file_data,omitzero" doc:"A PDF, as a data URL or in base64."`
	Filename string `json:"filename,omitzero"`
}

func textPart(text string) Part { return Part{Type: "input_text", Text: text} }

// messages returns the items as messages. The text and the calls of one turn are several
// items, and one message.
func (in Input) messages() (messages []served.Message, err error) {
	for i, item := range in {
		field := served.Item("input", i)
		switch item.Type {
		case "reasoning": // the provider's own is put back from the run
		case "function_call":
			if !endsWithTurn(messages) {
				messages = append(messages, served.NewMessage(llm.RoleAssistant, field))
			}
			messages[len(messages)-1].AddCall(prompt.ToolCall{ID: item.CallID, Name: item.Name, Arguments: item.Arguments}, field)
		case "function_call_output":
			result := served.NewMessage(llm.RoleTool, field)
			result.ToolCallID = item.CallID
			err = item.Output.addTo(&result, field+".output")
			messages = append(messages, result)
		case "", "message":
			messages, err = item.appendMessage(messages, field)
		case "item_reference":
			err = fault.Invalid(field+".type", "item_reference is not supported; send the item itself, or use previous_response_id")
		default:
			err = fault.Invalid(field+".type", "must be message, function_call, function_call_output or reasoning")
		}
		if err != nil {
			return nil, err
		}
	}
	return messages, nil
}

func endsWithTurn(messages []served.Message) bool {
	return len(messages) > 0 && messages[len(messages)-1].Role == llm.RoleAssistant
}

// appendMessage adds an item that is a message. What the model says after its calls is
// part of their turn.
func (item InputItem) appendMessage(messages []served.Message, field string) ([]served.Message, error) {
	role := item.Role
	switch role {
	case "developer":
		role = llm.RoleSystem
	case llm.RoleSystem, llm.RoleUser, llm.RoleAssistant:
	default:
		return nil, fault.Invalid(field+".role", "must be system, developer, user or assistant")
	}
	followsCalls := endsWithTurn(messages) && len(messages[len(messages)-1].ToolCalls) > 0
	if role != llm.RoleAssistant || !followsCalls {
		messages = append(messages, served.NewMessage(role, field))
	}
	m := &messages[len(messages)-1]
	if role == llm.RoleAssistant {
		m.RunID = served.RunOf(messageItemPrefix, item.ID)
	}
	return messages, item.Content.addTo(m, field+".content")
}

func (c Content) addTo(m *served.Message, list string) error {
	for i, part := range c {
		converted, err := part.forPrompt()
		if err != nil {
			return fault.At(list, i, err)
		}
		m.AddPart(converted, served.Item(list, i))
	}
	return nil
}

func (p Part) forPrompt() (llm.Part, error) {
	const noFiles = "is required; Toolroom keeps no files, so file_id is not supported"
	switch p.Type {
	case "input_text", "output_text", "refusal":
		return llm.Part{Type: llm.PartText, Text: cmp.Or(p.Text, p.Refusal)}, nil
	case "input_image":
		if p.ImageURL == "" {
			return llm.Part{}, fault.Invalid("image_url", noFiles)
		}
		return openai.Image{URL: p.ImageURL, Detail: p.Detail}.Part(), nil
	case "input_file":
		if p.FileURL != "" {
			return llm.Part{Type: llm.PartPDF, URL: p.FileURL, Name: p.Filename}, nil
		}
		if p.FileData == "" {
			return llm.Part{}, fault.Invalid("file_data", noFiles)
		}
		return openai.File{Data: p.FileData, Name: p.Filename}.Part(), nil
	default:
		return llm.Part{}, fault.Invalid("type", "must be input_text, output_text, refusal, input_image or input_file")
	}
}
