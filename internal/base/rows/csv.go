package rows

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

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
		if plausible := i == 0 || found.filled() > 1 || found.matches > 0; plausible && found.beats(t.header) {
			t.header, t.separator = found, separator
		}
	}
	if t.separator == "" {
		return cmp.Or(failure, errEmpty)
	}
	later := t.header.cells[1:]
	padded := len(later) > 0 && !slices.ContainsFunc(later, func(c cell) bool { return !strings.HasPrefix(c.text, " ") })
	t.records = delimited(file, dialect{separator: t.separator, padded: padded, width: t.header.width})
	return nil
}

// A dialect is how a file lays out its cells.
type dialect struct {
	separator string
	padded    bool // spaces line the cells up, as in: id, name
	width     int  // of the header, or 0 until that is known
}

func delimited(file textFile, d dialect) records {
	return recordsOf(func(emit func(record) bool) error {
		p := csvParser{dialect: d, lines: file.lines()}
		for {
			line, ok := p.lines.next()
			if !ok {
				return p.lines.err
			}
			if p.lines.number == 1 && separatorLine.MatchString(line) || isFence(line) {
				continue
			}
			r, err := p.record(strings.TrimPrefix(line, byteOrderMark))
			if err != nil || !emit(r) {
				return err
			}
		}
	})
}

// A csvParser does what encoding/csv cannot: it bounds a row, takes CR for a
// line's end, and lets a quote stand in a cell (5" disk) while it still refuses
// one that would swallow the rows after it.
type csvParser struct {
	dialect
	lines *lineReader
	rest  string // of the present line
	size  int    // of the present row
	cells []cell

	rowsEndInCRLF bool // as the last one did
	startsBlank   bool // the present row's first cell is
	rowLikeLines  int  // of the present row, after its first
	otherLines    int  // the rest of them, but for empty ones
}

func (p *csvParser) record(line string) (record, error) {
	r := record{line: p.lines.number}
	p.rest, p.size, p.cells = line, len(line), p.cells[:0]
	p.startsBlank, p.rowLikeLines, p.otherLines = strings.HasPrefix(line, p.separator), 0, 0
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
		p.rest, more = strings.CutPrefix(p.rest, p.separator)
	}
	// Spreadsheets and most libraries end a row in CRLF, and a line inside a cell in LF.
	endsLikeRow := firstEndsInCRLF == p.rowsEndInCRLF || firstEndsInCRLF == p.lines.crlf
	r.cells, p.rowsEndInCRLF = slices.Clone(p.cells), p.lines.crlf
	if p.lines.number > r.line {
		r.joinsRows = endsLikeRow && p.isRowLike(line) && p.rowLikeLines >= max(p.otherLines, 1)
	} else {
		r.joinsRows = p.separator == "\t" && r.width < p.width && p.isAsWideAsHeader(line) && p.isRowLike(line)
	}
	return r, nil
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
		return p.isAsWideAsHeader(line) && !isIndented || identifier.MatchString(first)
	}
}

func (p *csvParser) isAsWideAsHeader(line string) bool {
	return strings.Count(line, p.separator)+1 == p.width
}

// cell reads up to the next separator or the end of the row.
func (p *csvParser) cell() (string, error) {
	plain, _, _ := strings.Cut(p.rest, p.separator)
	if !strings.HasPrefix(strings.TrimLeft(plain, " "), `"`) {
		p.rest = p.rest[len(plain):]
		if p.padded {
			plain = strings.Trim(plain, " ")
		}
		return plain, nil
	}
	start, opened := p.rest, p.lines.number
	_, inner, _ := strings.Cut(start, `"`)
	text, err := p.quoted(inner)
	switch {
	case err != nil:
		return "", err
	case p.rest == "" || strings.HasPrefix(p.rest, p.separator):
		return text, nil
	case p.lines.number > opened:
		return "", fault.AtLine(opened, malformed("a quote opens a cell here and is not closed before the next one, on line %d; %s", p.lines.number, quoteAdvice))
	case strings.Contains(text, p.separator):
		return "", fault.AtLine(opened, malformed("text follows the quote that closes %s; %s", excerpt(text), quoteAdvice))
	default: // the quotes are the text's own, as in: "Dune" is a book
		p.rest = start[len(plain):]
		return plain, nil
	}
}

const quoteAdvice = `write a quote inside a cell twice ("")`

// quoted reads from after an opening quote to after the closing one.
func (p *csvParser) quoted(rest string) (string, error) {
	var text strings.Builder
	for opened := p.lines.number; ; {
		before, after, found := strings.Cut(rest, `"`)
		text.WriteString(before)
		switch {
		case strings.HasPrefix(after, `"`):
			text.WriteByte('"')
			rest = after[1:]
		case found:
			p.rest = strings.TrimLeft(after, " ")
			return text.String(), nil
		default:
			text.WriteByte('\n')
			var err error
			if rest, err = p.continuation(opened); err != nil {
				return "", err
			}
		}
	}
}

// continuation returns the next line of a cell whose quote is open.
func (p *csvParser) continuation(opened int) (string, error) {
	line, ok := p.lines.next()
	if !ok {
		return "", cmp.Or(p.lines.err, fault.AtLine(opened, malformed("a quote opens a cell here and is never closed; %s", quoteAdvice)))
	}
	if p.size += len(line) + 1; p.size > p.lines.limits.MaxRowBytes {
		return "", fault.AtLine(opened, fault.New(fault.KindTooLarge, "%v; the quote that opens here may not be closed", p.lines.limits.rowTooLarge()))
	}
	if p.isRowLike(line) {
		p.rowLikeLines++
	} else if line != "" {
		p.otherLines++
	}
	return line, nil
}
