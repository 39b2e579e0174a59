package rows

import (
	"slices"
	"strconv"
	"strings"
)

// An area is a rectangle of a sheet, with its edges. Rows count from 1 and columns from 0.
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
	return a, 0 < a.top && a.top <= a.bottom && 0 <= a.left && a.left <= a.right
}

func (a area) hasColumn(column int) bool { return a.left <= column && column <= a.right }

// totalsRows are the rows that a sheet's tables declare to be their totals, by their number.
type totalsRows map[int]area

// totalsRows reads the tables that Excel's "Format as Table" has made in a sheet.
func (w *workbook) totalsRows(s sheet) (totalsRows, error) {
	if w.parts[strings.ToLower(relationsOf(s.part))] == nil {
		return nil, nil
	}
	related, err := w.relations(s.part)
	totals, seen := totalsRows{}, map[string]bool{}
	for i := 0; i < len(related) && err == nil; i++ {
		part := strings.ToLower(related[i].part)
		if related[i].kind != "table" || seen[part] || w.parts[part] == nil {
			continue
		}
		seen[part] = true
		err = w.listed(part, func(e element) {
			if table, ok := parseArea(e.attr("ref")); ok && e.is("table") && e.attr("totalsRowCount") == "1" {
				totals[table.bottom] = table
			}
		})
	}
	return totals, err
}

// has reports whether r is a table's totals, and no row of a longer table beside that one.
func (totals totalsRows) has(r record, h header) bool {
	table, declared := totals[r.line]
	return declared && !slices.ContainsFunc(r.cells, func(c cell) bool {
		return !table.hasColumn(c.column) && !c.blank() && !h.find(c.column).blank()
	})
}
