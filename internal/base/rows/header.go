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
	matches int // the number of inputs that it has a column for
	fitting int // the number of sampled rows that are as wide as it is, or 0 if it has only one cell
}

// beats reports whether h is more likely to be the header than other is.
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

// findHeader finds the header below any title. It is the row that names the most inputs, or else the first
// that is about as full as the others. findHeader fails only if no row can be read, and returns the zero
// header if the source is empty.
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
		belowTitle := i <= maxTitleRows && looksLikeTitle(widest, r, afterGap)
		plausible := matches > 1 || belowTitle
		winsTie := matches == best.matches && i == full
		better := matches > best.matches || winsTie
		if plausible && better {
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

// looksLikeTitle reports whether the rows above r, of which the widest fills so many cells, may be a title.
// afterGap says that an empty row stands between them and r.
func looksLikeTitle(widest int, r record, afterGap bool) bool {
	if widest < max(r.filled(), 2) {
		return true
	}
	return afterGap && widest <= 2 // such as: Made by:,support
}

// sampleOf returns the first rows that are not empty. After an error, it also returns those before it.
func sampleOf(source records) (sample []record, _ error) {
	size := 0
	for r, err := range source {
		if err != nil {
			return sample, err
		}
		if r.filled() > 0 {
			sample = append(sample, r)
		}
		size += r.size()
		if len(sample) == sampleRows || size > sampleBytes {
			break
		}
	}
	return sample, nil
}

// firstFull returns the index of the first row that has more than half the cells of a typical one, or of
// the row above it if that is a header with blanks.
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

// headsWithBlanks reports whether above, which has fewer cells than r, is a header that leaves some
// columns unnamed, and not a title. Such a header lacks headings only for its first columns, as when
// pandas and R write an index, or for columns of numbers.
func headsWithBlanks(above, r record) bool {
	if r.line != above.line+1 {
		return false
	}
	named := false // some column so far has a heading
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
	isNumber := point != "" || comma != ""
	return isNumber && !isYear
}

// countMatches returns the number of inputs that r would have a column for if it were the header.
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

// fold returns the form in which headings are compared. It is the same for "Order ID", "order_id" and
// "orderId".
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

// numberRepeats returns the names with a number after each repeat, as in: note, note (2).
func numberRepeats(names []string) []string {
	taken := map[string]bool{}
	for _, name := range names {
		taken[name] = true
	}
	seen := map[string]int{}
	result := slices.Clone(names)
	for i, name := range names {
		seen[name]++
		if seen[name] == 1 {
			continue
		}
		for n := seen[name]; taken[result[i]]; n++ {
			result[i] = fmt.Sprintf("%s (%d)", name, n)
		}
		taken[result[i]] = true
	}
	return result
}
