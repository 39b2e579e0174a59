package rows

import (
	"cmp"
	"io"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// Limits bound the files that Open accepts. Each is set by a flag, and zero means that flag's default.
type Limits struct {
	MaxRows     int   // --max-upload-rows
	MaxBytes    int64 // --max-upload-bytes, for a workbook also once it is unpacked
	MaxRowBytes int   // --max-request-bytes
	MaxDepth    int   // --max-nesting
}

const (
	maxColumns = 1000
	// headingShare bounds, as a multiple of MaxBytes, the headings that all rows carry.
	headingShare = 4
)

func (l Limits) orDefaults() Limits {
	return Limits{
		MaxRows:     cmp.Or(l.MaxRows, 1_000_000),
		MaxBytes:    cmp.Or(l.MaxBytes, 1<<30),
		MaxRowBytes: cmp.Or(l.MaxRowBytes, 16<<20),
		MaxDepth:    cmp.Or(l.MaxDepth, 200),
	}
}

func (l Limits) tooManyRows() error {
	return fault.New(fault.KindTooLarge, "the file has more than the limit of %d rows (--max-upload-rows)", l.MaxRows)
}

func (l Limits) tooLarge(what string) error {
	return fault.New(fault.KindTooLarge, "%s is larger than the limit of %d bytes (--max-upload-bytes)", what, l.MaxBytes)
}

func (l Limits) tooManyHeadings() error {
	return fault.New(fault.KindTooLarge, "each row is stored with its headings, which add up to over %d times the limit of %d bytes (--max-upload-bytes); "+
		"shorten them, or leave columns out", headingShare, l.MaxBytes)
}

func (l Limits) rowTooLarge() error {
	return fault.New(fault.KindTooLarge, "the row is larger than the limit of %d bytes (--max-request-bytes)", l.MaxRowBytes)
}

func tooManyColumns() error {
	return fault.New(fault.KindTooLarge, "the table has more than the limit of %d columns", maxColumns)
}

// A meter is a reader that fails once it has passed on more than its budget. It bounds the memory of a
// decoder, which holds a whole token however long that is. Its owner refills it after each piece of work.
type meter struct {
	from   io.Reader
	budget int
	excess error // what Read returns once the budget is spent
	spent  int
}

// readAhead is the most that a meter passes on in one Read. A meter allows that much over its budget,
// since a decoder reads ahead of the piece that it is working on.
const readAhead = 32 << 10

// rowMeter returns a meter whose budget is one row.
func (l Limits) rowMeter(from io.Reader) *meter {
	return &meter{from: from, budget: l.MaxRowBytes, excess: l.rowTooLarge()}
}

func (m *meter) refill() { m.spent = 0 }

// Read implements io.Reader.
func (m *meter) Read(p []byte) (int, error) {
	if m.spent > m.budget+readAhead {
		return 0, m.excess
	}
	n, err := m.from.Read(p[:min(len(p), readAhead)])
	m.spent += n
	return n, err
}
