package rows

import (
	"bufio"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// maxTokenBytes is several times the longest text that Excel takes. A tag of
// that size already needs ten times as much memory for its attributes.
const maxTokenBytes = 1 << 20

var errLongToken = fault.New(fault.KindTooLarge, "the workbook has a cell far longer than Excel allows; save the rows as CSV")

// A partReader walks one XML part of a workbook. After a failure, which is in
// err, it acts as if the part had ended.
type partReader struct {
	file    io.ReadCloser
	meter   *meter // bounds a row, or whatever else the caller holds at once; the caller refills it
	tokens  *meter // bounds one token
	decoder *xml.Decoder
	depth   int // of the open elements
	done    bool
	err     error
}

// open returns a reader of the named part, which the caller closes. If the part is missing or damaged, the
// reader has already failed.
func (w *workbook) open(name string) *partReader {
	file, err := w.openPart(name)
	if err != nil {
		file = io.NopCloser(nil)
	}
	p := &partReader{file: file, meter: w.limits.rowMeter(file), done: err != nil, err: err}
	p.tokens = &meter{from: p.meter, budget: maxTokenBytes, excess: errLongToken}
	p.decoder = xml.NewDecoder(bufio.NewReaderSize(p.tokens, readAhead))
	return p
}

func (w *workbook) openPart(name string) (io.ReadCloser, error) {
	part := w.parts[strings.ToLower(name)]
	if part == nil {
		return nil, errNotWorkbook
	}
	file, err := part.Open()
	if err != nil {
		return nil, errNotWorkbook
	}
	return file, nil
}

func (p *partReader) close() { p.file.Close() }

// fail ends the reading with err, unless it has ended already. A nil err is the proper end of the part.
func (p *partReader) fail(err error) {
	if p.done {
		return
	}
	p.done = true
	p.err = err
}

// token returns the next token, or nil at the end. It uses RawToken, which keeps no stack that a deeply
// nested part could grow.
func (p *partReader) token() xml.Token {
	if p.done {
		return nil
	}
	p.tokens.refill()
	token, err := p.decoder.RawToken()
	switch token.(type) {
	case xml.StartElement:
		p.depth++
	case xml.EndElement:
		p.depth--
	case nil:
		p.fail(p.explain(err))
	}
	return token
}

// explain converts the decoder's error to what the user is told. It returns nil for the proper end of the
// part.
func (p *partReader) explain(err error) error {
	_, fromDisk := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, io.EOF) && p.depth == 0:
		return nil
	case fromDisk || fault.Is(err, fault.KindTooLarge):
		return err
	default:
		return errNotWorkbook
	}
}

// An element is a start tag, known by its name without a prefix.
type element xml.StartElement

func (e element) is(name string) bool { return e.Name.Local == name }

func (e element) attr(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// isSet reads an attribute that is a boolean.
func (e element) isSet(name string) bool { return e.attr(name) == "1" || e.attr(name) == "true" }

// next returns the next element at any depth.
func (p *partReader) next() (element, bool) { return p.within(-1) }

// within returns the next element inside the one that was opened at depth.
func (p *partReader) within(depth int) (element, bool) {
	for !p.done && p.depth >= depth {
		if start, ok := p.token().(xml.StartElement); ok {
			return element(start), true
		}
	}
	return element{}, false
}

// text reads to the end of the element that was just opened.
func (p *partReader) text() string {
	var all strings.Builder
	for depth := p.depth; !p.done && p.depth >= depth; {
		if data, ok := p.token().(xml.CharData); ok {
			all.Write(data)
		}
	}
	return unescapeXML(all.String())
}

// richText joins the runs of the string that was just opened, without the guides
// to pronunciation that Japanese text carries.
func (p *partReader) richText() string {
	var text strings.Builder
	depth := p.depth
	for e, ok := p.within(depth); ok; e, ok = p.within(depth) {
		switch {
		case e.is("rPh"):
			p.text()
		case e.is("t"):
			text.WriteString(p.text())
		}
	}
	return text.String()
}

// xmlEscape is how a workbook spells a UTF-16 code unit that XML cannot hold.
var xmlEscape = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// xmlEscapes are decoded together, as a character such as an emoji takes two.
var xmlEscapes = regexp.MustCompile(`(?:` + xmlEscape.String() + `)+`)

// unescapeXML replaces the escapes in a cell's text, such as _x000D_, with their characters.
func unescapeXML(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return xmlEscapes.ReplaceAllStringFunc(text, func(escapes string) string {
		var units []uint16
		for ; escapes != ""; escapes = escapes[len("_x0000_"):] {
			unit, _ := strconv.ParseUint(escapes[2:6], 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}
