package rows

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// number converts a cell of a column with this style to a JSON number. It refuses one whose decimal mark
// the column does not settle. With assumePoint, a point is taken for the decimal mark unless the column
// has shown decimal commas.
func (s style) number(text string, assumePoint bool) (string, error) {
	point, comma := readNumber(text)
	if point == "" && comma == "" {
		return "", fault.Invalid("", "%s is not a number; write one such as 1234.5, with no unit", excerpt(text))
	}
	if s.otherCurrency != 0 && strings.ContainsFunc(text, isCurrency) {
		return "", fault.Invalid("", "the column has amounts in both %c and %c; put the currency in a column of its own", s.currency, s.otherCurrency)
	}
	assumed := assumePoint && !s.comma && strings.Contains(text, ".")
	number, ok := chooseReading(point, comma, s.point || assumed, s.comma)
	if !ok {
		return "", fault.Invalid("", "%s may be %s or %s, and the column's other cells do not settle it; write it with no thousands separator and with two or four decimals, if any", excerpt(text), point, comma)
	}
	return number, nil
}

var (
	// Spaces and apostrophes only ever group digits.
	numberMarks = strings.NewReplacer("\u00A0", " ", "\u202F", " ", "\u2009", " ", "'", " ", "’", " ", "−", "-")
	swapMarks   = strings.NewReplacer(",", ".", ".", ",")

	// Excel's accounting formats show zero as a dash, beside the symbol or else in
	// padding. A bare dash is no number: it more often means that there is no value.
	accountingZero = regexp.MustCompile(`^(?: *\p{Sc} *[-–]\?* *| *[-–]\?* *\p{Sc} *| +[-–][ ?]{2,})$`)
	// In 5,- the dash stands for the cents, and is no sign.
	noCents = regexp.MustCompile(`(\d[.,])[-–]{1,2}([ \p{Sc}]*)$`)

	// The groups may be India's: 12,34,567.
	pointNumber = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(?:(?:,\d{3})+|(?: \d{3})+)|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?([eE][-+]?\d{1,3})?$`)
)

// readNumber returns text as a JSON number, once for each decimal mark. A reading
// is empty if the text makes no sense with that mark.
func readNumber(text string) (point, comma string) {
	// Most numbers are plain, and only three decimals could be a group of thousands.
	whole, decimals, _ := strings.Cut(text, ".")
	switch {
	case isWhole(text):
		return text, text
	case isWhole(whole) && len(decimals) != 3 && isDigits(decimals):
		return text, ""
	}
	text = numberMarks.Replace(width.Narrow.String(text))
	if accountingZero.MatchString(text) {
		return "0", "0"
	}
	sign, digits := cutSign(noCents.ReplaceAllString(text, "$1$2"))
	return withPoint(sign, digits), withPoint(sign, swapMarks.Replace(digits))
}

// isWhole reports whether text is a whole number as JSON spells one.
func isWhole(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	hasLeadingZero := len(digits) > 1 && digits[0] == '0'
	return isDigits(digits) && !hasLeadingZero
}

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(c rune) bool { return c < '0' || c > '9' })
}

// cutSign splits a number into its sign, "-" or "", and its digits without any currency symbol. It also
// knows accountants' ways to write a negative number: (5) and 5-.
func cutSign(text string) (sign, digits string) {
	trim := func(text string) string {
		return strings.TrimFunc(text, func(c rune) bool { return unicode.IsSpace(c) || isCurrency(c) })
	}
	text = trim(text)
	switch {
	case strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")"):
		return "-", trim(text[1 : len(text)-1])
	case strings.HasPrefix(text, "-"):
		return "-", trim(text[1:])
	case strings.HasSuffix(text, "-"):
		return "-", trim(text[:len(text)-1])
	default:
		return "", trim(strings.TrimPrefix(text, "+"))
	}
}

// isCurrency reports whether c is a currency symbol that can be dropped. The cent sign cannot, as it
// changes the amount.
func isCurrency(c rune) bool { return c != '¢' && unicode.Is(unicode.Sc, c) }

// withPoint returns the JSON number for digits whose decimal mark is a point, or "" if they are no such
// number.
func withPoint(sign, digits string) string {
	parts := pointNumber.FindStringSubmatch(digits)
	if parts == nil || parts[1]+parts[2] == "" {
		return ""
	}
	whole := strings.ReplaceAll(strings.ReplaceAll(parts[1], ",", ""), " ", "")
	number := sign + cmp.Or(strings.TrimLeft(whole, "0"), "0")
	if parts[2] != "" {
		number += "." + parts[2]
	}
	return number + parts[3]
}
