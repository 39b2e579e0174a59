package rows

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// A column is what the scan of a file has learned about one position in its rows.
type column struct {
	heading string // as the file has it, so maybe blank or repeated
	used    bool   // some row has a value here
	types   []Type // those that an input may read it as, and for which its style is therefore learned
	style   style
	name    string // its entry in Table.Columns, or empty if it has neither a heading nor a value
	folded  string // its heading, or else its name, after fold
	extra   bool   // it has a name and no input reads it, so it goes in Row.Extra
}

// heading returns the heading of the column that the input looks for.
func (in Input) heading() string { return cmp.Or(in.Column, in.Name) }

// scan reads every row, to count and validate them and to learn what no single row can tell. It then gives
// the columns their names and the inputs their columns.
func (t *Table) scan(inputs []Input) error {
	for _, c := range t.header.cells {
		t.column(c.column, inputs)
	}
	var last record
	var mayHaveTotals bool
	for r, err := range t.body() {
		if err != nil {
			return err
		}
		t.Count++
		if err := t.validateRecord(r); err != nil {
			return err
		}
		mayHaveTotals = mayHaveTotals || t.mayBeTotals(r, last)
		last = r
		t.noteSurprises(r)
		t.learnColumns(r, inputs)
	}
	t.commaLocale = t.separator == ";" || slices.ContainsFunc(t.columns, func(c column) bool { return c.style.comma })
	t.nameColumns()
	t.mapInputs(inputs)
	mayHaveSummaries := mayHaveTotals || t.mayBeFooter(last)
	if mayHaveSummaries && !t.isJSON() {
		if err := t.leaveOutSummaries(); err != nil {
			return err
		}
	}
	return t.validateHeadings()
}

// learnColumns records which columns a row uses, and how it spells their numbers and dates.
func (t *Table) learnColumns(r record, inputs []Input) {
	for _, c := range r.cells {
		if c.blank() && !t.isJSON() { // in JSON, a key makes a column even if it has no value
			continue
		}
		column := t.column(c.column, inputs)
		column.used = true
		if c.literal {
			continue
		}
		for _, as := range column.types {
			column.style.learn(c.text, as)
		}
	}
}

// noteSurprises tells the user of a row that is read correctly, but perhaps not as it looks to them.
func (t *Table) noteSurprises(r record) {
	if r.joinsRows {
		t.note(r.line, "a quoted cell runs on over lines that look like rows, and is read as one cell; if the quote is part of the text, %s", quoteAdvice)
	}
	if r.hidden && !t.hasHidden {
		t.hasHidden = true
		t.note(r.line, "this row and any other hidden ones are read too; to upload only those that a filter shows, copy them to a new sheet")
	}
}

// column returns the i-th column, after adding it and any before it that are new.
func (t *Table) column(i int, inputs []Input) *column {
	for next := len(t.columns); next <= i; next++ {
		heading := trimHeading(t.header.find(next).text)
		if t.isJSON() {
			heading = t.keys.names[next]
		}
		// The name that an input gives may be this heading with a number after it.
		var types []Type
		folded := fold(heading)
		for _, in := range inputs {
			needsStyle := in.Type == Number || in.Type == DateTime
			if needsStyle && strings.HasPrefix(fold(in.heading()), folded) {
				types = append(types, in.Type)
			}
		}
		t.columns = append(t.columns, column{heading: heading, types: types})
	}
	return &t.columns[i]
}

// validateHeadings refuses a file whose headings would multiply its size. Each row is stored as an object
// with the headings of all extra columns, so long headings over many short rows take far more room than
// the file did.
func (t *Table) validateHeadings() error {
	var size int64
	for _, c := range t.columns {
		if c.extra && !t.isJSON() {
			size += int64(len(c.name) + len(`"":"",`))
		}
	}
	if size*int64(t.Count)/headingShare > t.limits.MaxBytes {
		return t.limits.tooManyHeadings()
	}
	return nil
}

