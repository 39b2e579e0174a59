package rows

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// The header is looked for in the first rows that are not empty.
const (
	sampleRows   = 50
	sampleBytes  = 1 << 20
	maxTitleRows = 10
)

// A header is the row that names the columns, and the evidence that it does.
type header struct {
	record
	matches int // inputs that it has a column for
	fitting int // rows of the sample that are as wide, if it has several cells
}

func (h header) beats(other header) bool {
	return cmp.Or(
		cmp.Compare(h.matches, other.matches),
		cmp.Compare(h.fitting, other.fitting),
		cmp.Compare(h.filled(), other.filled()),
	) > 0
}

// repeatedBy reports whether r is the header again, as in files that were joined.
func (h header) repeatedBy(r record) bool {
	return len(h.cells) > 1 && slices.Equal(h.cells, r.cells)
}

// findHeader passes over a title, to the row that names the most inputs or else
// to the first that is about as full as the rest. It fails only if no row can be
// read, and returns the zero header if there is none.
func findHeader(source records, inputs []Input) (header, error) {
	sample, err := sampleOf(source)
	if len(sample) == 0 {
		return header{}, err
	}
	full := firstFull(sample)
	best := header{record: sample[full]}
	widest := 0 // of the rows above
	for i, r := range sample {
		matches := countMatches(r, inputs)
		// One cell of data may happen to be an input's name, so one match needs
		// the rows above to look like a title.
		afterGap := i > 0 && r.line > sample[i-1].line+1
		belowTitle := i <= maxTitleRows && (widest < max(r.filled(), 2) || afterGap && widest <= 2)
		if (matches > 1 || belowTitle) && (matches > best.matches || matches == best.matches && i == full) {
			best = header{record: r, matches: matches}
		}
		widest = max(widest, r.filled())
	}
	for _, r := range sample {
		if best.filled() > 1 && r.line >= best.line && r.width == best.width {
			best.fitting++
		}
	}
	return best, nil
}

func sampleOf(source records) (sample []record, _ error) {
	size := 0
	for r, err := range source {
		if err != nil {
			return sample, err
		}
		if r.filled() > 0 {
			sample = append(sample, r)
		}
		if size += r.size(); len(sample) == sampleRows || size > sampleBytes {
			break
		}
	}
	return sample, nil
}

// firstFull finds the first row with more than half the cells of a typical one,
// or the row above it, if that is a header with blanks.
func firstFull(sample []record) int {
	var counts []int
	for _, r := range sample {
		counts = append(counts, r.filled())
	}
	typical := slices.Sorted(slices.Values(counts))[len(counts)/2]
	first := slices.IndexFunc(counts, func(n int) bool { return 2*n > typical })
	if first > 0 && headsWithBlanks(sample[first-1], sample[first]) {
		return first - 1
	}
	return first
}

// headsWithBlanks tells a header that leaves some columns unnamed from a title. It
// has no heading for the first columns, as pandas and R write an index, or for numbers.
func headsWithBlanks(above, r record) bool {
	if r.line != above.line+1 {
		return false
	}
	named := false // some column to the left
	for _, c := range r.cells {
		switch heading := above.find(c.column); {
		case !heading.blank():
			named = true
		case named && !c.blank() && !isQuantity(c.text):
			return false
		}
	}
	return named
}

// isQuantity reports whether text is a number that would not head a column, as a year does.
func isQuantity(text string) bool {
	point, comma := readNumber(text)
	isYear := len(text) == 4 && "1900" <= text && text < "2100"
	return (point != "" || comma != "") && !isYear
}

func countMatches(r record, inputs []Input) (n int) {
	names := map[string]bool{}
	for _, c := range r.cells {
		names[fold(c.text)] = true
	}
	for _, input := range inputs {
		if names[fold(input.heading())] {
			n++
		}
	}
	return n
}

// fold makes one spelling of "Order ID", "order_id" and "orderId".
func fold(name string) string {
	return strings.Map(func(c rune) rune {
		if c == '_' || unicode.In(c, unicode.White_Space, unicode.Pd, unicode.Cf) {
			return -1
		}
		return unicode.ToLower(c)
	}, norm.NFKC.String(name))
}

// trimHeading drops the spaces and invisible characters around a heading.
func trimHeading(text string) string {
	return strings.TrimFunc(text, func(c rune) bool { return unicode.In(c, unicode.White_Space, unicode.Cf) })
}

// distinct numbers the later ones of names that are the same: note, note (2).
func distinct(names []string) []string {
	taken := map[string]bool{}
	for _, name := range names {
		taken[name] = true
	}
	seen, result := map[string]int{}, slices.Clone(names)
	for i, name := range names {
		if seen[name]++; seen[name] == 1 {
			continue
		}
		for n := seen[name]; taken[result[i]]; n++ {
			result[i] = fmt.Sprintf("%s (%d)", name, n)
		}
		taken[result[i]] = true
	}
	return result
}
