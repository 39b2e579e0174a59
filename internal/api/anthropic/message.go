package anthropic

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/api/served"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A Message is one message of the conversation that the caller keeps.
type Message struct {
	Role    llm.Role `json:"role" enum:"user,assistant,system"`
	Content Content  `json:"content"`
}

// Content is written as text, or as a list of blocks.
type Content []Block

// UnmarshalJSON implements json.Unmarshaler.
func (c *Content) UnmarshalJSON(data []byte) error {
	return served.DecodeTextOrList(data, (*[]Block)(c), "blocks", func(text string) Block { return Block{Type: "text", Text: text} })
}

// A Block has the members that go with its type.
type Block struct {
	Type string `json:"type" enum:"text,image,document,tool_use,tool_result,tool_reference,tool_addition,tool_removal,thinking,redacted_thinking" doc:"Thinking is dropped."`
	Text string `json:"text,omitzero"`

	Source    Source         `json:"source,omitzero"`
	Title     string         `json:"title,omitzero"`
	Context   string         `json:"context,omitzero"`
	Citations jsontext.Value `json:"citations,omitzero" hidden:"true"` // only to be refused on a document

	ID    string           `json:"id,omitzero"`
	Name  string           `json:"name,omitzero"`
	Input prompt.Arguments `json:"input,omitzero"`

	ToolUseID string  `json:"tool_use_id,omitzero"`
	Content   Content `json:"content,omitzero"`
	IsError   bool    `json:"is_error,omitzero"`

	ToolName string        `json:"tool_name,omitzero"`
	Tool     ToolReference `json:"tool,omitzero"`
}

// A Source has an image or a document, or its address.
type Source struct {
	Type      string  `json:"type" enum:"base64,url,text,content"`
	MediaType string  `json:"media_type,omitzero"`
	Data      string  `json:"data,omitzero"`
	URL       string  `json:"url,omitzero"`
	Content   Content `json:"content,omitzero"`
}

// translate returns a message for each of m's results, and then one for the rest of it.
func (m Message) translate(field string) (messages []served.Message, err error) {
	if !slices.Contains([]llm.Role{llm.RoleUser, llm.RoleAssistant, llm.RoleSystem}, m.Role) {
		return nil, fault.Invalid(field+".role", "must be user, assistant or system")
	}
	rest := served.NewMessage(m.Role, field)
	for i, block := range m.Content {
		blockField := served.Item(field+".content", i)
		switch {
		case block.Type == "thinking", block.Type == "redacted_thinking": // the provider's own is put back from the run
		case block.Type == "tool_use" && m.Role == llm.RoleAssistant:
			rest.AddCall(prompt.ToolCall{ID: block.ID, Name: block.Name, Arguments: block.Input}, blockField)
		case block.Type == "tool_result" && m.Role == llm.RoleUser:
			result := served.NewMessage(llm.RoleTool, blockField)
			result.ToolCallID, result.IsError = block.ToolUseID, block.IsError
			err = block.Content.addTo(&result, blockField+".content")
			messages = append(messages, result)
		default:
			err = block.addTo(&rest, blockField)
		}
		if err != nil {
			return nil, err
		}
	}
	rest.BesideResults = len(messages) > 0
	if rest.BesideResults && len(rest.Content) == 0 {
		return messages, nil
	}
	return append(messages, rest), nil
}

func (c Content) addTo(m *served.Message, list string) error {
	for i, block := range c {
		if err := block.addTo(m, served.Item(list, i)); err != nil {
			return err
		}
	}
	return nil
}

// addTo adds a block that is neither a call nor a result.
func (b Block) addTo(m *served.Message, field string) error {
	switch b.Type {
	case "text":
		addText(m, b.Text, field)
		return nil
	case "image":
		return b.Source.addFile(m, llm.Part{Type: llm.PartImage}, field)
	case "document":
		return b.addDocument(m, field)
	case "tool_reference", "tool_addition", "tool_removal":
		return b.addToolChange(m, field)
	default:
		return fault.Invalid(field+".type", "must be text, image or document, or else tool_use from the assistant or tool_result from the user")
	}
}

func addText(m *served.Message, text, field string) {
	m.AddPart(llm.Part{Type: llm.PartText, Text: text}, field)
}

// addDocument adds a PDF as a file and any other document as text. Not every provider has a
// place for a title or a context, so those go before it.
func (b Block) addDocument(m *served.Message, field string) error {
	var citations struct {
		Enabled bool `json:"enabled"`
	}
	if json.Unmarshal(b.Citations, &citations) == nil && citations.Enabled {
		return fault.Invalid(field+".citations", "is not supported")
	}
	for _, heading := range []string{b.Title, b.Context} {
		if heading != "" {
			addText(m, heading+"\n\n", field)
		}
	}
	switch b.Source.Type {
	case "text":
		addText(m, b.Source.Data+"\n\n", field)
		return nil
	case "content":
		return b.Source.Content.addTo(m, field+".source.content")
	default:
		return b.Source.addFile(m, llm.Part{Type: llm.PartPDF}, field)
	}
}

func (s Source) addFile(m *served.Message, part llm.Part, field string) error {
	switch s.Type {
	case "base64":
		part.URL = "data:" + s.MediaType + ";base64," + s.Data
	case "url":
		part.URL = s.URL
	default:
		return fault.Invalid(field+".source.type", "must be base64 or url; Toolroom keeps no files")
	}
	m.AddPart(part, field)
	return nil
}
