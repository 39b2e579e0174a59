package rows

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// excelize changes some values as it writes them, and has no option not to:
//
//   - It puts U+FFFD for a character that XML cannot hold. The format has an escape for those, such
//     as _x001B_, but excelize escapes that in turn.
//   - It misses the second of two overlapping escapes in literal text, such as _x0041_x0041_.
//   - It cuts a fraction to 15 digits, so that 0.29999999999999993 becomes 0.299999999999999.
//
// Such a value is therefore handed to excelize as text with a marker in it, and a workbookArchive turns
// that into the right XML on the way out. The marker is DEL, which excelize leaves alone. A DEL in the
// text itself is escaped, so no text can pass for a marked value.
const (
	marker       = "\x7f"
	escapeLength = len("_x0000_")
)

// unmark rewrites the cells that escapeText and exactNumber have marked. It depends on how excelize
// spells a cell. If an upgrade changes that, TestNumbersInAWorkbook fails.
var unmark = strings.NewReplacer(
	` t="inlineStr"><is><t>`+marker+"#", `><v>`,
	"#"+marker+`</t></is>`, `</v>`,
	marker, "_",
)

// exactNumber returns the text that becomes a numeric cell with all the digits of n.
func exactNumber(n float64) string {
	return marker + "#" + strconv.FormatFloat(n, 'g', -1, 64) + "#" + marker
}

// escapeText returns the text that becomes a cell from which unescapeXML gets text back.
func escapeText(text string) string {
	var escaped strings.Builder
	copied := 0
	for i, c := range text {
		if needsEscape(c, text[i:]) {
			fmt.Fprintf(&escaped, "%s%sx%04X%[2]s", text[copied:i], marker, c)
			copied = i + len(string(c))
		}
	}
	if copied == 0 {
		return text
	}
	return escaped.String() + text[copied:]
}

// needsEscape reports whether c, the first character of text, must be escaped.
func needsEscape(c rune, text string) bool {
	switch c {
	case '\t', '\n', '\r':
		return false
	case rune(marker[0]), 0xFFFE, 0xFFFF:
		return true
	case '_':
		return startsEscape(text)
	default:
		return c < ' '
	}
}

// startsEscape reports whether literal text would be read as an escape. It does not look for the final
// underscore, which the escape of the next character may supply.
func startsEscape(text string) bool {
	if len(text) < escapeLength || text[1] != 'x' {
		return false
	}
	return xmlEscape.MatchString(text[:escapeLength-1] + "_")
}

// cutText cuts text between characters, so that start is at most limit long as excelize measures a cell
// before it truncates it: in UTF-16 code units, after escapeText.
func cutText(text string, limit int) (start, remainder string) {
	if len(text)*escapeLength <= limit {
		return text, ""
	}
	length := 0
	for i, c := range text {
		if needsEscape(c, text[i:]) {
			length += escapeLength
		} else {
			length += utf16.RuneLen(c)
		}
		if length > limit {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

// A workbookArchive is the excelize.ZipWriter of an export. It applies unmark to each part.
//
// excelize saves the workbook to it after each sheet, and once more at the end. Until that final save it
// takes only the sheet, since the parts that list the sheets are not yet complete.
type workbookArchive struct {
	*zip.Writer
	final   bool      // the next save is the last
	part    io.Writer // the one being written
	pending []byte    // what follows the part's last whole cell, and may be the start of a marked one
}

func newWorkbookArchive(w io.Writer) *workbookArchive {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	return &workbookArchive{Writer: archive}
}

// Create ends the current part and begins the next, whose content goes to the archive's Write.
func (a *workbookArchive) Create(name string) (io.Writer, error) {
	if err := a.emit(len(a.pending)); err != nil {
		return nil, err
	}
	if !a.final && !strings.HasPrefix(name, "xl/worksheets/") {
		return io.Discard, nil
	}
	part, err := a.Writer.Create(name)
	a.part = part
	return a, err
}

// Write adds to the current part.
func (a *workbookArchive) Write(p []byte) (int, error) {
	const cellEnd = "</c>"
	for piece := range slices.Chunk(p, writeBuffer) { // p may be a whole sheet
		a.pending = append(a.pending, piece...)
		last := bytes.LastIndex(a.pending, []byte(cellEnd))
		if last < 0 {
			continue
		}
		if err := a.emit(last + len(cellEnd)); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

// emit moves the first n pending bytes into the current part.
func (a *workbookArchive) emit(n int) error {
	if n == 0 {
		return nil
	}
	_, err := io.WriteString(a.part, unmark.Replace(string(a.pending[:n])))
	a.pending = slices.Delete(a.pending, 0, n)
	return err
}

// Close ends the current part and, in the final save, the archive.
func (a *workbookArchive) Close() error {
	if err := a.emit(len(a.pending)); err != nil {
		return err
	}
	if !a.final {
		return nil
	}
	return a.Writer.Close()
}
