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
	if !w.mentions(s.part, "mergeCell") {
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

// mentions reports whether a part has a word anywhere, in a fraction of the time
// that parsing it takes. A failure is left for the parser to report.
func (w *workbook) mentions(part, word string) bool {
	p := w.open(part)
	defer p.close()
	window := make([]byte, len(word)+readAhead) // starts with the end of the last read
	for err := p.err; err == nil; copy(window, window[readAhead:]) {
		var n int
		n, err = io.ReadFull(p.file, window[len(word):])
		if bytes.Contains(window[:len(word)+n], []byte(word)) {
			return true
		}
	}
	return false
}

// A mergeFiller gives the cells of a merged area the value that a spreadsheet shows
// over them all, and stores only in the first. It must get a sheet's rows in order.
type mergeFiller struct {
	ahead    []area
	header   header
	covering []covering // by column
}

// A covering is a merged area's value in one column, down to a row.
type covering struct {
	cell
	bottom int
}

func (m *mergeFiller) fill(r record) record {
	for ; len(m.ahead) > 0 && m.ahead[0].top <= r.line; m.ahead = m.ahead[1:] {
		if m.ahead[0].top == r.line {
			m.begin(m.ahead[0], r)
		}
	}
	// A row with nothing of its own is only the lower part of a tall one.
	if len(m.covering) == 0 || r.filled() == 0 {
		return r
	}
	covers := func(column int) bool { return column < len(m.covering) && m.covering[column].bottom >= r.line }
	r.cells = slices.DeleteFunc(r.cells, func(c cell) bool { return covers(c.column) })
	for column, c := range m.covering {
		if covers(column) {
			r.cells = append(r.cells, c.cell)
		}
	}
	slices.SortFunc(r.cells, func(a, b cell) int { return cmp.Compare(a.column, b.column) })
	return r
}

// begin takes up an area that starts in r. A title, a heading or a banner that is
// merged across stays one cell, or it would pass for a full row.
func (m *mergeFiller) begin(a area, r record) {
	value := r.find(a.left)
	if value.blank() {
		return
	}
	if belowHeader := m.header.line > 0 && r.line > m.header.line; !belowHeader || len(r.cells) == 1 {
		a.right = a.left
	}
	for len(m.covering) <= a.right {
		m.covering = append(m.covering, covering{})
	}
	for value.column = a.left; value.column <= a.right; value.column++ {
		m.covering[value.column] = covering{cell: value, bottom: a.bottom}
	}
}
