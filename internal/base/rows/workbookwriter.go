package rows

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// Text that is too long for a cell goes on in a sheet of its own.
const (
	overflowSheet = "Long text"
	continuedNote = " […continued on the sheet " + overflowSheet + "]"
)

// A workbookWriter writes sheets straight into the archive, with each string in
// its cell, and the parts that list them at the end.
type workbookWriter struct {
	archive   *zip.Writer
	sheet     *bufio.Writer
	sheetRows int // the most that one sheet takes
	columns   []jsontext.Value
	sheets    []string // their names
	series    string   // Rows, for the sheets Rows, Rows 2 and so on
	inSeries  int
	line      int       // of the last row in the present sheet
	overflow  textStore // pairs of a cell's reference and a further piece of its text
}

func newWorkbookWriter(w io.Writer, columns []string) (Writer, error) {
	if len(columns) > maxSheetColumns {
		return nil, fault.Invalid("format", "Excel holds at most %d columns; export CSV or JSON Lines", maxSheetColumns)
	}
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	return &workbookWriter{archive: archive, sheetRows: maxSheetRows, columns: quoteAll(columns), series: "Rows"}, nil
}

func (x *workbookWriter) Write(cells []jsontext.Value) error {
	if err := checkWidth(cells, len(x.columns)); err != nil {
		return err
	}
	if x.sheet == nil || x.line == x.sheetRows {
		if err := x.startSheet(); err != nil {
			return err
		}
	}
	return x.row(cells)
}

func (x *workbookWriter) startSheet() error {
	if err := x.endSheet(); err != nil {
		return err
	}
	name := x.series
	if x.inSeries++; x.inSeries > 1 {
		name += " " + strconv.Itoa(x.inSeries)
	}
	x.sheets = append(x.sheets, name)
	part, err := x.archive.Create("xl/" + sheetPart(len(x.sheets)))
	if err != nil {
		return err
	}
	x.sheet, x.line = bufio.NewWriterSize(part, writeBuffer), 0
	_, _ = x.sheet.WriteString(sheetStart) // sheet keeps an error for the next call
	return x.row(x.columns)
}

func (x *workbookWriter) endSheet() error {
	sheet := x.sheet
	if x.sheet = nil; sheet == nil {
		return nil
	}
	_, _ = sheet.WriteString(sheetEnd)
	return sheet.Flush()
}

func (x *workbookWriter) row(cells []jsontext.Value) (err error) {
	x.line++
	line := strconv.Itoa(x.line)
	out := append(x.sheet.AvailableBuffer(), `<row r="`+line+`">`...)
	for i, value := range cells {
		if isEmpty(value) {
			continue
		}
		if out, err = x.appendCell(out, columnLetters(i)+line, value); err != nil {
			return err
		}
	}
	_, err = x.sheet.Write(append(out, "</row>"...))
	return err
}

func columnLetters(i int) string {
	letter := string(rune('A' + i%26))
	if i < 26 {
		return letter
	}
	return columnLetters(i/26-1) + letter
}

func (x *workbookWriter) appendCell(out []byte, reference string, value jsontext.Value) ([]byte, error) {
	text := document.AsText(value)
	out = append(out, `<c r="`+reference+`"`...)
	switch kind := value.Kind(); {
	case kind == 't':
		return append(out, ` t="b"><v>1</v></c>`...), nil
	case kind == 'f':
		return append(out, ` t="b"><v>0</v></c>`...), nil
	case kind == '0' && fitsExcel(text):
		if len(text) > 11 && isWhole(text) { // or it would show as 1.23457E+11
			out = append(out, wholeStyle...)
		}
		return append(out, "><v>"+text+"</v></c>"...), nil
	case x.line == 1:
		out = append(out, headingStyle...)
	default:
		out = append(out, textStyle...)
	}
	text, err := x.shorten(reference, text)
	out = append(out, ` t="inlineStr"><is><t xml:space="preserve">`...)
	return append(appendXML(out, text), "</t></is></c>"...), err
}

// fitsExcel reports whether a JSON number keeps its value in a numeric cell.
func fitsExcel(number string) bool {
	if isWhole(number) {
		return len(strings.TrimPrefix(number, "-")) <= excelDigits
	}
	n, err := strconv.ParseFloat(number, 64)
	return err == nil && significand(number) == significand(strconv.FormatFloat(n, 'e', -1, 64))
}

// significand returns a number's digits, from the first to the last that is not 0.
func significand(number string) string {
	digits, _, _ := strings.Cut(strings.ToLower(number), "e")
	return strings.Trim(strings.Replace(digits, ".", "", 1), "-0")
}

// shorten returns what fits in a cell, and keeps the rest for the overflow sheet.
func (x *workbookWriter) shorten(reference, text string) (string, error) {
	if _, rest := cutUnits(text, maxCellLength); rest == "" {
		return text, nil
	}
	start, rest := cutUnits(text, maxCellLength-utf8.RuneCountInString(continuedNote))
	for rest != "" {
		var piece string
		piece, rest = cutUnits(rest, maxCellLength)
		if err := errors.Join(x.overflow.add(x.sheets[len(x.sheets)-1]+"!"+reference), x.overflow.add(piece)); err != nil {
			return "", err
		}
	}
	return start + continuedNote, nil
}

// cutUnits cuts text after at most n UTF-16 code units, between characters.
func cutUnits(text string, n int) (start, rest string) {
	if len(text) > n {
		for i, c := range text {
			if n -= utf16.RuneLen(c); n < 0 {
				return text[:i], text[i:]
			}
		}
	}
	return text, ""
}

// appendXML escapes text for XML, and in the way that unescapeXML undoes.
func appendXML(out []byte, text string) []byte {
	for i, c := range text {
		switch {
		case c == '&' || c == '<' || c == '>' || c == '\r':
			out = fmt.Appendf(out, "&#%d;", c)
		case c < ' ' && c != '\n' && c != '\t', c == 0xFFFE, c == 0xFFFF, c == '_' && startsEscape(text[i:]):
			out = fmt.Appendf(out, "_x%04X_", c)
		default:
			out = utf8.AppendRune(out, c)
		}
	}
	return out
}

// startsEscape does not look for the last underscore, which the escape of the
// next character may supply.
func startsEscape(text string) bool {
	return len(text) > 6 && text[1] == 'x' && xmlEscape.MatchString(text[:6]+"_")
}

func (x *workbookWriter) Close() error {
	defer x.overflow.Close()
	if x.sheets == nil {
		if err := x.startSheet(); err != nil {
			return err
		}
	}
	if err := x.writeOverflow(); err != nil {
		return err
	}
	if err := writeListings(x.archive, x.sheets); err != nil {
		return err
	}
	return x.archive.Close()
}

func (x *workbookWriter) writeOverflow() error {
	if err := x.endSheet(); err != nil {
		return err
	}
	x.series, x.inSeries, x.columns = overflowSheet, 0, quoteAll([]string{"cell", "continued"})
	for i := 0; i+1 < x.overflow.count; i += 2 {
		reference, err := x.overflow.get(i)
		if err != nil {
			return err
		}
		piece, err := x.overflow.get(i + 1)
		if err != nil {
			return err
		}
		if err := x.Write([]jsontext.Value{rawjson.Quote(reference), rawjson.Quote(piece)}); err != nil {
			return err
		}
	}
	return x.endSheet()
}
