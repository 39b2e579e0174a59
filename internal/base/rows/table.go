package rows

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// Options say how to read a file.
type Options struct {
	Format  Format
	Charset string // if empty, UTF-8; a byte-order mark overrules it
	Sheet   string // if empty, the first that has the inputs
	Inputs  []Input
	Limits  Limits
}

// An Input is a value that each row is to give.
type Input struct {
	Name string
	Type Type
	// Optional lets the column be absent and its cells be empty. The value is
	// then "" for Text, and null for the other types.
	Optional bool
	// IfEmpty says how the user can let a cell be empty, if not by making the input optional.
	IfEmpty string
	// Column is the user's own choice. If it is empty, the column is the one with
	// the input's name, whatever its case, spaces, underscores and hyphens.
	Column string
}

// A Table is a file that Open has read through and found well-formed. Its exported fields describe the
// file, and Rows reads it again. It is not safe for concurrent use.
type Table struct {
	Format  Format
	Sheet   string            // the sheet that is read, if the file is a workbook
	Sheets  []string          // all the workbook's sheets
	Columns []string          // distinct, and in the file's order
	Mapping map[string]string // from an input's name to its column
	Missing []string          // inputs that need a column and have none
	Count   int               // the number of rows that Rows yields
	Notes   []string          // for the user: what was left out, and what might have been meant otherwise

	limits    Limits
	records   records
	header    header    // zero in JSON
	separator string    // in delimited text
	keys      *keyIndex // in JSON
	workbook  io.Closer
	columns   []column // by their position in the file
	readers   []*inputReader
	hasHidden bool         // a hidden row has been noted
	leftOut   map[int]bool // the lines of totals and footnotes
	// declaresTotals reports whether a row is the totals of one of a sheet's tables. It is nil in text.
	declaresTotals func(record) bool
	// commaLocale is set by signs, such as semicolons, that the file comes from
	// where 1.234 is more than a thousand.
	commaLocale bool
}

// A Row is one row of a Table.
type Row struct {
	Line   int            // its line, its row in a sheet, or its position from 1 in a JSON list
	Inputs rawjson.Object // by the inputs' names, in their types
	Extra  rawjson.Object // the other columns, under their headings and as typed
}

var errEmpty = malformed("the file is empty")

// Open reads a file through, to learn its columns and how they spell numbers and
// dates. It refuses a file that is malformed or past a limit, but not one that
// lacks an input: that is for Validate. The file stays the caller's to close, after
// the Table.
func Open(file *os.File, opts Options) (*Table, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fault.Invalid("", "the rows must be in a file, not a folder or a pipe")
	}
	return open(io.NewSectionReader(file, 0, info.Size()), opts)
}

// OpenBytes is Open for a file that is in memory.
func OpenBytes(data []byte, opts Options) (*Table, error) {
	return open(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), opts)
}

