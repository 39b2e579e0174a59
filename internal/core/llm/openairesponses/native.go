package openairesponses

import (
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// A keptItem is an item of a past turn, less what the turn's calls hold.
type keptItem struct {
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

func (k keptItem) isReasoning() bool { return k.Type == reasoningItem }
func (k keptItem) isCall() bool      { return k.Type == callItem }

type outputText struct {
	Type        string     `json:"type"`
	Text        string     `json:"text"`
	Annotations []struct{} `json:"annotations"`
}

// keep returns what may go back of items. The API refuses reasoning that it
// would have to look up or that nothing follows, and an id whose reasoning is gone.
func keep(items []item) []keptItem {
	var kept []keptItem
	intact := true
	for _, it := range items {
		switch {
		case it.Type == messageItem:
			kept = append(kept, keptItem{Type: it.Type, ID: it.ID, Text: join(it.Content), Phase: it.Phase})
		case it.Type == callItem:
			kept = append(kept, keptItem{Type: it.Type, ID: it.ID})
		case it.Type == reasoningItem && (it.Encrypted != "" || len(it.Content) > 0):
			summary := append([]textPart{}, it.Summary...) // required, even if empty
			kept = append(kept, keptItem{Type: it.Type, ID: it.ID, Summary: summary, Content: it.Content, Encrypted: it.Encrypted})
		default:
			intact = false
		}
	}
	for len(kept) > 0 && kept[len(kept)-1].isReasoning() {
		kept = kept[:len(kept)-1]
	}
	if intact && slices.ContainsFunc(kept, keptItem.isReasoning) {
		return kept
	}
	for i := range kept {
		kept[i].ID = ""
	}
	return slices.DeleteFunc(kept, keptItem.isReasoning)
}

// restore appends a turn's native items, with calls in their places.
func restore(items []any, native []keptItem, calls []llm.Call) []any {
	for _, kept := range native {
		switch {
		case kept.isReasoning():
			items = append(items, kept)
		case kept.isCall():
			items, calls = append(items, newCall(kept.ID, calls[0])), calls[1:]
		case kept.ID != "":
			text := []outputText{{Type: "output_text", Text: kept.Text}}
			items = append(items, message{Type: messageItem, ID: kept.ID, Status: "completed", Role: llm.RoleAssistant, Phase: kept.Phase, Content: text})
		case kept.Text != "":
			items = append(items, message{Type: messageItem, Role: llm.RoleAssistant, Phase: kept.Phase, Content: kept.Text})
		}
	}
	return items
}
