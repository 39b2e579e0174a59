package rows

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// Excel's own limits.
const (
	maxSheetRows    = 1 << 20
	maxSheetColumns = 1 << 14
	maxCellLength   = 32767 // in UTF-16 code units
)

// records returns a sheet's rows. Each pass over them has the whole limit on text to itself.
func (w *workbook) records(s sheet, h header) records {
	return func(yield func(record, error) bool) { w.meteredRecords(s, h, new(int64))(yield) }
}

// meteredRecords returns a sheet's rows, adds the bytes of their text to *size, and fails once that is
// past the limit. The size of the file does not bound that text, since a small workbook can refer to one
// long string from every cell. h is zero while the header is still being looked for.
func (w *workbook) meteredRecords(s sheet, h header, size *int64) records {
	return recordsOf(func(emit func(record) bool) error {
		if *size > w.limits.MaxBytes {
			return w.tooMuchText()
		}
		p := sheetReader{partReader: w.open(s.part), book: w}
		defer p.close()
		merged := mergeFiller{upcoming: s.merges, header: h}
		for e, ok := p.next(); ok; e, ok = p.next() {
			p.meter.refill()
			if !e.is("row") {
				continue
			}
			r := merged.fill(p.row(e))
			*size += int64(r.size())
			if *size > w.limits.MaxBytes {
				return w.tooMuchText()
			}
			if p.err != nil {
				return fault.AtLine(r.line, p.err)
			}
			if !emit(r) {
				return nil
			}
		}
		return p.err
	})
}

func (w *workbook) tooMuchText() error { return w.limits.tooLarge("the text in the workbook") }

// A sheetReader reads the rows and cells of one sheet's part.
type sheetReader struct {
	*partReader
	book *workbook
	line int // of the last row
}

// row reads the row that start has opened. Rows and cells must be in order, and one that does not state
// its position follows the previous one.
func (p *sheetReader) row(start element) record {
	stated, _ := strconv.Atoi(start.attr("r"))
	r := record{line: cmp.Or(stated, p.line+1), hidden: start.isSet("hidden")}
	if r.line <= p.line || r.line > maxSheetRows {
		p.fail(errNotWorkbook)
	}
	p.line = r.line
	depth := p.depth
	last := -1 // the column of the previous cell
	size := 0
	for e, ok := p.within(depth); ok; e, ok = p.within(depth) {
		if !e.is("c") {
			continue
		}
		c := p.cell(e)
		c.column = cmp.Or(columnNumber(e.attr("r")), last+2) - 1
		size += len(c.text)
		switch {
		case c.column <= last:
			p.fail(errNotWorkbook)
		case c.text == "":
		case c.column >= maxColumns:
			p.fail(tooManyColumns())
		case size > p.book.limits.MaxRowBytes:
			p.fail(p.book.limits.rowTooLarge())
		default:
			r.cells = append(r.cells, c)
		}
		last = c.column
	}
	return r
}

// columnNumber returns the column of a reference, from 1, such as 2 for B7. It returns 0 if the reference
// has no letters.
func columnNumber(reference string) (n int) {
	for _, letter := range reference[:min(len(reference), 3)] {
		if letter < 'A' || letter > 'Z' {
			break
		}
		n = n*26 + int(letter-'A') + 1
	}
	return n
}

// cell reads the cell that start has opened, except for its column. The attribute t is its kind: e for an
// error, b for a boolean, d for a date, s for a shared string, n for a number, and str or inlineStr for
// text.
func (p *sheetReader) cell(start element) cell {
	var value, formula string
	var computed bool
	depth := p.depth
	kind := start.attr("t")
	for e, ok := p.within(depth); ok; e, ok = p.within(depth) {
		switch {
		case e.is("v"):
			value = p.text()
		case e.is("is"):
			value = p.richText()
		case e.is("f"):
			formula = p.text()
			computed = true
		}
	}
	switch {
	case value == "" && computed && kind != "str":
		return cell{text: "=" + formula, problem: "has a formula with no saved result; open the workbook in a spreadsheet and save it"}
	case value == "":
		return cell{}
	case kind == "e":
		return cell{text: value, problem: "has the error " + excerpt(value) + "; correct its formula, or type a value"}
	case kind == "b":
		return cell{text: strconv.FormatBool(value == "1" || value == "true"), literal: true}
	case kind == "d":
		return cell{text: strings.TrimSuffix(value, "T00:00:00")}
	case kind == "s":
		return textCell(p.shared(value))
	case kind == "n" || kind == "":
		return p.book.format(start.attr("s")).cell(value, computed, p.book.from1904)
	default:
		return textCell(value)
	}
}

// textCell returns a cell of text. One that an export had to shorten cannot be an input, as it is not
// whole.
func textCell(text string) cell {
	if strings.HasSuffix(text, continuedNote) {
		return cell{text: text, problem: "was too long for Excel, and has only its start; upload the CSV or JSON Lines export"}
	}
	return cell{text: text}
}

// shared returns the string at an index in the workbook's table of shared strings.
func (p *sheetReader) shared(index string) string {
	i, err := strconv.Atoi(strings.TrimSpace(index))
	if err != nil || i < 0 || i >= p.book.strings.count {
		p.fail(errNotWorkbook)
		return ""
	}
	text, err := p.book.strings.get(i)
	if err != nil {
		p.fail(err)
	}
	return text
}

// format returns the number format of a style, given as a cell's attribute s. An unknown style has the
// plain format.
func (w *workbook) format(style string) numberFormat {
	i, _ := strconv.Atoi(style) // a cell without the attribute has the style 0
	if 0 <= i && i < len(w.formats) {
		return w.formats[i]
	}
	return numberFormat{}
}
