package rows

import (
	"cmp"
)

// A style is what a column's cells have shown of how it spells numbers and dates.
// A cell that can be read in only one way settles those that can be read in two.
type style struct {
	point, comma         bool // as the decimal mark
	dayFirst, monthFirst bool

	currency, otherCurrency rune // the first two symbols
}

// maxSpelling is longer than any number or date that can be read in two ways.
const maxSpelling = 64

// learn updates the style with one cell of the column, read as a Number or a DateTime.
func (s *style) learn(text string, as Type) {
	switch {
	case len(text) > maxSpelling:
	case as == Number:
		s.learnNumber(text)
	default:
		s.learnDate(text)
	}
}

func (s *style) learnNumber(text string) {
	point, comma := readNumber(text)
	switch {
	case point == "" && comma == "":
		return
	case comma == "":
		s.point = true
	case point == "":
		s.comma = true
	}
	s.learnCurrency(text)
}

func (s *style) learnDate(text string) {
	dayFirst, monthFirst := readDate(text)
	switch {
	case dayFirst == monthFirst: // it is no date, or the order makes no difference
	case monthFirst == "":
		s.dayFirst = true
	case dayFirst == "":
		s.monthFirst = true
	}
}

func (s *style) learnCurrency(number string) {
	for _, c := range number {
		if !isCurrency(c) {
			continue
		}
		s.currency = cmp.Or(s.currency, c)
		if c != s.currency {
			s.otherCurrency = cmp.Or(s.otherCurrency, c)
		}
	}
}

// chooseReading picks one of a cell's two readings, a and b. An empty reading is impossible, so the other
// is taken. If both are possible and differ, the column decides: shownA and shownB say which ways its
// other cells have shown. ok is false if they have shown neither way, or both.
func chooseReading(a, b string, shownA, shownB bool) (reading string, ok bool) {
	switch {
	case b == "" || a == b:
		return a, true
	case a == "":
		return b, true
	case shownA == shownB:
		return "", false
	case shownA:
		return a, true
	default:
		return b, true
	}
}
