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

func (s *style) learn(text string, as Type) {
	if len(text) > maxSpelling {
		return
	}
	if as == Number {
		point, comma := readNumber(text)
		s.point = s.point || point != "" && comma == ""
		s.comma = s.comma || comma != "" && point == ""
		if point != "" || comma != "" {
			s.learnCurrency(text)
		}
		return
	}
	dayFirst, monthFirst := readDate(text)
	s.dayFirst = s.dayFirst || dayFirst != "" && monthFirst == ""
	s.monthFirst = s.monthFirst || monthFirst != "" && dayFirst == ""
}

func (s *style) learnCurrency(number string) {
	for _, c := range number {
		if isCurrency(c) {
			if s.currency = cmp.Or(s.currency, c); c != s.currency {
				s.otherCurrency = cmp.Or(s.otherCurrency, c)
			}
		}
	}
}

// settle chooses between a cell's two readings, of which one may be empty, by
// which of the two ways its column has shown.
func settle(a, b string, shownA, shownB bool) (reading string, ok bool) {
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
