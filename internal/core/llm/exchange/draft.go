package exchange

import (
	"cmp"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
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
	opening   opening
	text      strings.Builder
	reasoning strings.Builder
	refusal   strings.Builder // in the model's words
	withheld  string          // in ours
	broken    string          // the provider's reason to discard the turn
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

// Say adds to the turn's text. What is between <think> tags at its start is reasoning.
func (d *Draft) Say(text string) { d.add(d.opening.split(text)) }

// Think adds to the turn's reasoning.
func (d *Draft) Think(text string) { d.add(llm.Delta{Reasoning: text}) }

func (d *Draft) add(piece llm.Delta) {
	if piece != (llm.Delta{}) {
		d.reasoning.WriteString(piece.Reasoning)
		d.text.WriteString(piece.Text)
		d.onDelta(piece)
	}
}

// EndThought sets the reasoning so far apart from what follows.
func (d *Draft) EndThought() {
	if so := d.reasoning.String(); so != "" && !strings.HasSuffix(so, "\n\n") {
		d.Think("\n\n")
	}
}

// Refuse adds to the words with which the model declines to answer. They are
// not streamed, since a listener would take them for the answer.
func (d *Draft) Refuse(words string) { d.refusal.WriteString(words) }

// Withhold marks the turn as one that the provider's filters stopped.
func (d *Draft) Withhold(reason string) {
	d.withheld = "The provider withheld the answer (" + shorten(reason) + ")."
}

// Refusal returns why the turn has no answer, or "" if it was not refused.
func (d *Draft) Refusal() string { return cmp.Or(d.refusal.String(), d.withheld) }

// Call adds a call, as the provider spelled it.
func (d *Draft) Call(id, name, arguments string) {
	name = d.wire.OwnName(name)
	arguments = d.wire.OwnArguments(name, once(strings.ToValidUTF8(arguments, "\ufffd")))
	d.calls = append(d.calls, llm.ToolCall{ProviderID: id, Name: name, Arguments: arguments})
}

// Reported returns the tokens that the provider has reported so far.
func (d *Draft) Reported() llm.Usage { return d.Usage }

// Reply finishes the turn. Its adapter will get native back, unless that is nil.
// The error of a broken turn is an *llm.Error.
func (d *Draft) Reply(native any) (llm.Reply, error) {
	if d.broken != "" && d.Refusal() == "" {
		return llm.Reply{}, Transient("the model gave up on the turn (%s)", d.broken)
	}
	d.endOpening()
	reply := llm.Reply{
		Usage:         d.Usage,
		Truncated:     d.Truncated,
		Refusal:       d.Refusal(),
		Unmetered:     d.unmetered(),
		ImagesLeftOut: d.wire.ImagesLeftOut,
		Aliases:       d.wire.Aliases(),
	}
	if reply.Refusal != "" {
		d.calls, native = nil, nil
	}
	for i := range d.calls {
		call := &d.calls[i]
		// Arguments that parse prove nothing: some servers close what was left open.
		call.CutOff = d.Truncated && i == len(d.calls)-1
		if !call.CutOff && strings.TrimSpace(call.Arguments) == "" {
			call.Arguments = "{}"
		}
	}
	reply.Message = llm.Message{
		Role:      llm.RoleAssistant,
		Parts:     llm.Text(d.text.String() + d.refusal.String()),
		Reasoning: d.reasoning.String(),
		ToolCalls: d.calls,
		Native:    llm.Native{Origin: d.wire.Origin, ImageLimit: d.wire.ImageLimit},
	}
	var err error
	if native != nil {
		reply.Message.Native.Data, err = Encode(native)
	}
	return reply, err
}

// unmetered takes a count of zero for a missing one, as some servers send that in
// its place. Every request has input, but a turn may have no output.
func (d *Draft) unmetered() bool {
	spoke := d.text.Len()+d.reasoning.Len()+d.refusal.Len()+len(d.calls) > 0
	return d.Usage.Input <= 0 || spoke && d.Usage.Output <= 0
}
