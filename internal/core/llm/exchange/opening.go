package exchange

import (
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

const (
	space = " \t\r\n"
	// maxLead is how much space may come before a tag, and so how much is held back.
	maxLead = 64
)

// thinkTags are what reasoning models put around their reasoning, which is left in
// the text by a server that does not know them.
var thinkTags = map[string]string{"<think>": "</think>", "[THINK]": "[/THINK]", "◁think▷": "◁/think▷"}

// An opening separates tagged reasoning from the start of a turn's text, as that
// arrives in pieces that may end within a tag.
type opening struct {
	stage   stage
	closing string          // the tag that ends the reasoning
	held    string          // what may be the start of a tag
	thought int             // the bytes of reasoning passed on
	raw     strings.Builder // all that has been taken out of the text
}

type stage int

const (
	beforeTag stage = iota
	inTag
	afterTag // in the space before the answer
	inAnswer
)

// split returns what can be passed on, now that a further piece of text has come.
func (o *opening) split(text string) (piece llm.Delta) {
	if o.stage == inAnswer || text == "" {
		return llm.Delta{Text: text}
	}
	text, o.held = o.held+text, ""
	if o.stage == beforeTag {
		text = o.open(text)
	}
	if o.stage == inTag {
		piece.Reasoning, text = o.think(text)
	}
	if o.stage == afterTag {
		if text = o.take(text, len(text)-len(strings.TrimLeft(text, space))); text != "" {
			o.stage = inAnswer
		}
	}
	piece.Text = text
	return piece
}

// take moves n bytes of text to raw, and returns the rest.
func (o *opening) take(text string, n int) string {
	o.raw.WriteString(text[:n])
	return text[n:]
}

func (o *opening) open(text string) (rest string) {
	start := strings.TrimLeft(text, space)
	lead := len(text) - len(start)
	for tag, closing := range thinkTags {
		switch {
		case lead > maxLead:
		case strings.HasPrefix(start, tag):
			o.stage, o.closing = inTag, closing
			return o.take(text, lead+len(tag))
		case strings.HasPrefix(tag, start):
			o.held = text
			return ""
		}
	}
	o.stage = inAnswer
	return text
}

func (o *opening) think(text string) (reasoning, rest string) {
	if end := strings.Index(text, o.closing); end >= 0 {
		reasoning, rest, o.stage = text[:end], o.take(text, end+len(o.closing)), afterTag
	} else {
		end = max(0, len(text)-len(o.closing))
		for !strings.HasPrefix(o.closing, text[end:]) {
			end++
		}
		reasoning, o.held = text[:end], o.take(text, end)
	}
	if o.thought == 0 {
		reasoning = strings.TrimLeft(reasoning, space)
	}
	o.thought += len(reasoning)
	return reasoning, rest
}

// endOpening passes on what was held back. A tag that is never closed, in a turn
// that is whole and has nothing else, was not reasoning but the answer.
func (d *Draft) endOpening() {
	o := &d.opening
	switch {
	case o.stage != inTag:
		d.add(llm.Delta{Text: o.held})
	case d.Truncated || len(d.calls) > 0:
		d.Think(o.held)
		o.raw.WriteString(o.held + o.closing)
	default:
		untagged := d.reasoning.String()[:d.reasoning.Len()-o.thought]
		d.reasoning.Reset()
		d.reasoning.WriteString(untagged)
		d.add(llm.Delta{Text: o.raw.String() + o.held})
		o.raw.Reset()
	}
	o.stage, o.held = inAnswer, ""
}

// SplitUnopened takes the text before a </think> for reasoning, if no tag has opened it and
// the turn has no other. Some chat templates end the prompt with <think>, so that the
// model writes only the other tag. The turn must have all its text and calls.
func (d *Draft) SplitUnopened() {
	d.endOpening()
	text := d.text.String()
	thought, answer, found := llm.CutThought(text)
	hasOther := d.reasoning.Len() > 0 || d.opening.raw.Len() > 0
	leavesNothing := answer == "" && len(d.calls) == 0 // so that the text was the answer, with a stray tag
	if !found || hasOther || leavesNothing {
		return
	}
	d.opening.take(text, len(text)-len(answer))
	d.reasoning.WriteString(thought)
	d.text.Reset()
	d.text.WriteString(answer)
}

// Preamble returns the tagged reasoning that was taken out of the start of the
// text, for a model that needs it back. The turn must have all its text and calls.
func (d *Draft) Preamble() string {
	d.endOpening()
	return d.opening.raw.String()
}
