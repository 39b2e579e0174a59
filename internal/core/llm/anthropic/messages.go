package anthropic

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
)

// The types of block, besides files.
const (
	textBlock     = "text"
	thinkingBlock = "thinking"
	redactedBlock = "redacted_thinking"
	callBlock     = "tool_use"
	resultBlock   = "tool_result"
)

type message struct {
	Role    llm.Role `json:"role"`
	Content []block  `json:"content"` // never empty
}

// A block is one piece of a message's content. Its type says which members it has. A turn
// that has thinking is stored as its blocks, so their JSON must stay readable.
type block struct {
	Type string `json:"type"`
	Text string `json:"text,omitzero"`

	// Of thinking, where both are required even if empty.
	Thinking  *string `json:"thinking,omitzero"`
	Signature *string `json:"signature,omitzero"`
	Data      string  `json:"data,omitzero"` // in their place, if it is redacted

	// Of a file.
	Source source `json:"source,omitzero"`
	Title  string `json:"title,omitzero"`

	// Of a call.
	ID    string         `json:"id,omitzero"`
	Name  string         `json:"name,omitzero"`
	Input jsontext.Value `json:"input,omitzero"`

	// Of a result.
	CallID  string  `json:"tool_use_id,omitzero"`
	Content []block `json:"content,omitzero"`
	IsError bool    `json:"is_error,omitzero"`

	// Of a tool that is added on the way: its name in a reference, or else the tool itself.
	ToolName string          `json:"tool_name,omitzero"`
	Tool     *toolDefinition `json:"tool,omitzero"`

	Cache adapter.CacheMark `json:"cache_control,omitzero"`
}

func (b block) isThinking() bool {
	return b.Type == thinkingBlock || b.Type == redactedBlock
}

// A source is where an image or a PDF is: at a URL, or in Data.
type source struct {
	Type      string `json:"type"`
	URL       string `json:"url,omitzero"`
	MediaType string `json:"media_type,omitzero"`
	Data      []byte `json:"data,omitzero"`
}

// messages encodes the turns of a Wire's Dialogue. The results of a turn's calls, and anything
// that the user says after them, go into one user message, as the API demands. A system
// message that adds tools may stand only between that message and the assistant's next.
func messages(turns []llm.Turn, style additionStyle) []message {
	var list []message
	var additions []block // of the last round
	addTools := func() {
		if len(additions) > 0 {
			list = append(list, message{Role: llm.RoleSystem, Content: additions})
		}
	}
	addToUser := func(content ...block) {
		if len(list) == 0 || list[len(list)-1].Role != llm.RoleUser {
			list = append(list, message{Role: llm.RoleUser})
		}
		last := &list[len(list)-1]
		last.Content = append(last.Content, content...)
	}
	for _, turn := range turns {
		if turn.Role == llm.RoleUser {
			addToUser(blocks(turn.Parts)...)
			continue
		}
		addTools()
		list = append(list, message{Role: llm.RoleAssistant, Content: assistantBlocks(turn)})
		var answers []block
		if answers, additions = style.results(turn.Calls); len(answers) > 0 {
			addToUser(answers...)
		}
	}
	addTools()
	return list
}

// assistantBlocks returns the blocks of an assistant's turn. A turn with thinking must go back
// in the order in which it came, so its stored blocks are used, with the calls filled in.
func assistantBlocks(turn llm.Turn) []block {
	content, ok := adapter.DecodeNativeParts(turn, func(b block) bool { return b.Type == callBlock })
	if !ok {
		content = blocks(turn.Parts)
		for range turn.Calls {
			content = append(content, block{Type: callBlock})
		}
	}
	calls := turn.Calls
	for i := range content {
		if b := &content[i]; b.Type == callBlock {
			b.ID = calls[0].ID
			b.Name = calls[0].Name
			b.Input = jsontext.Value(calls[0].Arguments)
			calls = calls[1:]
		}
	}
	return content
}

func blocks(parts []llm.Part) []block {
	list := make([]block, len(parts))
	for i, p := range parts {
		switch p.Type {
		case llm.PartText:
			list[i] = block{Type: textBlock, Text: p.Text}
		case llm.PartImage:
			list[i] = block{Type: "image", Source: newSource(p)}
		case llm.PartPDF:
			list[i] = block{Type: "document", Source: newSource(p), Title: p.Name}
		}
	}
	return list
}

func newSource(file llm.Part) source {
	if file.URL != "" {
		return source{Type: "url", URL: file.URL}
	}
	return source{Type: "base64", MediaType: file.MediaType, Data: file.Data}
}
