package rows

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/toolroom-dev/toolroom/internal/fault"
)

const byteOrderMark = "\uFEFF"

// A textFile is a file whose encoding is known.
type textFile struct {
	content  *io.SectionReader
	encoding encoding.Encoding // gives way to a byte-order mark
	limits   Limits
}

func openText(content *io.SectionReader, opts Options) (textFile, error) {
	file := textFile{content: content, encoding: encoding.Nop, limits: opts.Limits}
	head := headOf(content)
	if rest, ok := strings.CutPrefix(head, byteOrderMark); ok {
		// Skipped here, as BOMOverride would replace the bytes that are not UTF-8.
		skip := int64(len(head) - len(rest))
		file.content = io.NewSectionReader(content, skip, content.Size()-skip)
		return file, nil
	}
	if opts.Charset != "" {
		declared, err := htmlindex.Get(opts.Charset)
		if err != nil || declared == encoding.Replacement {
			return file, fault.Invalid("charset", "%s is not a known encoding; use a name such as utf-8, windows-1250 or shift_jis", excerpt(opts.Charset))
		}
		if declared != unicode.UTF8 {
			file.encoding = declared
		}
		return file, nil
	}
	isUTF8, err := mostlyUTF8(fromStart(content))
	if !isUTF8 {
		file.encoding = charmap.Windows1252
	}
	return file, err
}

// mostlyUTF8 is true also of UTF-8 with a few stray bytes. Reading that as
// Windows-1252 would spoil its good lines, so its bad ones are refused.
func mostlyUTF8(r io.Reader) (bool, error) {
	runes, lead := bufio.NewReaderSize(r, readAhead), 0
	for {
		switch c, size, err := runes.ReadRune(); {
		case errors.Is(err, io.EOF):
			return lead >= 0, nil
		case err != nil:
			return false, err
		case size > 1:
			lead++
		case c == utf8.RuneError:
			lead--
		}
	}
}

func fromStart(content *io.SectionReader) io.Reader {
	return io.NewSectionReader(content, 0, content.Size())
}

// headOf returns enough of a file's start to tell its kind.
func headOf(content io.ReaderAt) string {
	head := make([]byte, 8)
	n, _ := content.ReadAt(head, 0) // the next read reports a failure
	return string(head[:n])
}

// reader returns the text from its start.
func (f textFile) reader() io.Reader {
	return transform.NewReader(fromStart(f.content), unicode.BOMOverride(f.encoding.NewDecoder()))
}

var fence = regexp.MustCompile("^```(?i:csv|tsv|[a-z]*json[a-z]*)? *$")

// isFence reports whether a line is the Markdown around rows copied from a chat.
func isFence(line string) bool { return strings.HasPrefix(line, "`") && fence.MatchString(line) }

// A lineReader reads lines of UTF-8 that end in LF, CRLF or CR.
type lineReader struct {
	scanner *bufio.Scanner
	limits  Limits
	number  int // of the last line read
	err     error
}

func (f textFile) lines() *lineReader {
	scanner := bufio.NewScanner(f.reader())
	most := f.limits.MaxRowBytes + len("\r\n")
	scanner.Buffer(make([]byte, min(most, readAhead)), most)
	scanner.Split(new(lineSplitter).split)
	return &lineReader{scanner: scanner, limits: f.limits}
}

// next returns false at the end of the text, and after a failure, which is in err.
func (l *lineReader) next() (string, bool) {
	l.number++
	switch more := l.scanner.Scan(); {
	case errors.Is(l.scanner.Err(), bufio.ErrTooLong):
		l.err = fault.AtLine(l.number, l.limits.rowTooLarge())
	case !more:
		l.err = l.scanner.Err()
	case l.number == 1 && bytes.IndexByte(l.scanner.Bytes(), 0) >= 0:
		l.err = malformed("the file is not text, or is UTF-16 with no byte-order mark; save it as UTF-8")
	case !utf8.Valid(l.scanner.Bytes()):
		l.err = fault.AtLine(l.number, malformed("the text here is not UTF-8; save the file as UTF-8, or name its charset"))
	default:
		return l.scanner.Text(), true
	}
	return "", false
}

// A lineSplitter remembers how far it has searched, so that a long line that
// comes in many reads is searched once.
type lineSplitter struct{ searched int }

func (s *lineSplitter) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := s.searched
	for end < len(data) && data[end] != '\n' && data[end] != '\r' {
		end++
	}
	rest := data[end:]
	if len(data) == 0 || !atEOF && (len(rest) == 0 || string(rest) == "\r") {
		s.searched = end
		return 0, nil, nil
	}
	s.searched = 0
	if bytes.HasPrefix(rest, []byte("\r\n")) {
		return end + 2, data[:end], nil
	}
	return min(end+1, len(data)), data[:end], nil
}
