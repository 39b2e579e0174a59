package rows

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// totalsWords are what spreadsheets and people call a row of sums.
const totalsWords = `(?:(?:grand|sub|overall|net)[- ]?)?totals?|sum|total (?:amount|cost|due|hours|price|quantity|revenue|sales|value|général|general|geral)|` +
	`sous-total|totale|totaal|totalt|summa|suma|razem|celkem|toplam|` +
	`(?:gesamt|zwischen)?summe|gesamt(?:ergebnis)?|insgesamt|итого|всего|合计|合計|总计|總計|総計|小计|小計|합계`

var (
	totalsLabel = regexp.MustCompile(`^(?:` + totalsWords + `) ?(?:\(.*\))? ?[:：]?$`)
	// subtotalLabel has a group's name too: East Total, or Total East.
	subtotalLabel  = regexp.MustCompile(`^(?:(.+) (?:` + totalsWords + `)|(?:` + totalsWords + `)(?: for|:)? (.+))$`)
	statisticLabel = regexp.MustCompile(`^(?:average|avg|mean|count|durchschnitt|mittelwert|moyenne|promedio|среднее|平均)[.:]?$`)
	sumFormula     = regexp.MustCompile(`(?i)^=(?:sum|subtotal)\(`)
)

// maxLabel is longer than any label of totals.
const maxLabel = 80

// label returns a row's first cell that is not blank, with its text in lower case and without emphasis.
func (r record) label() cell {
	for _, c := range r.cells {
		if !c.blank() {
			c.text = strings.ToLower(strings.TrimSpace(c.text[:min(len(c.text), maxLabel)]))
			if strings.HasSuffix(c.text, "*") {
				c.text = strings.Trim(c.text, "* ")
			}
			return c
		}
	}
	return cell{}
}

// afterGroup returns a row without the cells at its start that repeat the row above,
// as East does in: East, Total, 30. Totals have two cells at least, so those stay.
func (r record) afterGroup(above record) record {
	n := 0
	for n < min(len(r.cells)-2, len(above.cells)) && r.cells[n] == above.cells[n] {
		n++
	}
	r.cells = r.cells[n:]
	return r
}

// isLabelledTotals reports whether a row calls itself the totals of all rows, or of
// the group that the row above is in.
func isLabelledTotals(r, above record) bool {
	label := r.afterGroup(above).label()
	if totalsLabel.MatchString(label.text) {
		return true
	}
	group := above.find(label.column).text
	if group == "" || len(group) >= len(label.text) || !strings.Contains(label.text, strings.ToLower(group)) {
		return false
	}
	names := subtotalLabel.FindStringSubmatch(label.text)
	return names != nil && strings.EqualFold(names[1]+names[2], group)
}

// A tally holds the sum of each column over some rows, by the column's index. A row of totals is
// recognised by comparing it with a tally.
type tally map[int]*sum

// A sum adds up a column twice, with a point and with a comma as the decimal mark, since the column's
// style may be unknown.
type sum struct {
	byMark [2]float64
	count  int // of the numbers that were added
}

// amounts returns a cell's number for each decimal mark, whatever its unit, and how many decimals it has with that mark.
func amounts(c cell) (byMark [2]float64, decimals [2]int, ok bool) {
	if len(c.text) > maxSpelling || !strings.ContainsAny(c.text, "0123456789-") {
		return byMark, decimals, false
	}
	point, comma := c.text, c.text
	if !c.literal {
		point, comma = readNumber(withoutUnit(c.text))
	}
	for i, reading := range []string{cmp.Or(point, comma), cmp.Or(comma, point)} {
		_, fraction, _ := strings.Cut(reading, ".")
		number, err := strconv.ParseFloat(reading, 64)
		if err != nil {
			return byMark, decimals, false
		}
		byMark[i], decimals[i] = number, len(fraction)
	}
	return byMark, decimals, true
}

func withoutUnit(text string) string {
	return strings.TrimRightFunc(text, func(c rune) bool { return c == '%' || unicode.IsLetter(c) })
}

// addTo adds the numbers of a row to each of the tallies.
func addTo(r record, tallies ...tally) {
	for _, c := range r.cells {
		byMark, _, ok := amounts(c)
		if !ok {
			continue
		}
		for _, t := range tallies {
			if t[c.column] == nil {
				t[c.column] = new(sum)
			}
			s := t[c.column]
			s.byMark[0] += byMark[0]
			s.byMark[1] += byMark[1]
			s.count++
		}
	}
}

// isSum reports whether a cell is the sum of its column, or a formula for one.
func (t tally) isSum(c cell) bool {
	if sumFormula.MatchString(c.text) {
		return true
	}
	s := t[c.column]
	if s == nil {
		return false
	}
	// Each number may have been rounded by half a unit, but such errors mostly cancel out.
	n := float64(s.count)
	return isAbout(c, s.byMark, min(n/2, math.Sqrt(n)))
}

// isMean reports whether a cell is the mean of several numbers in its column.
func (t tally) isMean(c cell) bool {
	s := t[c.column]
	if s == nil || s.count < 2 {
		return false
	}
	n := float64(s.count)
	return isAbout(c, [2]float64{s.byMark[0] / n, s.byMark[1] / n}, 1)
}

// isAbout reports whether a cell shows a number, give or take so many units of its last decimal.
func isAbout(c cell, number [2]float64, units float64) bool {
	byMark, decimals, ok := amounts(c)
	if !ok {
		return false
	}
	for i := range byMark {
		slack := math.Abs(byMark[i]) * 1e-9
		if decimals[i] > 0 {
			slack += units * math.Pow10(-decimals[i])
		}
		if math.Abs(number[i]-byMark[i]) <= slack {
			return true
		}
	}
	return false
}

// hasConvincingSum reports whether a row has a sum that is unlikely to match by chance. A sum of zeros,
// or of a single number, is not convincing.
func (t tally) hasConvincingSum(r record) bool {
	return slices.ContainsFunc(r.cells, func(c cell) bool {
		if sumFormula.MatchString(c.text) {
			return true
		}
		s := t[c.column]
		return t.isSum(c) && s.count > 1 && s.byMark[0] != 0
	})
}

// areSums reports whether cells that are not blank are all sums.
func (t tally) areSums(cells []cell) bool {
	return !slices.ContainsFunc(cells, func(c cell) bool { return !c.blank() && !t.isSum(c) })
}

// numbers returns those of a row's cells that have an amount.
func (r record) numbers() []cell {
	return slices.DeleteFunc(slices.Clone(r.cells), func(c cell) bool {
		_, _, ok := amounts(c)
		return !ok
	})
}
