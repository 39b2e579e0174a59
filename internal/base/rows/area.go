package rows

import (
	"slices"
	"strconv"
	"strings"
)

// An area is a rectangle of cells in a sheet, edges included. Rows count from 1, and columns from 0.
type area struct{ top, bottom, left, right int }

// parseArea reads a reference such as A2:B7.
func parseArea(reference string) (a area, ok bool) {
	corner := func(reference string) (row, column int) {
		row, _ = strconv.Atoi(strings.TrimLeft(reference, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
		return row, columnNumber(reference) - 1
	}
	first, last, _ := strings.Cut(reference, ":")
	a.top, a.left = corner(first)
	a.bottom, a.right = corner(last)
	a.right = min(a.right, maxColumns-1)
	hasRows := 0 < a.top && a.top <= a.bottom
	hasColumns := 0 <= a.left && a.left <= a.right
	return a, hasRows && hasColumns
}

func (a area) hasColumn(column int) bool { return a.left <= column && column <= a.right }

// totalsRows holds the tables of a sheet that declare their last row to be totals, by the number of that
// row.
type totalsRows map[int]area

// totalsRows reads the tables that Excel's "Format as Table" has made in a sheet.
func (w *workbook) totalsRows(s sheet) (totalsRows, error) {
	if w.parts[strings.ToLower(relationsOf(s.part))] == nil {
		return nil, nil
	}
	related, err := w.relations(s.part)
	if err != nil {
		return nil, err
	}
	totals := totalsRows{}
	addTable := func(e element) {
		table, ok := parseArea(e.attr("ref"))
		if ok && e.is("table") && e.attr("totalsRowCount") == "1" {
			totals[table.bottom] = table
		}
	}
	seen := map[string]bool{}
	for _, r := range related {
		part := strings.ToLower(r.part)
		if r.kind != "table" || seen[part] || w.parts[part] == nil {
			continue
		}
		seen[part] = true
		if err := w.visitElements(part, addTable); err != nil {
			return nil, err
		}
	}
	return totals, nil
}

// has reports whether r is the totals of a table. It is not if it also has data outside that table, as
// where a longer table stands beside it.
func (totals totalsRows) has(r record, h header) bool {
	table, declared := totals[r.line]
	isDataOutside := func(c cell) bool {
		return !table.hasColumn(c.column) && !c.blank() && !h.find(c.column).blank()
	}
	return declared && !slices.ContainsFunc(r.cells, isDataOutside)
}
