package rows

import (
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// records is a file's rows. It reads the file from its start each time it is ranged over, and ends after
// its first error.
type records = iter.Seq2[record, error]

// A record is a row as the file has it, before headings and types.
type record struct {
	line   int    // as Row.Line
	cells  []cell // empty ones may be left out, so a cell's index is not its column
	width  int    // in delimited text, the number of cells with the empty ones
	hidden bool   // in a sheet, by hand or by a filter
	// joinsRows is set in delimited text if the row's quotes may be the text's own:
	// without them, its lines would be rows of the table.
	joinsRows bool
}

// A cell is a value in a file.
type cell struct {
	column  int // from 0
	text    string
	literal bool   // text is JSON other than a string, and the file says so
	problem string // why the cell cannot be an input, or empty
}

// blank reports whether the cell has no value: it is null, empty, or only spaces.
func (c cell) blank() bool {
	if c.literal && c.text == "null" {
		return true
	}
	return strings.TrimSpace(c.text) == ""
}

// value returns the cell as JSON, which is a string unless the cell is literal.
func (c cell) value() jsontext.Value {
	if c.literal {
		return jsontext.Value(c.text)
	}
	return rawjson.Quote(c.text)
}

// filled counts the cells that are not blank.
func (r record) filled() (n int) {
	for _, c := range r.cells {
		if !c.blank() {
			n++
		}
	}
	return n
}

// size returns the number of bytes in the cells.
func (r record) size() (n int) {
	for _, c := range r.cells {
		n += len(c.text)
	}
	return n
}

// find returns the cell in a column, or an empty cell if the record has none there.
func (r record) find(column int) cell {
	for _, c := range r.cells {
		if c.column == column {
			return c
		}
	}
	return cell{}
}

// recordsOf turns a function that reads a file into records. read calls emit for each record, and must
// return nil at once if emit returns false.
func recordsOf(read func(emit func(record) bool) error) records {
	return func(yield func(record, error) bool) {
		if err := read(func(r record) bool { return yield(r, nil) }); err != nil {
			yield(record{}, err)
		}
	}
}

func malformed(format string, args ...any) error {
	return fault.New(fault.KindMalformed, format, args...)
}

// excerpt quotes the start of a cell for a message.
func excerpt(text string) string {
	if start := fmt.Sprintf("%.40s", text); len(start) < len(text) {
		text = start + "…"
	}
	return strconv.Quote(text)
}

// list quotes names for a message.
func list(names []string) string {
	const most = 30
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, excerpt(name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}
