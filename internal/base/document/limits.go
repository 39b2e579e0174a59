package document

import (
	"cmp"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// Limits bound the memory and time that reading a document can take.
type Limits struct {
	MaxBytes int // of the text, and also of the JSON that YAML's aliases expand to
	MaxDepth int // of nested lists and objects

	// Flag is the command-line flag that sets MaxBytes, for errors to name. Empty means --max-request-bytes.
	Flag string

	// KeepRepeats lets a YAML mapping give a key twice, and passes both on to the JSON. It is for a
	// reader that makes a warning of the repeat.
	KeepRepeats bool
}

// A value of two bytes takes a hundred times as many once it is decoded, so a limit on bytes alone does
// not bound memory. A document may therefore have one value for each bytesPerValue of MaxBytes. Real
// documents spend more bytes than that on a value, and so reach the limit on bytes first.
const (
	bytesPerValue = 16
	minValues     = 1 << 20 // however small MaxBytes is
)

func (l Limits) maxValues() int { return max(l.MaxBytes/bytesPerValue, minValues) }

// ValidateCount returns an error if n, the number of a document's values at all levels, is past the limit.
func (l Limits) ValidateCount(n int) error {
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
