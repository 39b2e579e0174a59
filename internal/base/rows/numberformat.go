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

// parseFormat reads the code of a custom format, such as yyyy-mm-dd or 000-0000.
func parseFormat(code string) numberFormat {
	code, _, _ = strings.Cut(code, ";") // the rest is for numbers that are not positive
	mask := formatLocale.ReplaceAllString(code, "")
	if len(mask) <= maxFormatLength && formatMask.MatchString(mask) {
		return numberFormat{mask: mask}
	}
	letters := formatDecoration.ReplaceAllString(strings.ToLower(code), "")
	clock := strings.ContainsAny(letters, "hs") || formatElapsed.MatchString(strings.ToLower(code))
	hasMonth := strings.Contains(letters, "m") && !clock // beside hours or seconds, m is for minutes
	date := strings.ContainsAny(letters, "dy") || hasMonth
	return numberFormat{date: date, clock: clock && !date}
}

// builtInFormat returns the format that the standard, ECMA-376, gives an id for which the workbook has no
// code.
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

// cell converts a number that a sheet has stored in this format. computed says that it is a formula's
// result, and from1904 that the workbook counts days from 1904.
func (f numberFormat) cell(stored string, computed, from1904 bool) cell {
	n, err := strconv.ParseFloat(strings.TrimSpace(stored), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return cell{text: stored}
	}
	countsDays := f.date || f.clock
	if countsDays && 0 <= n && n < lastDay+1 {
		return cell{text: f.formatDays(n, from1904)}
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

// formatFloat writes n with the fewest digits that identify it, and with an exponent only where JSON
// encoders use one.
func formatFloat(n float64) string {
	size := math.Abs(n)
	isTiny := size != 0 && size < 1e-6
	if isTiny || size >= 1e21 {
		return strconv.FormatFloat(n, 'e', -1, 64)
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

// formatDays spells a count of days as 2026-03-04, 2026-03-04T15:30:00 or 15:30:00.
func (f numberFormat) formatDays(days float64, from1904 bool) string {
	const day = 24 * 60 * 60 * 1000
	ms := int64(math.Round(days * day))
	isDuration := f.clock && days < 10_000 // a larger count is a date that shows only its time
	isBeforeFirstDay := days < 1 && !from1904
	if isDuration || isBeforeFirstDay {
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

// fillMask replaces the zeros of a mask with digits, from the right. Digits that are left over go before
// the first zero.
func fillMask(mask, digits string) string {
	filled := []byte(mask)
	first := strings.IndexByte(mask, '0')
	for i, c := range slices.Backward(filled) {
		if c == '0' && digits != "" {
			filled[i] = digits[len(digits)-1]
			digits = digits[:len(digits)-1]
		}
	}
	return string(filled[:first]) + digits + string(filled[first:])
}
