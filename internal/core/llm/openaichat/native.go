package openaichat

import (
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// placeholderSignature is the signature that Gemini takes for calls that it did not make.
const placeholderSignature = "skip_thought_signature_validator"

// The members in which servers send reasoning as text.
const (
	inReasoningContent = "reasoning_content"
	inReasoning        = "reasoning"
	inContent          = "content" // as Mistral's thinking parts
)

// native is what a server needs back beside a turn's text and calls. Its JSON form is stored.
type native struct {
	ReasoningIn       string         `json:"reasoning_in,omitzero"`       // one of the members above; the text is the turn's Reasoning
	ThinkingSignature string         `json:"thinking_signature,omitzero"` // Mistral's
	Preamble          string         `json:"preamble,omitzero"`           // reasoning in tags, which the text began with
	Details           []detail       `json:"details,omitzero"`            // OpenRouter's
	Signature         string         `json:"signature,omitzero"`          // Gemini's, on the message
	CallSignatures    map[int]string `json:"call_signatures,omitzero"`    // Gemini's, by the position of the call
}

// A detail is one of OpenRouter's reasoning_details, or a fragment of one.
type detail struct {
	Type      string  `json:"type"`
	Index     *int    `json:"index,omitzero"`
	ID        string  `json:"id,omitzero"`
	Format    string  `json:"format,omitzero"`
	Text      *string `json:"text,omitzero"`
	Summary   string  `json:"summary,omitzero"`
	Data      string  `json:"data,omitzero"`
	Signature string  `json:"signature,omitzero"`
}

// extraContent is where Gemini's imitation of this API puts a signature.
type extraContent struct {
	Google struct {
		Signature string `json:"thought_signature"`
	} `json:"google"`
}

// orNil returns n for ReplyBuilder.Build, or nil if there is nothing to store.
func (n *native) orNil() any {
	hasReasoning := n.ReasoningIn != "" || n.Preamble != "" || n.Details != nil
	hasSignature := n.Signature != "" || n.CallSignatures != nil
	if !hasReasoning && !hasSignature {
		return nil
	}
	return n
}

// addDetail appends a detail, or joins it to the last one if it is a further fragment of that.
func (n *native) addDetail(next detail) {
	if len(n.Details) == 0 || !n.Details[len(n.Details)-1].continuedBy(next) {
		n.Details = append(n.Details, next)
		return
	}
	last := &n.Details[len(n.Details)-1]
	if last.Text != nil && next.Text != nil {
		*last.Text += *next.Text
	}
	last.Text = cmp.Or(last.Text, next.Text)
	last.Summary += next.Summary
	last.Signature += next.Signature
	last.ID = cmp.Or(last.ID, next.ID)
	last.Format = cmp.Or(last.Format, next.Format)
}

// continuedBy reports whether next is a further fragment of d.
func (d detail) continuedBy(next detail) bool {
	sameIndex := d.Index == nil || next.Index == nil || *d.Index == *next.Index
	if !sameIndex || d.Type != next.Type {
		return false
	}
	return d.Signature == "" && next.Data == "" // a signature ends a detail, and encrypted data comes whole
}

// restore puts each piece into m, in the member in which the server sent it.
func (n native) restore(m *message, turn llm.Turn) {
	if n.Preamble != "" {
		m.Content = n.Preamble + turn.Text()
	}
	switch {
	case n.ReasoningIn == inContent:
		parts := []part{{Type: "thinking", Thinking: []part{{Type: "text", Text: turn.Reasoning}}, Signature: n.ThinkingSignature}}
		if text := turn.Text(); text != "" {
			parts = append(parts, part{Type: "text", Text: text})
		}
		m.Content = parts
	case n.ReasoningIn == inReasoningContent:
		m.ReasoningContent = &turn.Reasoning
	case n.ReasoningIn == inReasoning && n.Details == nil:
		m.Reasoning = turn.Reasoning
	}
	m.ReasoningDetails = n.Details
	for i, d := range n.Details {
		// A detail may belong to a call whose id had to be replaced.
		belongsTo := func(c llm.Call) bool { return d.ID != "" && c.ProviderID == d.ID }
		if j := slices.IndexFunc(turn.Calls, belongsTo); j >= 0 {
			n.Details[i].ID = turn.Calls[j].ID
		}
	}
	m.ExtraContent.Google.Signature = n.Signature
	for i := range m.ToolCalls {
		m.ToolCalls[i].ExtraContent.Google.Signature = n.CallSignatures[i]
	}
}

// signCall keeps the signature of the call at that position in the turn.
func (n *native) signCall(position int, signature string) {
	if n.CallSignatures == nil {
		n.CallSignatures = map[int]string{}
	}
	n.CallSignatures[position] = signature
}
