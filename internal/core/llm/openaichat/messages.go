package openaichat

import (
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
)

type message struct {
	Role       llm.Role   `json:"role"`
	Content    any        `json:"content,omitzero"` // a string, or []part
	ToolCalls  []toolCall `json:"tool_calls,omitzero"`
	ToolCallID string     `json:"tool_call_id,omitzero"`

	// What a server gets back of its own turn; see native.
	ReasoningContent *string      `json:"reasoning_content,omitzero"`
	Reasoning        string       `json:"reasoning,omitzero"`
	ReasoningDetails []detail     `json:"reasoning_details,omitzero"`
	ExtraContent     extraContent `json:"extra_content,omitzero"`
}

type toolCall struct {
	ID           string       `json:"id"`
	Type         string       `json:"type"`
	Function     functionCall `json:"function"`
	ExtraContent extraContent `json:"extra_content,omitzero"`
}

type functionCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// A part is one piece of a message's content. Its type says which members it has.
type part struct {
	Type        string `json:"type"`
	Text        string `json:"text,omitzero"`
	Image       image  `json:"image_url,omitzero"`
	File        file   `json:"file,omitzero"`
	DocumentURL string `json:"document_url,omitzero"`
	Thinking    []part `json:"thinking,omitzero"`
	Signature   string `json:"signature,omitzero"`

	Cache adapter.CacheMark `json:"cache_control,omitzero"`
}

type image struct {
	URL    string `json:"url"`
	Detail string `json:"detail,omitzero"`
}

type file struct {
	Name string `json:"filename"`
	Data string `json:"file_data"`
}

// messages encodes the conversation. System messages become one at its start, the only
// place where every chat template takes them.
func (d dialect) messages(wire *llm.Wire) []message {
	system := wire.System()
	turns := wire.Turns
	hasUser := slices.ContainsFunc(turns, func(t llm.Turn) bool { return t.Role == llm.RoleUser })
	if d.isMistral() || !hasUser || wire.OpensWithInstructions() {
		system, turns = wire.Dialogue() // many templates fail without a user
	}
	size := 0
	for _, turn := range turns {
		size += 1 + len(turn.Calls)
	}
	messages := make([]message, 0, size+1)
	if system != "" {
		messages = append(messages, message{Role: llm.RoleSystem, Content: system})
	}
	for _, turn := range turns {
		switch turn.Role {
		case llm.RoleUser:
			messages = d.appendUser(messages, turn.Parts)
		case llm.RoleAssistant:
			messages = append(messages, d.assistant(turn))
			messages = d.appendResults(messages, turn.Calls)
		default: // the system messages are at the start already
		}
	}
	d.padReasoning(messages)
	return messages
}

func (d dialect) appendUser(messages []message, parts []llm.Part) []message {
	followsTool := len(messages) > 0 && messages[len(messages)-1].Role == llm.RoleTool
	if d.isMistral() && followsTool {
		messages = append(messages, message{Role: llm.RoleAssistant, Content: "OK."}) // a user may not follow a tool
	}
	return append(messages, message{Role: llm.RoleUser, Content: d.content(parts)})
}

// assistant encodes an assistant's turn, with what its server needs back if it made it.
func (d dialect) assistant(turn llm.Turn) message {
	m := message{Role: llm.RoleAssistant}
	if text := turn.Text(); text != "" {
		m.Content = text
	}
	for _, call := range turn.Calls {
		m.ToolCalls = append(m.ToolCalls, toolCall{
			ID:       call.ID,
			Type:     "function",
			Function: functionCall{Name: call.Name, Arguments: call.Arguments},
		})
	}
	if len(turn.Native) > 0 {
		adapter.DecodeNative[native](turn).restore(&m, turn)
	} else if d == google && len(m.ToolCalls) > 0 {
		m.ToolCalls[0].ExtraContent.Google.Signature = placeholderSignature
	}
	return m
}

// appendResults adds a tool message for each call. Those hold only text, so files follow in
// a message from the user.
func (d dialect) appendResults(messages []message, calls []llm.Call) []message {
	for _, call := range calls {
		messages = append(messages, message{Role: llm.RoleTool, ToolCallID: call.ID, Content: call.MarkedOutput()})
	}
	if files := llm.Attachments(calls); files != nil {
		return d.appendUser(messages, files)
	}
	return messages
}

// padReasoning gives every assistant message a reasoning_content if the server
// uses that member, since such a server may refuse a message without it. The messages
// before its first use stay as they are, for the server has taken them so.
func (d dialect) padReasoning(messages []message) {
	usesMember := d == deepSeek
	for i := range messages {
		m := &messages[i]
		usesMember = usesMember || m.ReasoningContent != nil
		if usesMember && m.Role == llm.RoleAssistant && m.ReasoningContent == nil {
			m.ReasoningContent = new("")
		}
	}
}

// content returns a plain string where it can, since some servers take nothing else.
func (d dialect) content(parts []llm.Part) any {
	if !slices.ContainsFunc(parts, llm.Part.IsFile) {
		return llm.Message{Parts: parts}.Text()
	}
	content := make([]part, len(parts))
	for i, p := range parts {
		content[i] = d.part(p)
	}
	return content
}

func (d dialect) part(p llm.Part) part {
	switch {
	case p.Type == llm.PartText:
		return part{Type: "text", Text: p.Text}
	case p.URL != "" && !d.fetches(p.Type): // from a tool, or Validate would have refused it
		return part{Type: "text", Text: p.URL}
	case p.Type == llm.PartImage:
		return part{Type: "image_url", Image: image{URL: adapter.FileURL(p), Detail: p.Detail}}
	case d == mistralAPI:
		return part{Type: "document_url", DocumentURL: adapter.FileURL(p)}
	default:
		return part{Type: "file", File: file{Name: cmp.Or(p.Name, "document.pdf"), Data: adapter.FileURL(p)}}
	}
}
