package rows

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// A Writer writes an export row by row, in bounded memory. Its user must end it with Close or Abort.
// It is not safe for concurrent use.
type Writer interface {
	// Write adds a row of valid JSON values, one for each column. Nil or null is an empty cell.
	Write(cells []jsontext.Value) error

	// Close completes the file and frees what the Writer holds. It does not close the io.Writer.
	Close() error

	// Abort frees what the Writer holds without completing the file, so that an export that has failed
	// does not look whole. It does nothing after Close, and so can be deferred.
	Abort()
}

// NewWriter starts an export in CSV, TSV, XLSX or JSONL. Columns with the same name are numbered. If it
// fails, nothing has been written to w.
func NewWriter(w io.Writer, format Format, columns []string) (Writer, error) {
	columns = numberRepeats(columns)
	switch format {
	case CSV:
		return newDelimitedWriter(w, ',', columns), nil
	case TSV:
		return newDelimitedWriter(w, '\t', columns), nil
	case XLSX:
		return newWorkbookWriter(w, columns)
	case JSONL:
		return &linesWriter{out: bufio.NewWriterSize(w, writeBuffer), keys: quoteAll(columns)}, nil
	default:
		return nil, fault.Invalid("format", "must be csv, tsv, xlsx or jsonl")
	}
}

const writeBuffer = 32 << 10

func quoteAll(names []string) (quoted []jsontext.Value) {
	for _, name := range names {
		quoted = append(quoted, rawjson.Quote(name))
	}
	return quoted
}

func validateWidth(cells []jsontext.Value, columns int) error {
	if len(cells) != columns {
		return fmt.Errorf("rows: %d cells for %d columns", len(cells), columns)
	}
	return nil
}

func isEmpty(value jsontext.Value) bool { return len(value) == 0 || value.Kind() == 'n' }

// A delimitedWriter writes CSV or TSV in the form that spreadsheets open correctly.
type delimitedWriter struct {
	out       *bufio.Writer
	separator byte
	columns   int
}

func newDelimitedWriter(w io.Writer, separator byte, columns []string) Writer {
	d := &delimitedWriter{out: bufio.NewWriterSize(w, writeBuffer), separator: separator, columns: len(columns)}
	_, _ = d.out.WriteString(byteOrderMark) // without which Excel does not read UTF-8
	_ = d.Write(quoteAll(columns))          // out keeps an error for the next call
	return d
}

// Write implements Writer.
func (d *delimitedWriter) Write(cells []jsontext.Value) error {
	if err := validateWidth(cells, d.columns); err != nil {
		return err
	}
	line := d.out.AvailableBuffer()
	for i, value := range cells {
		if i > 0 {
			line = append(line, d.separator)
		}
		if !isEmpty(value) {
			line = appendCell(line, escapeFormula(document.AsText(value)))
		}
	}
	_, err := d.out.Write(append(line, "\r\n"...))
	return err
}

// appendCell appends a cell, in quotes if it has any common separator. encoding/csv minds only its own
// separator, but a spreadsheet that splits at all of them would make a formula of the end of "a;=b". A
// cell is also quoted if it has what Open drops at the start of a line: a Markdown fence or a byte-order
// mark.
func appendCell(line []byte, text string) []byte {
	if !strings.ContainsAny(text, ",;\t|\"\r\n`"+byteOrderMark) {
		return append(line, text...)
	}
	line = append(line, '"')
	line = append(line, strings.ReplaceAll(text, `"`, `""`)...)
	return append(line, '"')
}

// Close implements Writer.
func (d *delimitedWriter) Close() error { return d.out.Flush() }

// Abort implements Writer.
func (*delimitedWriter) Abort() {}

// A linesWriter writes JSON Lines: an object for each row, with every column as a key.
type linesWriter struct {
	out  *bufio.Writer
	keys []jsontext.Value
}

// Write implements Writer.
func (l *linesWriter) Write(cells []jsontext.Value) (err error) {
	if err := validateWidth(cells, len(l.keys)); err != nil {
		return err
	}
	line := append(l.out.AvailableBuffer(), '{')
	for i, value := range cells {
		if i > 0 {
			line = append(line, ',')
		}
		if isEmpty(value) {
			value = jsontext.Value("null")
		}
		line = append(line, l.keys[i]...)
		line = append(line, ':')
		line, err = jsontext.AppendFormat(line, value, jsontext.AllowDuplicateNames(true))
		if err != nil {
			return err
		}
	}
	_, err = l.out.Write(append(line, "}\n"...))
	return err
}

// Close implements Writer.
func (l *linesWriter) Close() error { return l.out.Flush() }

// Abort implements Writer.
func (*linesWriter) Abort() {}
