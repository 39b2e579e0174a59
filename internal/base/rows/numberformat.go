package rows

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A numberFormat is as much of a cell's format as changes what its number means.
// The zero one is for a plain quantity, however it is rounded or adorned.
type numberFormat struct {
	date  bool   // the number counts days from Excel's epoch
	clock bool   // it is a time of day or a duration, in days
	mask  string // it is a code, such as 00000 or 000-0000
}

var (
	// formatDecoration matches literal text, padding, colours and locales.
	formatDecoration = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|e[-+]`)
	formatElapsed    = regexp.MustCompile(`\[(h+|m+|s+)\]`)
	formatLocale     = regexp.MustCompile(`\[\$-[^\]]*\]|[\\"]`)
	formatMask       = regexp.MustCompile(`^[A-Z]*[-0 ]*0[- ]?0$`)
)

// maxFormatLength is Excel's own limit.
const maxFormatLength = 255

func parseFormat(code string) numberFormat {
	code, _, _ = strings.Cut(code, ";") // the rest is for numbers that are not positive
	if mask := formatLocale.ReplaceAllString(code, ""); len(mask) <= maxFormatLength && formatMask.MatchString(mask) {
		return numberFormat{mask: mask}
	}
	letters := formatDecoration.ReplaceAllString(strings.ToLower(code), "")
	clock := strings.ContainsAny(letters, "hs") || formatElapsed.MatchString(strings.ToLower(code))
	date := strings.ContainsAny(letters, "dy") || strings.Contains(letters, "m") && !clock
	return numberFormat{date: date, clock: clock && !date}
}

func builtInFormat(id string) numberFormat {
	switch n, _ := strconv.Atoi(id); {
	case 18 <= n && n <= 21, 45 <= n && n <= 47, n == 32, n == 33:
		return numberFormat{clock: true}
	case 14 <= n && n <= 22, 27 <= n && n <= 36, 50 <= n && n <= 58:
		return numberFormat{date: true}
	default:
		return numberFormat{}
	}
}

// lastDay is 9999-12-31.
const lastDay = 2958465

// cell reads a number that a sheet has stored.
func (f numberFormat) cell(stored string, computed, from1904 bool) cell {
	n, err := strconv.ParseFloat(strings.TrimSpace(stored), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return cell{text: stored}
	}
	if 0 <= n && n < lastDay+1 && (f.date || f.clock) {
		return cell{text: f.moment(n, from1904)}
	}
	digits := stored // a whole number keeps more digits than a float64 has
	if !isWhole(stored) {
		if computed { // 0.1 + 0.2 shows as 0.3
			n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'e', excelDigits-1, 64), 64)
		}
		digits = formatFloat(n)
	}
	if f.mask != "" && n >= 0 && isWhole(digits) {
		return cell{text: fillMask(f.mask, digits)}
	}
	return cell{text: digits, literal: true}
}

// excelDigits is how many significant digits Excel keeps.
const excelDigits = 15

// formatFloat uses an exponent only where JSON encoders do.
func formatFloat(n float64) string {
	if size := math.Abs(n); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.FormatFloat(n, 'e', -1, 64)
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

// moment spells a count of days as 2026-03-04, 2026-03-04T15:30:00 or 15:30:00.
func (f numberFormat) moment(days float64, from1904 bool) string {
	const day = 24 * 60 * 60 * 1000
	ms := int64(math.Round(days * day))
	if f.clock && days < 10_000 || days < 1 && !from1904 { // a larger count is a date that shows only its time
		return fmt.Sprintf("%02d", ms/(day/24)) + time.UnixMilli(ms).UTC().Format(":04:05.999")
	}
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	switch {
	case from1904:
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	case days < 60: // Excel takes 1900 for a leap year
		epoch = epoch.AddDate(0, 0, 1)
	}
	at := time.UnixMilli(epoch.UnixMilli() + ms).UTC()
	if ms%day == 0 {
		return at.Format(time.DateOnly)
	}
	return at.Format("2006-01-02T15:04:05.999")
}

// fillMask puts digits in the place of a mask's zeros, from the right.
func fillMask(mask, digits string) string {
	filled, first := []byte(mask), strings.IndexByte(mask, '0')
	for i, c := range slices.Backward(filled) {
		if c == '0' && digits != "" {
			filled[i], digits = digits[len(digits)-1], digits[:len(digits)-1]
		}
	}
	return string(filled[:first]) + digits + string(filled[first:])
}
