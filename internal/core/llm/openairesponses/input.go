package openairesponses

import (
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
)

// The types of item.
const (
	messageItem   = "message"
	reasoningItem = "reasoning"
	callItem      = "function_call"
	outputItem    = "function_call_output"
)

type message struct {
	Type    string   `json:"type"`
	ID      string   `json:"id,omitzero"`
	Status  string   `json:"status,omitzero"`
	Role    llm.Role `json:"role"`
	Phase   string   `json:"phase,omitzero"`
	Content any      `json:"content"` // a string, []part or []outputText
}

type functionCall struct {
	Type      string `json:"type"`
	ID        string `json:"id,omitzero"`
	CallID    string `json:"call_id"`
	Name      string `json:"name"`
	Namespace string `json:"namespace,omitzero"`
	Arguments string `json:"arguments"`
}

type functionOutput struct {
	Type   string `json:"type"`
	CallID string `json:"call_id"`
	Output any    `json:"output"` // a string, or []part
}

// A part is one piece of a message's content or of a call's output. Its type says which members it has.
type part struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitzero"`
	ImageURL string `json:"image_url,omitzero"`
	Detail   string `json:"detail,omitzero"`
	FileName string `json:"filename,omitzero"`
	FileData string `json:"file_data,omitzero"`
	FileURL  string `json:"file_url,omitzero"`
}

// input encodes the conversation as items. System messages stay where they are.
func input(wire *llm.Wire) []any {
	turns := wire.Turns
	if len(turns) == 0 {
		_, turns = wire.Dialogue() // which makes up a message, as the API refuses an empty input
	}
	var items []any
	for _, turn := range turns {
		if turn.Role != llm.RoleAssistant {
			items = append(items, message{Type: messageItem, Role: turn.Role, Content: content(turn.Parts)})
			continue
		}
		items = appendAssistant(items, turn)
		for _, call := range turn.Calls {
			result := append(llm.Text(call.MarkedOutput()), call.Files()...)
			items = append(items, functionOutput{Type: outputItem, CallID: call.ID, Output: content(result)})
		}
		items = appendAdditions(items, turn.Calls)
	}
	return items
}

// appendAssistant adds the items of an assistant's turn: those that were stored, if this model
// made the turn and needs them back, and otherwise plain ones.
func appendAssistant(items []any, turn llm.Turn) []any {
	if native, ok := adapter.DecodeNativeParts(turn, nativeItem.isCall); ok {
		return appendNative(items, native, turn.Calls)
	}
	if text := turn.Text(); text != "" {
		items = append(items, message{Type: messageItem, Role: llm.RoleAssistant, Content: text})
	}
	for _, call := range turn.Calls {
		items = append(items, newCall("", call))
	}
	return items
}

// newCall encodes a call. itemID is the provider's id for the item, and may be empty.
func newCall(itemID string, call llm.Call) functionCall {
	return functionCall{Type: callItem, ID: itemID, CallID: call.ID, Name: call.Name, Arguments: call.Arguments}
}

// content returns a plain string where it can, since some hosts take nothing else.
func content(parts []llm.Part) any {
	if !slices.ContainsFunc(parts, llm.Part.IsFile) {
		return llm.Message{Parts: parts}.Text()
	}
	list := make([]part, len(parts))
	for i, p := range parts {
		list[i] = newPart(p)
	}
	return list
}

func newPart(p llm.Part) part {
	switch {
	case p.Type == llm.PartText:
		return part{Type: "input_text", Text: p.Text}
	case p.Type == llm.PartImage:
		return part{Type: "input_image", ImageURL: adapter.FileURL(p), Detail: cmp.Or(p.Detail, "auto")}
	case p.URL != "":
		return part{Type: "input_file", FileURL: p.URL}
	default:
		return part{Type: "input_file", FileName: cmp.Or(p.Name, "document.pdf"), FileData: adapter.FileURL(p)}
	}
}
