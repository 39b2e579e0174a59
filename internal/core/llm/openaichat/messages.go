package openaichat

import (
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/exchange"
)

type message struct {
	Role       llm.Role   `json:"role"`
	Content    any        `json:"content,omitzero"` // a string, or []part
	ToolCalls  []toolCall `json:"tool_calls,omitzero"`
	ToolCallID string     `json:"tool_call_id,omitzero"`

	ReasoningContent *string      `json:"reasoning_content,omitzero"`
	Reasoning        string       `json:"reasoning,omitzero"`
	ReasoningDetails []detail     `json:"reasoning_details,omitzero"`
	ExtraContent     extraContent `json:"extra_content,omitzero"`
}

type toolCall struct {
	ID           string       `json:"id"`
	Type         string       `json:"type"`
	Function     invocation   `json:"function"`
	ExtraContent extraContent `json:"extra_content,omitzero"`
}

type invocation struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

type part struct {
	Type        string `json:"type"`
	Text        string `json:"text,omitzero"`
	Image       image  `json:"image_url,omitzero"`
	File        file   `json:"file,omitzero"`
	DocumentURL string `json:"document_url,omitzero"`
	Thinking    []part `json:"thinking,omitzero"`
	Signature   string `json:"signature,omitzero"`
}

type image struct {
	URL    string `json:"url"`
	Detail string `json:"detail,omitzero"`
}

type file struct {
	Name string `json:"filename"`
	Data string `json:"file_data"`
}

// messages spells the conversation. System messages become one at its start,
// the only place where every chat template takes them.
func (d dialect) messages(wire *llm.Wire) []message {
	system, turns := wire.System(), wire.Turns
	if d.mistral() || !slices.ContainsFunc(turns, func(t llm.Turn) bool { return t.Role == llm.RoleUser }) {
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
			messages = d.appendResults(append(messages, d.assistant(turn)), turn.Calls)
		default:
		}
	}
	d.padReasoning(messages)
	return messages
}

func (d dialect) appendUser(messages []message, parts []llm.Part) []message {
	if n := len(messages); d.mistral() && n > 0 && messages[n-1].Role == llm.RoleTool {
		messages = append(messages, message{Role: llm.RoleAssistant, Content: "OK."}) // a user may not follow a tool
	}
	return append(messages, message{Role: llm.RoleUser, Content: d.content(parts)})
}

func (d dialect) assistant(turn llm.Turn) message {
	m := message{Role: llm.RoleAssistant}
	if text := turn.Text(); text != "" {
		m.Content = text
	}
	for _, call := range turn.Calls {
		m.ToolCalls = append(m.ToolCalls, toolCall{
			ID:       call.ID,
			Type:     "function",
			Function: invocation{Name: call.Name, Arguments: call.Arguments},
		})
	}
	if len(turn.Native) > 0 {
		exchange.Native[native](turn).restore(&m, turn)
	} else if d == google && len(m.ToolCalls) > 0 {
		m.ToolCalls[0].ExtraContent.Google.Signature = unsigned
	}
	return m
}

// appendResults answers each call. A tool message holds only text, so files
// follow as the user's.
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
// uses that member, since such a server may refuse a message without it.
func (d dialect) padReasoning(messages []message) {
	if d != deepSeek && !slices.ContainsFunc(messages, func(m message) bool { return m.ReasoningContent != nil }) {
		return
	}
	for i := range messages {
		if m := &messages[i]; m.Role == llm.RoleAssistant && m.ReasoningContent == nil {
			m.ReasoningContent = new("")
		}
	}
}

// content is a plain string where it can be, since some servers take no other.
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
	case p.URL != "" && !d.fetches(p.Type): // from a tool, or Check would have refused it
		return part{Type: "text", Text: p.URL}
	case p.Type == llm.PartImage:
		return part{Type: "image_url", Image: image{URL: exchange.FileURL(p), Detail: p.Detail}}
	case d == mistralAPI:
		return part{Type: "document_url", DocumentURL: exchange.FileURL(p)}
	default:
		return part{Type: "file", File: file{Name: cmp.Or(p.Name, "document.pdf"), Data: exchange.FileURL(p)}}
	}
}
