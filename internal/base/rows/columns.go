package rows

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// A column is a place in the file's rows.
type column struct {
	heading string // as the file has it, and maybe blank or repeated
	used    bool   // some row has a value here
	types   []Type // for which an input may need its style
	style   style
	name    string // in Columns, or empty if there is nothing here
	folded  string // its heading or else its name, as inputs find it
	extra   bool   // it has a name, and no input reads it
}

func (in Input) heading() string { return cmp.Or(in.Column, in.Name) }

// survey reads every row for what one row cannot tell, and then gives the
// columns their names and the inputs their columns.
func (t *Table) survey(inputs []Input) error {
	for _, c := range t.header.cells {
		t.column(c.column, inputs)
	}
	var last record
	var hasTotals bool
	for r, err := range t.body() {
		if err != nil {
			return err
		}
		t.Count++
		if err := t.checkRecord(r); err != nil {
			return err
		}
		last, hasTotals = r, hasTotals || t.mayBeTotals(r, last)
		t.noteDoubts(r)
		for _, c := range r.cells {
			if c.blank() && t.keys == nil {
				continue
			}
			column := t.column(c.column, inputs)
			column.used = true
			for _, as := range column.types {
				if !c.literal {
					column.style.learn(c.text, as)
				}
			}
		}
	}
	t.commaLocale = t.separator == ";" || slices.ContainsFunc(t.columns, func(c column) bool { return c.style.comma })
	t.nameColumns()
	t.mapInputs(inputs)
	if t.keys == nil && (hasTotals || t.mayBeFooter(last)) {
		if err := t.leaveOutSummaries(); err != nil {
			return err
		}
	}
	return t.checkHeadings()
}

// noteDoubts tells the user of a row that is read as the file has it, which may not be as they see it.
func (t *Table) noteDoubts(r record) {
	if r.joinsRows {
		t.note(r.line, "a quoted cell runs on over lines that look like rows, and is read as one cell; if the quote is part of the text, %s", quoteAdvice)
	}
	if r.hidden && !t.hasHidden {
		t.hasHidden = true
		t.note(r.line, "this row and any other hidden ones are read too; to upload only those that a filter shows, copy them to a new sheet")
	}
}

// column adds the columns up to the i-th if they are new.
func (t *Table) column(i int, inputs []Input) *column {
	for next := len(t.columns); next <= i; next++ {
		heading := trimHeading(t.header.find(next).text)
		if t.keys != nil {
			heading = t.keys.names[next]
		}
		// The name that an input gives may be this heading with a number after it.
		var types []Type
		folded := fold(heading)
		for _, in := range inputs {
			if (in.Type == Number || in.Type == DateTime) && strings.HasPrefix(fold(in.heading()), folded) {
				types = append(types, in.Type)
			}
		}
		t.columns = append(t.columns, column{heading: heading, types: types})
	}
	return &t.columns[i]
}

// checkHeadings bounds what the rows grow to, each with every heading.
func (t *Table) checkHeadings() error {
	var size int64
	for _, c := range t.columns {
		if c.extra && t.keys == nil {
			size += int64(len(c.name) + len(`"":"",`))
		}
	}
	if size*int64(t.Count)/headingShare > t.limits.MaxBytes {
		return t.limits.tooManyHeadings()
	}
	return nil
}

func (t *Table) checkRecord(r record) error {
	switch {
	case t.Count > t.limits.MaxRows:
		return t.limits.tooManyRows()
	case r.size() > t.limits.MaxRowBytes:
		return t.locate(r.line, t.limits.rowTooLarge())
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

// overflows tells a row whose cells have shifted from one that only ends in more
// separators than the header. In "1,Well, yes," only an empty cell is pushed out,
// and the space is what gives it away.
func (t *Table) overflows(r record) bool {
	spaced := func(c cell) bool { return c.column > 0 && strings.HasPrefix(c.text, " ") && !c.blank() }
	return slices.ContainsFunc(r.cells, func(c cell) bool { return c.column >= t.header.width && !c.blank() }) ||
		slices.ContainsFunc(r.cells, spaced) && !slices.ContainsFunc(t.header.cells, spaced)
}

func (t *Table) nameColumns() {
	var kept []*column
	for i := range t.columns {
		if c := &t.columns[i]; c.heading != "" || c.used {
			kept = append(kept, c)
			t.Columns = append(t.Columns, cmp.Or(c.heading, fmt.Sprintf("column %d", i+1)))
		}
	}
	t.Columns = distinct(t.Columns)
	for i, c := range kept {
		c.name, c.folded, c.extra = t.Columns[i], fold(cmp.Or(c.heading, t.Columns[i])), true
	}
}

func (t *Table) mapInputs(inputs []Input) {
	t.Mapping = map[string]string{}
	for _, in := range inputs {
		reader := &inputReader{Input: in, table: t, columns: t.candidates(in)}
		t.readers = append(t.readers, reader)
		if reader.missing() {
			t.Missing = append(t.Missing, in.Name)
		} else if len(reader.columns) == 1 {
			c := &t.columns[reader.columns[0]]
			t.Mapping[in.Name], c.extra = c.name, false
		}
	}
}

// candidates finds the columns that fit an input by the strictest test that any does.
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

// Check returns a fault if the Table has no rows, or if an input is Missing.
func (t *Table) Check() error {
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
