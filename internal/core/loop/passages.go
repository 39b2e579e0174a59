package loop

import (
	"context"
	"fmt"
	"io"
	"iter"
	"regexp"
	"regexp/syntax"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/window"
)

// The bounds of a pattern. Matching takes at most its steps times the text's length, which
// can still be minutes, so there is a limit on time too.
const (
	maxPatternBytes = 1000
	maxPatternSteps = 2000
	patternTimeout  = 3 * time.Second
)

// A match is shown with the text on either side, and a long one only in part.
const (
	contextBytes  = 200
	maxMatchBytes = 2000
)

// A passageSearch finds the passages of a result that match a pattern, for read_result.
type passageSearch struct {
	text    string
	handle  window.Handle
	reader  string // the name of read_result
	pattern string

	atStart *regexp.Regexp // the pattern, as group 1
	midway  *regexp.Regexp // likewise, after one character that tells ^ and \b what came before
}

// run returns the passages from an offset on, until they have about limit bytes. What is wrong
// with the pattern is a *tool.Failure.
func (s *passageSearch) run(ctx context.Context, offset, limit int) (string, error) {
	if err := s.compile(); err != nil {
		return "", err
	}
	matching, cancel := context.WithTimeout(ctx, patternTimeout)
	defer cancel()
	passages, more := s.passages(matching, offset, limit)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case matching.Err() != nil:
		return "", failuref("the pattern is too costly: it took more than %s on the %d bytes of %s; use a simpler one", patternTimeout, len(s.text), s.handle)
	case len(passages) == 0:
		return fmt.Sprintf("Nothing matches in the %d bytes of %s from offset %d on.", len(s.text)-offset, s.handle, offset), nil
	}
	lines := make([]string, len(passages))
	for i, p := range passages {
		lines[i] = fmt.Sprintf("[offset %d]\n%s", p.start, s.text[p.start:p.end])
	}
	if more > 0 {
		lines = append(lines, fmt.Sprintf(`[more passages match] To see them, call %s with {"result": "%s", "offset": %d, "pattern": %s}`,
			s.reader, s.handle, more, rawjson.Quote(s.pattern)))
	}
	return strings.Join(lines, "\n"), nil
}

// A passage is the bytes of the text from start to end.
type passage struct{ start, end int }

// passages joins those that overlap. more is where the first match that it has left out
// starts, or 0.
func (s *passageSearch) passages(ctx context.Context, offset, limit int) (passages []passage, more int) {
	const labelBytes = len("[offset 12345678]\n\n")
	size := 0
	for match := range s.matches(ctx, offset) {
		next := passage{s.characterAt(match.start - contextBytes), s.characterAt(min(match.end, match.start+maxMatchBytes) + contextBytes)}
		last := len(passages) - 1
		joins := last >= 0 && next.start <= passages[last].end
		if joins {
			size += next.end - passages[last].end
		} else {
			size += labelBytes + next.end - next.start
		}
		switch {
		case last >= 0 && size > limit:
			return passages, match.start
		case joins:
			passages[last].end = next.end
		default:
			passages = append(passages, next)
		}
	}
	return passages, 0
}

// characterAt returns the start of the character at a position, within the text's bounds.
func (s *passageSearch) characterAt(position int) int { return len(window.Prefix(s.text, position)) }

// compile lets ^ and $ match at each line, as they do in grep.
func (s *passageSearch) compile() (err error) {
	if len(s.pattern) > maxPatternBytes {
		return failuref("the pattern is too costly: it is longer than %d bytes", maxPatternBytes)
	}
	tree, err := syntax.Parse(s.pattern, syntax.Perl&^syntax.OneLine)
	if err != nil {
		return failuref("the pattern is not valid, or is too costly: %v; the syntax is RE2's, with no lookaround and no backreferences", err)
	}
	if program, err := syntax.Compile(tree.Simplify()); err != nil || len(program.Inst) > maxPatternSteps {
		return failuref("the pattern is too costly: with its repeats written out, it has more than %d steps", maxPatternSteps)
	}
	group := "(" + tree.String() + ")"
	if s.atStart, err = regexp.Compile(group); err == nil {
		s.midway, err = regexp.Compile("(?s:.)" + group)
	}
	if err != nil {
		return failuref("the pattern is too costly: %v", err)
	}
	return nil
}

// matches yields the matches from an offset on. It ends early when ctx is done, which only a
// search through a reader can.
func (s *passageSearch) matches(ctx context.Context, offset int) iter.Seq[passage] {
	return func(yield func(passage) bool) {
		prefix, _ := s.atStart.LiteralPrefix()
		for from := offset; from < len(s.text); {
			// A search through a reader looks at each character, and Index is far quicker.
			skipped := strings.Index(s.text[from:], prefix)
			if skipped < 0 {
				return
			}
			from += skipped
			pattern, base := s.atStart, 0
			if from > 0 {
				pattern, base = s.midway, s.characterAt(from-1)
			}
			found := pattern.FindReaderSubmatchIndex(&stoppableReader{ctx: ctx, text: s.text[base:]})
			if found == nil || ctx.Err() != nil {
				return
			}
			match := passage{base + found[2], base + found[3]}
			if !yield(match) {
				return
			}
			_, first := utf8.DecodeRuneInString(s.text[match.start:])
			from = max(match.end, match.start+first)
		}
	}
}

// A stoppableReader reads a text until its context is done.
type stoppableReader struct {
	ctx  context.Context
	text string
}

// ReadRune implements io.RuneReader.
func (r *stoppableReader) ReadRune() (rune, int, error) {
	if r.text == "" || r.ctx.Err() != nil {
		return 0, 0, io.EOF
	}
	character, size := utf8.DecodeRuneInString(r.text)
	r.text = r.text[size:]
	return character, size, nil
}
