package openairesponses

import (
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// A nativeItem is what is stored of one item of a turn, to send it back. A call's item is only
// a placeholder, as the turn's calls have the rest.
type nativeItem struct {
	Type string `json:"type"`
	ID   string `json:"id,omitzero"`

	// Of a message.
	Text  string `json:"text,omitzero"`
	Phase string `json:"phase,omitzero"`

	// Of reasoning, which goes back in this very form.
	Summary   []textPart `json:"summary,omitzero"`
	Content   []textPart `json:"content,omitempty"`
	Encrypted string     `json:"encrypted_content,omitzero"`
}

func (k nativeItem) isReasoning() bool { return k.Type == reasoningItem }
func (k nativeItem) isCall() bool      { return k.Type == callItem }

// outputText is the content of an assistant's message that goes back with its id.
type outputText struct {
	Type        string     `json:"type"`
	Text        string     `json:"text"`
	Annotations []struct{} `json:"annotations"`
}

// nativeItems returns what may go back of a turn's items. The API refuses reasoning that it
// would have to look up, reasoning that no item follows, and the id of an item whose
// reasoning is missing. So if any reasoning cannot go back, none does, and neither do the ids.
func nativeItems(items []item) []nativeItem {
	var kept []nativeItem
	intact := true // no item had to be left out
	for _, it := range items {
		switch {
		case it.Type == messageItem:
			kept = append(kept, nativeItem{Type: it.Type, ID: it.ID, Text: joinText(it.Content), Phase: it.Phase})
		case it.Type == callItem:
			kept = append(kept, nativeItem{Type: it.Type, ID: it.ID})
		case it.Type == reasoningItem && it.hasReasoningItself():
			summary := append([]textPart{}, it.Summary...) // required, even if empty
			kept = append(kept, nativeItem{Type: it.Type, ID: it.ID, Summary: summary, Content: it.Content, Encrypted: it.Encrypted})
		default:
			intact = false
		}
	}
	for len(kept) > 0 && kept[len(kept)-1].isReasoning() {
		kept = kept[:len(kept)-1]
	}
	if intact && slices.ContainsFunc(kept, nativeItem.isReasoning) {
		return kept
	}
	for i := range kept {
		kept[i].ID = ""
	}
	return slices.DeleteFunc(kept, nativeItem.isReasoning)
}

// appendNative adds a turn's stored items, with calls in place of their placeholders.
func appendNative(items []any, native []nativeItem, calls []llm.Call) []any {
	for _, kept := range native {
		switch {
		case kept.isReasoning():
			items = append(items, kept)
		case kept.isCall():
			items = append(items, newCall(kept.ID, calls[0]))
			calls = calls[1:]
		case kept.ID != "":
			text := []outputText{{Type: "output_text", Text: kept.Text}}
			items = append(items, message{Type: messageItem, ID: kept.ID, Status: "completed", Role: llm.RoleAssistant, Phase: kept.Phase, Content: text})
		case kept.Text != "":
			items = append(items, message{Type: messageItem, Role: llm.RoleAssistant, Phase: kept.Phase, Content: kept.Text})
		}
	}
	return items
}
