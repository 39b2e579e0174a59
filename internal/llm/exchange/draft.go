package exchange

import (
	"strings"

	"github.com/toolroom-dev/toolroom/internal/llm"
)

// Interleaved is how far back a reader looks for the call or the block that a piece
// adds to. Looking through all would make a reply of very many take quadratic time.
const Interleaved = 1024

// A Draft is a turn while it is being read.
type Draft struct {
	Usage     llm.Usage
	Truncated bool

	wire      *llm.Wire
	onDelta   func(llm.Delta)
	text      strings.Builder
	reasoning strings.Builder
	calls     []llm.ToolCall
}

// NewDraft starts the reply to wire. If that asks for a stream, onDelta, which
// may be nil, hears of each piece.
func NewDraft(wire *llm.Wire, onDelta func(llm.Delta)) *Draft {
	if onDelta == nil || !wire.Settings.Stream {
		onDelta = func(llm.Delta) {}
	}
	return &Draft{wire: wire, onDelta: onDelta}
}

// Say adds to the turn's text.
func (d *Draft) Say(text string) {
	if text != "" {
		d.text.WriteString(text)
		d.onDelta(llm.Delta{Text: text})
	}
}

// Think adds to the turn's reasoning.
func (d *Draft) Think(text string) {
	if text != "" {
		d.reasoning.WriteString(text)
		d.onDelta(llm.Delta{Reasoning: text})
	}
}

// EndThought sets the reasoning so far apart from what follows.
func (d *Draft) EndThought() {
	if so := d.reasoning.String(); so != "" && !strings.HasSuffix(so, "\n\n") {
		d.Think("\n\n")
	}
}

// Call adds a call, as the provider spelled it.
func (d *Draft) Call(id, name, arguments string) {
	d.calls = append(d.calls, llm.ToolCall{
		ProviderID: id,
		Name:       d.wire.OwnName(name),
		Arguments:  strings.ToValidUTF8(arguments, "\ufffd"),
	})
}

// Reply finishes the turn. Its adapter will get native back, unless that is nil.
func (d *Draft) Reply(native any) (llm.Reply, error) {
	for i := range d.calls {
		call := &d.calls[i]
		// Arguments that parse prove nothing: some servers close what was left open.
		call.CutOff = d.Truncated && i == len(d.calls)-1
		if !call.CutOff && strings.TrimSpace(call.Arguments) == "" {
			call.Arguments = "{}"
		}
	}
	message := llm.Message{
		Role:      llm.RoleAssistant,
		Parts:     llm.Text(d.text.String()),
		Reasoning: d.reasoning.String(),
		ToolCalls: d.calls,
		Native:    llm.Native{Origin: d.wire.Origin},
	}
	var err error
	if native != nil {
		message.Native.Data, err = Encode(native)
	}
	return llm.Reply{Message: message, Usage: d.Usage, Truncated: d.Truncated}, err
}
