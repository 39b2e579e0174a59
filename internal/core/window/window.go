// Package window owns the rules by which a conversation is kept within a model's context
// window. The journal keeps everything, and the model gets a view of it.
//
// The view is the whole conversation with a list of edits applied. When the next request
// would not fit, [Conversation.Fit] gives one more [Edit], which does the least that it can:
//
//  1. It clears the oldest results. Each gives way to a line that says how to read it again.
//  2. If that is too little, it has the model summarise the oldest turns.
//  3. If the last round alone is too large, it cuts that round's results.
//
// Between edits a view only grows at its end, so providers' caches hold. A [Gauge] says how
// much room there is, and learns from the provider's counts and refusals.
//
// The package is pure: it calls no model and stores nothing.
package window

import (
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// A Conversation is all that a model could be shown, and what has been done to make it fit.
type Conversation struct {
	Messages []Message
	Edits    []Edit // oldest first

	Reader   string // the name of the tool that reads results
	Overhead int    // the tokens that a request has beside its messages, as for its tools
}

// A Message is one message of the whole conversation.
type Message struct {
	llm.Message
	// Result is set in a tool message and in no other. It takes the place of the
	// message's text, so Parts has only images and PDFs.
	Result *Result
}

// An Edit is one change to what the model sees. It names messages by their index in the
// whole conversation. Its JSON form is stored, so a view never depends on today's rules.
type Edit struct {
	Cleared    []int `json:"cleared,omitzero"`
	Cut        []Cut `json:"cut,omitzero"`
	Summarized []int `json:"summarized,omitzero"`

	// Summary stands for all that this edit and the earlier ones have summarised. Fit leaves
	// it empty where the model has yet to write it: see NeedsSummary.
	Summary       string `json:"summary,omitzero"`
	SummaryTokens int    `json:"summary_tokens,omitzero"` // the room for it
}

// A Cut shortens one result.
type Cut struct {
	Message int  `json:"message"`
	Bytes   int  `json:"bytes"`             // of its text, that stay
	NoMedia bool `json:"no_media,omitzero"` // its images and PDFs go too
}

// IsZero reports whether the edit changes nothing.
func (e Edit) IsZero() bool {
	return len(e.Cleared)+len(e.Cut)+len(e.Summarized) == 0 && e.Summary == ""
}

// NeedsSummary reports whether the model must summarise before the edit can apply. The
// caller sends it SummaryRequest, gives its reply to WithSummary, and then fits again.
func (e Edit) NeedsSummary() bool { return len(e.Summarized) > 0 }

// Then returns one edit that does what e and then next do.
func (e Edit) Then(next Edit) Edit {
	return Edit{
		Cleared:    slices.Concat(e.Cleared, next.Cleared),
		Cut:        slices.Concat(e.Cut, next.Cut),
		Summarized: slices.Concat(e.Summarized, next.Summarized),
		Summary:    cmp.Or(next.Summary, e.Summary),
	}
}

// Shifted returns the edit for a conversation that has n more messages at its start, or
// fewer if n is negative. It forgets the messages before from, which are not the same there.
func (e Edit) Shifted(from, n int) Edit {
	shift := func(indexes []int) (shifted []int) {
		for _, i := range indexes {
			if i >= from {
				shifted = append(shifted, i+n)
			}
		}
		return shifted
	}
	e.Cleared = shift(e.Cleared)
	e.Summarized = shift(e.Summarized)
	e.Cut = slices.DeleteFunc(slices.Clone(e.Cut), func(cut Cut) bool { return cut.Message < from })
	for i := range e.Cut {
		e.Cut[i].Message += n
	}
	return e
}

// With returns the conversation with one more edit, and leaves c as it is.
func (c Conversation) With(e Edit) Conversation {
	if !e.IsZero() {
		c.Edits = append(slices.Clip(c.Edits), e)
	}
	return c
}

// View returns the messages that the model is sent.
func (c Conversation) View() []llm.Message {
	v := c.view()
	messages := make([]llm.Message, 0, len(c.Messages))
	for i := range c.Messages {
		if !v.marks[i].summarized {
			messages = append(messages, v.message(i))
		}
	}
	first := slices.IndexFunc(v.marks, func(m mark) bool { return m.summarized })
	if first < 0 || v.summary == "" {
		return messages
	}
	return v.withSummary(messages[:first], messages[first:])
}

// A view is a conversation with its edits applied.
type view struct {
	Conversation
	marks   []mark // one for each message
	summary string
}

// A mark says what has been done to one message.
type mark struct {
	summarized, cleared bool
	cut                 *Cut
}

func (c Conversation) view() *view {
	v := &view{Conversation: c, marks: make([]mark, len(c.Messages))}
	for _, e := range c.Edits {
		for _, i := range e.Cleared {
			v.marks[i].cleared = true
		}
		for i, cut := range e.Cut {
			v.marks[cut.Message].cut = &e.Cut[i]
		}
		for _, i := range e.Summarized {
			v.marks[i].summarized = true
		}
		if e.Summary != "" {
			v.summary = e.Summary
		}
	}
	return v
}

// message returns the i-th message as the model sees it, unless it is summarised.
func (v *view) message(i int) llm.Message {
	m, mark := v.Messages[i], v.marks[i]
	switch {
	case m.Result == nil:
		return m.Message
	case mark.cleared:
		return m.cleared(v.Reader)
	case mark.cut != nil:
		return m.cut(*mark.cut, v.Reader)
	default:
		return m.Shown(v.Reader)
	}
}

// tokens estimates what the i-th message adds to a request.
func (v *view) tokens(i int) int {
	if v.marks[i].summarized {
		return 0
	}
	return MessageTokens(v.message(i))
}
