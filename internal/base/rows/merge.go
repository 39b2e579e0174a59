package rows

import (
	"bytes"
	"cmp"
	"io"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// maxMerges bounds a sheet's merged areas, which are held in memory.
const maxMerges = 1 << 20

var errManyMerges = fault.New(fault.KindTooLarge, "the sheet has more than the limit of %d merged areas; unmerge them", maxMerges)

// merges returns a sheet's merged areas from the top. The sheet lists them after
// its rows, so this takes a pass of its own.
func (w *workbook) merges(s sheet) (merges []area, _ error) {
	if !w.contains(s.part, "mergeCell") {
		return nil, nil
	}
	p := w.open(s.part)
	defer p.close()
	for e, ok := p.next(); ok; e, ok = p.next() {
		p.meter.refill()
		if !e.is("mergeCell") {
			continue
		}
		if len(merges) == maxMerges {
			return nil, errManyMerges
		}
		if merged, ok := parseArea(e.attr("ref")); ok {
			merges = append(merges, merged)
		}
	}
	slices.SortFunc(merges, func(a, b area) int { return cmp.Compare(a.top, b.top) })
	return merges, p.err
}

// contains reports whether a part has a word anywhere in it, in a fraction of the time that parsing it
// takes. If the part cannot be read, it returns false and leaves the failure for the parser to report.
func (w *workbook) contains(part, word string) bool {
	p := w.open(part)
	defer p.close()
	if p.err != nil {
		return false
	}
	// The window starts with the end of the previous read, so that a word is found across two reads.
	window := make([]byte, len(word)+readAhead)
	for {
		n, err := io.ReadFull(p.file, window[len(word):])
		if bytes.Contains(window[:len(word)+n], []byte(word)) {
			return true
		}
		if err != nil {
			return false
		}
		copy(window, window[readAhead:])
	}
}

// A mergeFiller copies the value of a merged area into all its cells. A spreadsheet shows the value over
// the whole area, but stores it only in the first cell. A mergeFiller must get a sheet's rows in order.
type mergeFiller struct {
	upcoming []area // those that no row has reached yet, from the top
	header   header
	spans    []span // by column
}

// A span is a merged area's value in one column, which holds down to the row bottom.
type span struct {
	cell
	bottom int
}

// fill returns the next row with the values of the merged areas that cover it.
func (m *mergeFiller) fill(r record) record {
	for ; len(m.upcoming) > 0 && m.upcoming[0].top <= r.line; m.upcoming = m.upcoming[1:] {
		if m.upcoming[0].top == r.line {
			m.startArea(m.upcoming[0], r)
		}
	}
	// A row with nothing of its own is only the lower part of a tall one.
	if len(m.spans) == 0 || r.filled() == 0 {
		return r
	}
	covers := func(column int) bool { return column < len(m.spans) && m.spans[column].bottom >= r.line }
	r.cells = slices.DeleteFunc(r.cells, func(c cell) bool { return covers(c.column) })
	for column, c := range m.spans {
		if covers(column) {
			r.cells = append(r.cells, c.cell)
		}
	}
	slices.SortFunc(r.cells, func(a, b cell) int { return cmp.Compare(a.column, b.column) })
	return r
}

// startArea records the spans of an area whose first row is r. A title, a heading or a banner that is
// merged across columns stays in its first column, or it would pass for a full row.
func (m *mergeFiller) startArea(a area, r record) {
	value := r.find(a.left)
	if value.blank() {
		return
	}
	belowHeader := m.header.line > 0 && r.line > m.header.line
	if !belowHeader || len(r.cells) == 1 {
		a.right = a.left
	}
	for len(m.spans) <= a.right {
		m.spans = append(m.spans, span{})
	}
	for value.column = a.left; value.column <= a.right; value.column++ {
		m.spans[value.column] = span{cell: value, bottom: a.bottom}
	}
}
