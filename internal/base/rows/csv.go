package rows

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// separatorLine matches the first line with which Excel lets a file declare its separator: sep=;
var separatorLine = regexp.MustCompile(`(?i)^"?sep=(.)"?[,;\t]*$`)

// openDelimited tries each likely separator on the file's first rows, and keeps
// the one that makes the best header.
func (t *Table) openDelimited(file textFile, inputs []Input) error {
	separators := []string{",", ";", "\t", "|"}
	if t.Format == TSV {
		separators = []string{"\t", ",", ";", "|"}
	}
	first, _ := file.lines().next()
	if declared := separatorLine.FindStringSubmatch(first); declared != nil {
		separators = declared[1:]
	}
	var failure error
	for i, separator := range separators {
		found, err := findHeader(delimited(file, dialect{separator: separator}), inputs)
		failure = cmp.Or(failure, err)
		// A separator that is not in the file makes one column of any line.
		plausible := i == 0 || found.filled() > 1 || found.matches > 0
		if plausible && found.beats(t.header) {
			t.header = found
			t.separator = separator
		}
	}
	if t.separator == "" {
		return cmp.Or(failure, errEmpty)
	}
	t.records = delimited(file, dialect{separator: t.separator, padded: isPadded(t.header), width: t.header.width})
	return nil
}

// isPadded reports whether a header has a space after every separator, as in: id, name
func isPadded(h header) bool {
	later := h.cells[1:]
	lacksSpace := func(c cell) bool { return !strings.HasPrefix(c.text, " ") }
	return len(later) > 0 && !slices.ContainsFunc(later, lacksSpace)
}

// A dialect is how a file lays out its cells.
type dialect struct {
	separator string
	padded    bool // spaces line the cells up, as in: id, name
	width     int  // of the header, or 0 until that is known
}

// delimited returns the records of a CSV or TSV file. An empty line is a record with no cells.
func delimited(file textFile, d dialect) records {
	return recordsOf(func(emit func(record) bool) error {
		p := csvParser{dialect: d, lines: file.lines()}
		for {
			line, ok := p.lines.next()
			if !ok {
				return p.lines.err
			}
			declaresSeparator := p.lines.number == 1 && separatorLine.MatchString(line)
			if declaresSeparator || isFence(line) {
				continue
			}
			r, err := p.record(strings.TrimPrefix(line, byteOrderMark))
			if err != nil || !emit(r) {
				return err
			}
		}
	})
}

// A csvParser splits lines into cells.
//
// encoding/csv cannot take its place, because neither of its modes reads the quotes that people leave in
// cells. The strict mode refuses a file for the cell 5" disk. LazyQuotes accepts that, but reads the cell
// "Dune" is long as a quote that is still open, and joins the rest of the file to it with no error. It does
// the same for a quote that really is never closed. A csvParser keeps both cells as they are, and refuses
// the open quote with its line. It also notices balanced quotes that have probably swallowed rows, for
// which it needs the raw lines that encoding/csv does not give.
type csvParser struct {
	dialect
	lines *lineReader

	// The row being read.
	unread       string // of its current line
	size         int    // in bytes, so far
	cells        []cell
	startsBlank  bool // its first cell is empty
	rowLikeLines int  // those of its lines, after the first, for which isRowLike is true
	otherLines   int  // the others, not counting empty ones

	rowsEndInCRLF bool // the previous row did
}

// record reads the row that starts with line, and further lines if a quoted cell runs on.
func (p *csvParser) record(line string) (record, error) {
	r := record{line: p.lines.number}
	p.startRow(line)
	firstEndsInCRLF := p.lines.crlf
	for more := true; more; r.width++ {
		text, err := p.cell()
		if err != nil {
			return r, err
		}
		if text != "" {
			if r.width >= maxColumns {
				return r, fault.AtLine(r.line, tooManyColumns())
			}
			p.cells = append(p.cells, cell{column: r.width, text: unescapeFormula(text)})
		}
		p.unread, more = strings.CutPrefix(p.unread, p.separator)
	}
	r.cells = slices.Clone(p.cells)
	if p.lines.number > r.line {
		r.joinsRows = p.quotesHideRows(line, firstEndsInCRLF)
	} else {
		r.joinsRows = p.quotesHideTabs(line, r.width)
	}
	p.rowsEndInCRLF = p.lines.crlf
	return r, nil
}

func (p *csvParser) startRow(line string) {
	p.unread = line
	p.size = len(line)
	p.cells = p.cells[:0]
	p.startsBlank = strings.HasPrefix(line, p.separator)
	p.rowLikeLines = 0
	p.otherLines = 0
}

