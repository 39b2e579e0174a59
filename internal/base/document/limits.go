package document

import (
	"cmp"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// Limits bound a document.
type Limits struct {
	MaxBytes int
	MaxDepth int
	// Flag is the one that sets MaxBytes, if it is not --max-request-bytes.
	Flag string
	// KeepRepeats passes a key that YAML gives twice on to the JSON, for a reader
	// that can make a warning of it.
	KeepRepeats bool
}

// A value of two bytes takes a hundred times as many once it is decoded, so bytes
// alone do not bound memory. What people write has more than bytesPerValue.
const (
	bytesPerValue = 16
	minValues     = 1 << 20 // however small MaxBytes is
)

func (l Limits) maxValues() int { return max(l.MaxBytes/bytesPerValue, minValues) }

// CheckValues refuses a document of n values, at all levels, if that is too many.
func (l Limits) CheckValues(n int) error {
	if n <= l.maxValues() {
		return nil
	}
	return l.tooMany("values")
}

func (l Limits) flag() string { return cmp.Or(l.Flag, "--max-request-bytes") }

func (l Limits) tooMany(what string) error {
	return fault.New(fault.KindTooLarge, "the document has more than the limit of %d %s (one for each %d of %s)", l.maxValues(), what, bytesPerValue, l.flag())
}

func (l Limits) tooLarge() error {
	return fault.New(fault.KindTooLarge, "the document is larger than the limit of %d bytes (%s)", l.MaxBytes, l.flag())
}

func (l Limits) tooDeep(line int) error {
	err := fault.New(fault.KindMalformed, "the document nests deeper than the limit of %d levels (--max-nesting)", l.MaxDepth)
	return fault.AtLine(line, err)
}
