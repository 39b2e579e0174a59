package window

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// A Handle is the number by which a model names one of a run's results, from 1.
type Handle int

// String returns the handle as the model writes it, such as "r3".
func (h Handle) String() string { return "r" + strconv.Itoa(int(h)) }

// ParseHandle is the reverse of Handle.String. It returns 0 for any other text.
func ParseHandle(text string) Handle {
	n, _ := strconv.Atoi(strings.TrimPrefix(text, "r"))
	if h := Handle(n); h > 0 && h.String() == text {
		return h
	}
	return 0
}

// A Span says where a text lies within a stored result. Its JSON form is stored.
type Span struct {
	Handle Handle `json:"handle"`
	Offset int    `json:"offset,omitzero"` // at which the text starts
	Total  int    `json:"total"`           // the bytes of the whole result
}

// A Result is the text of a tool message, which may be only a part of what is stored.
type Result struct {
	Tool string // that was called
	Lead string // words of our own that go before the text
	Text string
	Span
}

// WithNote returns the text and, if the stored result goes on after it, a note. The note
// ends with the arguments of the next read, for a model to copy.
func (r Result) WithNote(reader string) string {
	end := r.Offset + len(r.Text)
	if end >= r.Total {
		return r.Text
	}
	return fmt.Sprintf("%s\n[truncated: the full result has %d bytes, and %d of them follow this part] To read on, call %s with %s",
		r.Text, r.Total, r.Total-end, reader, r.arguments(end))
}

func (s Span) arguments(offset int) string {
	return fmt.Sprintf(`{"result": "%s", "offset": %d}`, s.Handle, offset)
}

// Shown returns the message as the model sees it at first.
func (m Message) Shown(reader string) llm.Message {
	if m.Result == nil {
		return m.Message
	}
	m.Parts = append(llm.Text(m.Result.Lead+m.Result.WithNote(reader)), m.Parts...)
	return m.Message
}

// cleared returns the line that a result gives way to. It keeps the message's IsError.
func (m Message) cleared(reader string) llm.Message {
	r := m.Result
	what := "result"
	if m.IsError {
		what = "error"
	}
	m.Parts = llm.Text(fmt.Sprintf("[cleared to make room: the %s of %s, %d bytes] To see it again, call %s with %s",
		what, Prefix(r.Tool, maxNameBytes), r.Total, reader, r.arguments(r.Offset)))
	return m.Message
}

// maxNameBytes bounds a tool's name in a line of ours, as a model may have made it up.
const maxNameBytes = 80

func (m Message) cut(cut Cut, reader string) llm.Message {
	r := *m.Result
	r.Text = Prefix(r.Text, cut.Bytes)
	if cut.NoMedia {
		r.Lead = "[The result's images and documents are left out, as there is no room for them.]\n" + r.Lead
		m.Parts = nil
	}
	m.Result = &r
	return m.Shown(reader)
}

// Prefix returns the longest start of text that has at most limit bytes, and that ends
// between two characters.
func Prefix(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := max(0, limit)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}

// Shortened is Prefix for a text that people read: it ends with an ellipsis if it has been cut.
func Shortened(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return Prefix(text, limit) + "…"
}