// quotesHideRows reports whether the row just read, which took several lines, looks like several rows.
func (p *csvParser) quotesHideRows(firstLine string, firstEndsInCRLF bool) bool {
	// Spreadsheets and most libraries end a row in CRLF, and a line inside a cell in LF.
	endsLikeRow := firstEndsInCRLF == p.rowsEndInCRLF || firstEndsInCRLF == p.lines.crlf
	mostLinesAreRowLike := p.rowLikeLines >= max(p.otherLines, 1)
	return endsLikeRow && p.isRowLike(firstLine) && mostLinesAreRowLike
}

// quotesHideTabs reports whether a line of TSV, which has given so many cells, falls short of the header's
// width only because of its quotes.
func (p *csvParser) quotesHideTabs(line string, cells int) bool {
	if p.separator != "\t" || cells >= p.width {
		return false
	}
	return p.isAsWideAsHeader(line) && p.isRowLike(line)
}

// identifier matches 7, A1 and ord-2026-7.
var identifier = regexp.MustCompile(`^[\w-]*\d[\w-]*$`)

// isRowLike reports whether a line would be a row if quotes meant nothing. The signs are
// an id at its start and the header's width. Tabs are rare in text, other than to indent
// it, so with those one sign is enough.
func (p *csvParser) isRowLike(line string) bool {
	first, _, found := strings.Cut(line, p.separator)
	switch {
	case !found || p.width == 0:
		return false
	case p.separator != "\t":
		return p.isAsWideAsHeader(line) && identifier.MatchString(first)
	default:
		isIndented := strings.TrimSpace(first) == "" && !p.startsBlank
		fillsRow := p.isAsWideAsHeader(line) && !isIndented
		return fillsRow || identifier.MatchString(first)
	}
}

func (p *csvParser) isAsWideAsHeader(line string) bool {
	return strings.Count(line, p.separator)+1 == p.width
}

// cell reads up to the next separator or the end of the row.
func (p *csvParser) cell() (string, error) {
	plain, _, _ := strings.Cut(p.unread, p.separator)
	if !strings.HasPrefix(strings.TrimLeft(plain, " "), `"`) {
		p.unread = p.unread[len(plain):]
		if p.padded {
			plain = strings.Trim(plain, " ")
		}
		return plain, nil
	}
	start := p.unread
	opened := p.lines.number
	_, inner, _ := strings.Cut(start, `"`)
	text, err := p.quoted(inner)
	switch {
	case err != nil:
		return "", err
	case p.unread == "" || strings.HasPrefix(p.unread, p.separator):
		return text, nil
	case p.lines.number > opened:
		return "", fault.AtLine(opened, malformed("a quote opens a cell here and is not closed before the next one, on line %d; %s", p.lines.number, quoteAdvice))
	case strings.Contains(text, p.separator):
		return "", fault.AtLine(opened, malformed("text follows the quote that closes %s; %s", excerpt(text), quoteAdvice))
	default: // the quotes are the text's own, as in: "Dune" is a book
		p.unread = start[len(plain):]
		return plain, nil
	}
}

const quoteAdvice = `write a quote inside a cell twice ("")`

// quoted reads a quoted cell, given the line from just after its opening quote. It leaves the parser after
// the closing quote, which may be on a later line.
func (p *csvParser) quoted(line string) (string, error) {
	var text strings.Builder
	opened := p.lines.number
	for {
		before, after, found := strings.Cut(line, `"`)
		text.WriteString(before)
		switch {
		case strings.HasPrefix(after, `"`):
			text.WriteByte('"')
			line = after[1:]
		case found:
			p.unread = strings.TrimLeft(after, " ")
			return text.String(), nil
		default:
			text.WriteByte('\n')
			next, err := p.continuation(opened)
			if err != nil {
				return "", err
			}
			line = next
		}
	}
}

// continuation returns the next line of a quoted cell. opened is the line of its opening quote, which
// faults name.
func (p *csvParser) continuation(opened int) (string, error) {
	line, ok := p.lines.next()
	if !ok {
		return "", cmp.Or(p.lines.err, fault.AtLine(opened, malformed("a quote opens a cell here and is never closed; %s", quoteAdvice)))
	}
	p.size += len(line) + 1
	if p.size > p.lines.limits.MaxRowBytes {
		return "", fault.AtLine(opened, fault.New(fault.KindTooLarge, "%v; the quote that opens here may not be closed", p.lines.limits.rowTooLarge()))
	}
	if p.isRowLike(line) {
		p.rowLikeLines++
	} else if line != "" {
		p.otherLines++
	}
	return line, nil
}
