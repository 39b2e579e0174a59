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

// records returns a sheet's rows, each time with a fresh count of their text.
func (w *workbook) records(s sheet, h header) records {
	return func(yield func(record, error) bool) { w.counted(s, h, new(int64))(yield) }
}

// counted adds the text that it reads to size, which it holds to the limit: a small
// workbook can repeat one long string in every cell, of rows that are passed over too.
// The header is zero until it is known.
func (w *workbook) counted(s sheet, h header, size *int64) records {
	return recordsOf(func(emit func(record) bool) error {
		if *size > w.limits.MaxBytes {
			return w.tooMuchText()
		}
		p := sheetReader{partReader: w.open(s.part), book: w}
		defer p.close()
		merged := mergeFiller{ahead: s.merges, header: h}
		for e, ok := p.next(); ok; e, ok = p.next() {
			p.meter.refill()
			if !e.is("row") {
				continue
			}
			r := merged.fill(p.row(e))
			if *size += int64(r.size()); *size > w.limits.MaxBytes {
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

type sheetReader struct {
	*partReader
	book *workbook
	line int // of the last row
}

func (p *sheetReader) row(start element) record {
	stated, _ := strconv.Atoi(start.attr("r"))
	r := record{line: cmp.Or(stated, p.line+1), hidden: start.isSet("hidden")}
	if r.line <= p.line || r.line > maxSheetRows {
		p.fail(errNotWorkbook)
	}
	p.line = r.line
	depth, last, size := p.depth, -1, 0
	for e, ok := p.within(depth); ok; e, ok = p.within(depth) {
		if !e.is("c") {
			continue
		}
		c := p.cell(e)
		c.column = cmp.Or(columnNumber(e.attr("r")), last+2) - 1
		switch size += len(c.text); {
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

// columnNumber is 2 for B7, and 0 if the reference has no letters.
func columnNumber(reference string) (n int) {
	for _, letter := range reference[:min(len(reference), 3)] {
		if letter < 'A' || letter > 'Z' {
			break
		}
		n = n*26 + int(letter-'A') + 1
	}
	return n
}

func (p *sheetReader) cell(start element) cell {
	var value, formula string
	var computed bool
	depth, kind := p.depth, start.attr("t")
	for e, ok := p.within(depth); ok; e, ok = p.within(depth) {
		switch {
		case e.is("v"):
			value = p.text()
		case e.is("is"):
			value = p.richText()
		case e.is("f"):
			formula, computed = p.text(), true
		}
	}
	switch {
	case value == "" && computed && kind != "str":
		return cell{text: "=" + formula, flaw: "has a formula with no saved result; open the workbook in a spreadsheet and save it"}
	case value == "":
		return cell{}
	case kind == "e":
		return cell{text: value, flaw: "has the error " + excerpt(value) + "; mend its formula, or type a value"}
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

func textCell(text string) cell {
	if strings.HasSuffix(text, continuedNote) {
		return cell{text: text, flaw: "was too long for Excel, and has only its start; upload the CSV or JSON Lines export"}
	}
	return cell{text: text}
}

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

func (w *workbook) format(style string) numberFormat {
	if i, _ := strconv.Atoi(cmp.Or(style, "0")); 0 <= i && i < len(w.formats) {
		return w.formats[i]
	}
	return numberFormat{}
}