func open(content *io.SectionReader, opts Options) (*Table, error) {
	opts.Limits = opts.Limits.orDefaults()
	t := &Table{Format: opts.Format, limits: opts.Limits}
	if err := t.openFormat(content, opts); err != nil {
		t.Close()
		return nil, err
	}
	if err := t.scan(opts.Inputs); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// isJSON reports whether the file is JSON or JSON Lines, whose rows have keys instead of a header.
func (t *Table) isJSON() bool { return t.keys != nil }

// How a zip archive starts, and the container of Excel's older and encrypted files.
const (
	zipMagic      = "PK\x03\x04"
	compoundMagic = "\xD0\xCF\x11\xE0"
)

// openFormat sets the Table's records and header. A workbook is recognised by its content, whatever format
// was named.
func (t *Table) openFormat(content *io.SectionReader, opts Options) error {
	charset, err := charsetNamed(opts.Charset)
	if err != nil {
		return err
	}
	switch head := headOf(content); {
	case content.Size() == 0:
		return errEmpty
	case content.Size() > t.limits.MaxBytes:
		return t.limits.tooLarge("the file")
	case strings.HasPrefix(head, compoundMagic):
		return malformed("the file is an old Excel workbook (.xls) or has a password; save it as .xlsx with no password, or as CSV")
	case strings.HasPrefix(head, zipMagic) || t.Format == XLSX:
		t.Format = XLSX
		return t.openWorkbook(content, opts)
	}
	if opts.Sheet != "" {
		return fault.Invalid("sheet", "is for a workbook, and this file is not one")
	}
	file := textFile{content: content, charset: charset, limits: t.limits}
	switch t.Format {
	case CSV, TSV:
		return t.openDelimited(file, opts.Inputs)
	case JSON, JSONL:
		return t.openJSON(file)
	default:
		return fault.Invalid("format", "must be csv, tsv, xlsx, jsonl or json")
	}
}

// Rows reads the rows from the start, and passes over empty ones. A row with a
// bad value comes as a fault that names its line and column, and the caller may
// go on to the next. Inputs that are Missing are left out.
func (t *Table) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for r, err := range t.body() {
			row := Row{Line: r.line}
			if err == nil {
				row, err = t.row(r)
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

// body returns the records that hold data.
func (t *Table) body() records {
	return func(yield func(record, error) bool) {
		for r, err := range t.records {
			if err == nil && !t.holdsData(r) {
				continue
			}
			if !yield(r, err) {
				return
			}
		}
	}
}

// holdsData reports whether r is below the header, and is not empty, a repeat of the header or a summary.
func (t *Table) holdsData(r record) bool {
	return r.line > t.header.line && r.filled() > 0 && !t.header.repeatedBy(r) && !t.leftOut[r.line]
}

// maxNotes is as many as a person would read.
const maxNotes = 10

// note tells the user something about a line, unless there are maxNotes already.
func (t *Table) note(line int, format string, args ...any) {
	switch {
	case len(t.Notes) < maxNotes:
		t.Notes = append(t.Notes, fmt.Sprintf("line %d: ", line)+fmt.Sprintf(format, args...))
	case len(t.Notes) == maxNotes:
		t.Notes = append(t.Notes, fmt.Sprintf("line %d: there are more of these from here on", line))
	}
}

// row converts a record. It fails at the first input whose value is bad.
func (t *Table) row(r record) (Row, error) {
	row := Row{Line: r.line, Inputs: make(rawjson.Object, 0, len(t.readers)), Extra: t.extra(r)}
	for _, reader := range t.readers {
		if reader.missing() {
			continue
		}
		value, err := reader.read(r)
		if err != nil {
			return Row{Line: r.line}, t.Locate(r.line, fault.Under(t.Mapping[reader.Name], err))
		}
		row.Inputs = append(row.Inputs, rawjson.Member{Name: reader.Name, Value: value})
	}
	return row, nil
}

// extra returns the values that no input reads. For JSON they are the row's own keys. For other formats
// they are all such columns, with "" for an empty cell.
func (t *Table) extra(r record) (extra rawjson.Object) {
	add := func(c cell) {
		if column := &t.columns[c.column]; column.extra {
			extra = append(extra, rawjson.Member{Name: column.name, Value: c.value()})
		}
	}
	if t.isJSON() {
		for _, c := range r.cells {
			add(c)
		}
		return extra
	}
	cells := r.cells
	for i := range t.columns {
		c := cell{column: i}
		if len(cells) > 0 && cells[0].column == i {
			c, cells = cells[0], cells[1:]
		}
		add(c)
	}
	return extra
}

// Locate adds to a fault the row that it is about: as a line or, since a JSON list may be all on one line,
// as rows[i].
func (t *Table) Locate(line int, err error) error {
	if t.Format == JSON {
		return fault.At("rows", line-1, err)
	}
	return fault.AtLine(line, err)
}

// Close removes the Table's temporary files.
func (t *Table) Close() error {
	if t.workbook == nil {
		return nil
	}
	return t.workbook.Close()
}