// validateRecord refuses the row that has just been counted if it is past a limit, or if its cells may
// have ended up in the wrong columns.
func (t *Table) validateRecord(r record) error {
	switch {
	case t.Count > t.limits.MaxRows:
		return t.limits.tooManyRows()
	case r.size() > t.limits.MaxRowBytes:
		return t.Locate(r.line, t.limits.rowTooLarge())
	case r.joinsRows && t.separator == "\t":
		// Many programs write TSV with no quoting at all.
		return fault.AtLine(r.line, malformed("a quote here opens a cell that would take in the tabs after it, so cells or rows may be lost; "+
			"if it is part of the text, put the cell in quotes and %s, and if not, save the file as .xlsx or CSV", quoteAdvice))
	case r.width > t.header.width && t.overflows(r):
		return fault.AtLine(r.line, malformed("the row has %d cells and the header, on line %d, has %d; put quotes around a cell that contains %q",
			r.width, t.header.line, t.header.width, t.separator))
	default:
		return nil
	}
}

// overflows reports whether a row that is wider than the header has cells that were shifted by a
// separator inside a text, and does not merely end in more separators. In "1,Well, yes," only an empty cell
// is pushed out, and the space after the comma is what gives it away.
func (t *Table) overflows(r record) bool {
	isPastHeader := func(c cell) bool { return c.column >= t.header.width && !c.blank() }
	if slices.ContainsFunc(r.cells, isPastHeader) {
		return true
	}
	startsWithSpace := func(c cell) bool { return c.column > 0 && strings.HasPrefix(c.text, " ") && !c.blank() }
	return slices.ContainsFunc(r.cells, startsWithSpace) && !slices.ContainsFunc(t.header.cells, startsWithSpace)
}

// nameColumns gives a distinct name to each column that has a heading or a value, and lists the names in
// Columns.
func (t *Table) nameColumns() {
	var kept []*column
	for i := range t.columns {
		c := &t.columns[i]
		if c.heading != "" || c.used {
			kept = append(kept, c)
			t.Columns = append(t.Columns, cmp.Or(c.heading, fmt.Sprintf("column %d", i+1)))
		}
	}
	t.Columns = numberRepeats(t.Columns)
	for i, c := range kept {
		c.name = t.Columns[i]
		c.folded = fold(cmp.Or(c.heading, c.name))
		c.extra = true // until an input claims it
	}
}

// mapInputs finds each input's column, and fills in Mapping and Missing.
func (t *Table) mapInputs(inputs []Input) {
	t.Mapping = map[string]string{}
	for _, in := range inputs {
		reader := &inputReader{Input: in, table: t, columns: t.candidates(in)}
		t.readers = append(t.readers, reader)
		if reader.missing() {
			t.Missing = append(t.Missing, in.Name)
		} else if len(reader.columns) == 1 {
			c := &t.columns[reader.columns[0]]
			t.Mapping[in.Name] = c.name
			c.extra = false
		}
	}
}

// candidates returns the columns that match an input. It tries the user's own choice, then the exact
// heading, then the folded heading, and stops at the first test that any column passes.
func (t *Table) candidates(in Input) (found []int) {
	want := fold(in.heading())
	for _, fits := range []func(column) bool{
		func(c column) bool { return c.name == in.Column },
		func(c column) bool { return c.heading == in.heading() },
		func(c column) bool { return c.folded == want },
	} {
		for i, c := range t.columns {
			if c.name != "" && fits(c) {
				found = append(found, i)
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

// Validate returns a fault if the Table has no rows, or if an input is Missing. Open does not refuse those,
// so that a preview can show the columns and let the user choose.
func (t *Table) Validate() error {
	where := "the file"
	if t.Sheet != "" {
		where = "the sheet " + excerpt(t.Sheet)
	}
	var absent []string
	for _, reader := range t.readers {
		if len(reader.columns) > 1 {
			var names []string
			for _, i := range reader.columns {
				names = append(names, t.columns[i].name)
			}
			return fault.Invalid("", "%s has more than one column for %q: %s; choose one, or rename the others", where, reader.Name, list(names))
		}
		if reader.missing() {
			absent = append(absent, reader.heading())
		}
	}
	switch {
	case len(absent) > 0 && len(t.Columns) > 0:
		return fault.Invalid("", "%s has no column for %s; its columns are %s", where, list(absent), list(t.Columns))
	case t.Count == 0:
		return fault.Invalid("", "%s has no rows", where)
	default:
		return nil
	}
}
