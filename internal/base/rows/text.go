package rows

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

const byteOrderMark = "\uFEFF"

// A textFile is a file whose encoding is known.
type textFile struct {
	content *io.SectionReader
	charset charset // gives way to a byte-order mark
	limits  Limits
}

// headOf returns enough of a file's start to tell its kind.
func headOf(content io.ReaderAt) string {
	head := make([]byte, 8)
	n, _ := content.ReadAt(head, 0) // the next read reports a failure
	return string(head[:n])
}

// reader returns the text from its start.
func (f textFile) reader() io.Reader {
	return transform.NewReader(io.NewSectionReader(f.content, 0, f.content.Size()), unicode.BOMOverride(f.charset.decoder()))
}

var fence = regexp.MustCompile("^```(?i:csv|tsv|[a-z]*json[a-z]*)? *$")

// isFence reports whether a line is the Markdown around rows copied from a chat.
func isFence(line string) bool { return strings.HasPrefix(line, "`") && fence.MatchString(line) }

// A lineReader reads lines of UTF-8 that end in LF, CRLF or CR.
type lineReader struct {
	lineSplitter
	scanner *bufio.Scanner
	charset charset
	limits  Limits
	number  int // of the last line read
	err     error
}

func (f textFile) lines() *lineReader {
	scanner := bufio.NewScanner(f.reader())
	maxLine := f.limits.MaxRowBytes + len("\r\n")
	scanner.Buffer(make([]byte, min(maxLine, readAhead)), maxLine)
	lines := &lineReader{scanner: scanner, charset: f.charset, limits: f.limits}
	scanner.Split(lines.split)
	return lines
}

// next returns the next line without its ending. It returns false at the end of the text, and after a
// failure, which is then in err.
func (l *lineReader) next() (string, bool) {
	l.number++
	switch more := l.scanner.Scan(); {
	case errors.Is(l.scanner.Err(), bufio.ErrTooLong):
		l.err = fault.AtLine(l.number, l.limits.rowTooLarge())
	case !more:
		l.err = l.scanner.Err()
	case l.number == 1 && bytes.IndexByte(l.scanner.Bytes(), 0) >= 0:
		l.err = charsetFault("the file is not text, or is UTF-16 with no byte-order mark", "save it as UTF-8, or name its charset (--charset), such as utf-16le")
	case !l.charset.isValid(l.scanner.Bytes()):
		l.err = fault.AtLine(l.number, l.charset.mismatch())
	default:
		return l.scanner.Text(), true
	}
	return "", false
}

// A lineSplitter remembers how far it has searched, so that a long line that
// comes in many reads is searched once.
type lineSplitter struct {
	searched int
	crlf     bool // the last line ended in CRLF
}

// split is a bufio.SplitFunc.
func (s *lineSplitter) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := s.searched
	for end < len(data) && data[end] != '\n' && data[end] != '\r' {
		end++
	}
	ending := data[end:]
	incomplete := len(ending) == 0 || string(ending) == "\r" // an LF may follow the CR
	needsMore := incomplete && !atEOF
	if len(data) == 0 || needsMore {
		s.searched = end
		return 0, nil, nil
	}
	s.searched = 0
	s.crlf = bytes.HasPrefix(ending, []byte("\r\n"))
	if s.crlf {
		return end + 2, data[:end], nil
	}
	return min(end+1, len(data)), data[:end], nil
}
