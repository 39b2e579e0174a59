package adapter

import (
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

const (
	whitespace = " \t\r\n"
	// maxLeadingSpace is how much whitespace may come before an opening tag. It bounds
	// what a stream holds back while it waits for one.
	maxLeadingSpace = 64
)

// closingTags has the tags that reasoning models put around their reasoning, by the
// opening one. A server that does not know a model's tags leaves them in its text.
var closingTags = map[string]string{"<think>": "</think>", "[THINK]": "[/THINK]", "◁think▷": "◁/think▷"}

// A tagSplitter separates tagged reasoning from the start of a turn's text. The text
// arrives in pieces, and a piece may end in the middle of a tag.
type tagSplitter struct {
	state          tagState
	closingTag     string          // the tag that will end the reasoning
	pending        string          // text that is held back, as it may be the start of a tag
	reasoningBytes int             // how much has been passed on as reasoning
	removed        strings.Builder // all that has been taken out of the text, tags included
}

// A tagState says how far the text has come. The states follow in this order.
type tagState int

const (
	beforeTag tagState = iota
	inTag
	afterTag // in the whitespace before the answer
	inAnswer
)

// split takes the next piece of text, and returns what can now be passed on.
func (s *tagSplitter) split(text string) llm.Delta {
	if s.state == inAnswer || text == "" {
		return llm.Delta{Text: text}
	}
	text = s.pending + text
	s.pending = ""
	var reasoning string
	if s.state == beforeTag {
		text = s.readOpeningTag(text)
	}
	if s.state == inTag {
		reasoning, text = s.readReasoning(text)
	}
	if s.state == afterTag {
		text = s.remove(text, leadingSpace(text))
		if text != "" {
			s.state = inAnswer
		}
	}
	return llm.Delta{Reasoning: reasoning, Text: text}
}

func leadingSpace(text string) int { return len(text) - len(strings.TrimLeft(text, whitespace)) }

// remove takes the first n bytes out of text, and returns the remainder.
func (s *tagSplitter) remove(text string, n int) string {
	s.removed.WriteString(text[:n])
	return text[n:]
}

// readOpeningTag returns the text after an opening tag, or all of it if it has none.
// It returns "" while the text so far may yet become a tag.
func (s *tagSplitter) readOpeningTag(text string) string {
	space := leadingSpace(text)
	if space > maxLeadingSpace {
		s.state = inAnswer
		return text
	}
	for opening, closing := range closingTags {
		if strings.HasPrefix(text[space:], opening) {
			s.state = inTag
			s.closingTag = closing
			return s.remove(text, space+len(opening))
		}
		if strings.HasPrefix(opening, text[space:]) {
			s.pending = text
			return ""
		}
	}
	s.state = inAnswer
	return text
}

// readReasoning returns the text up to the closing tag, and what follows that tag.
func (s *tagSplitter) readReasoning(text string) (reasoning, after string) {
	end := strings.Index(text, s.closingTag)
	if end >= 0 {
		s.state = afterTag
		after = s.remove(text, end+len(s.closingTag))
	} else {
		// Hold back the longest ending that may be the start of the tag.
		end = max(0, len(text)-len(s.closingTag))
		for !strings.HasPrefix(s.closingTag, text[end:]) {
			end++
		}
		s.pending = s.remove(text, end)
	}
	reasoning = text[:end]
	if s.reasoningBytes == 0 {
		reasoning = strings.TrimLeft(reasoning, whitespace)
	}
	s.reasoningBytes += len(reasoning)
	return reasoning, after
}

// flushTags passes on what was held back, once no more text will come.
func (b *ReplyBuilder) flushTags() {
	s := &b.tags
	switch {
	case s.state != inTag:
		b.add(llm.Delta{Text: s.pending})
	case b.Truncated || len(b.calls) > 0:
		// The reasoning was cut short, or led straight to calls.
		b.AddReasoning(s.pending)
		s.removed.WriteString(s.pending + s.closingTag)
	default:
		// A whole turn with nothing but an unclosed tag: that was the answer after all.
		untagged := b.reasoning.String()[:b.reasoning.Len()-s.reasoningBytes]
		b.reasoning.Reset()
		b.reasoning.WriteString(untagged)
		b.add(llm.Delta{Text: s.removed.String() + s.pending})
		s.removed.Reset()
	}
	s.state = inAnswer
	s.pending = ""
}

// SplitUnopenedReasoning turns the text before a </think> into reasoning, if no tag has
// opened it. Some chat templates end the prompt with <think>, so that the model writes
// only the closing tag. The turn must have all its text and calls.
func (b *ReplyBuilder) SplitUnopenedReasoning() {
	b.flushTags()
	if b.reasoning.Len() > 0 || b.tags.removed.Len() > 0 {
		return // the turn has its reasoning already
	}
	text := b.text.String()
	reasoning, answer, found := llm.CutThought(text)
	if !found {
		return
	}
	if answer == "" && len(b.calls) == 0 {
		return // the text was the answer, with a stray tag at its end
	}
	b.tags.remove(text, len(text)-len(answer))
	b.reasoning.WriteString(reasoning)
	b.text.Reset()
	b.text.WriteString(answer)
}

// TaggedReasoning returns what was taken out of the start of the text, with its tags,
// for a model that needs it back. The turn must have all its text and calls.
func (b *ReplyBuilder) TaggedReasoning() string {
	b.flushTags()
	return b.tags.removed.String()
}
