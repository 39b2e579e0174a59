package rows

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// date converts a cell of a column with this style to an RFC 3339 date, or date and time. It refuses one
// whose order of day and month the column does not settle.
func (s style) date(text string) (string, error) {
	dayFirst, monthFirst := readDate(text)
	if dayFirst == "" && monthFirst == "" {
		return "", fault.Invalid("", "%s is not a date; write one such as 2026-03-04 or 2026-03-04 15:30, with any zone as an offset such as +01:00", excerpt(text))
	}
	assumeDayFirst := dayFirst != monthFirst && !s.monthFirst && dottedDate.MatchString(text)
	date, ok := chooseReading(dayFirst, monthFirst, s.dayFirst || assumeDayFirst, s.monthFirst)
	if !ok {
		return "", fault.Invalid("", "%s may be %s or %s, and the column's other cells do not settle it; write the year first", excerpt(text), dayFirst, monthFirst)
	}
	return date, nil
}

var (
	// The countries that write 03.04.2026 all put the day first.
	dottedDate = regexp.MustCompile(`^\s*\d+\. ?\d+\.`)

	clockPattern = regexp.MustCompile(`(?:t|,? at |,? )(\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?)? ?([ap]\.?m\.?)? ?` +
		`(z|utc|gmt)? ?(?:([-+])(\d\d?):?(\d\d)?(?: \([^()]+\)| [a-z]{3,5})?)?$`) // an offset may have its zone's name after it
	datePattern = regexp.MustCompile(`^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?` +
		`(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?(?: of |[-/.,年] ?| )` +
		`(\d\d?|[a-z]{3,9})(?:st|nd|rd|th)?(?:\.?[-/.,月] ?| )` +
		`(\d{1,4})[.日]?$`)
	compactDate = regexp.MustCompile(`^((?:19|20)\d\d)(\d\d)(\d\d)$`)
)

// readDate returns text in RFC 3339, once for each order of day and month. A
// reading is empty if there is no such day, and both are the same if the text
// can be read in only one way.
func readDate(text string) (dayFirst, monthFirst string) {
	if _, err := time.Parse(time.DateOnly, text); err == nil { // as most are
		return text, text
	}
	text = strings.ReplaceAll(width.Narrow.String(text), "−", "-")
	text, clock := cutClock(strings.ToLower(strings.Join(strings.Fields(text), " ")))
	parts := datePattern.FindStringSubmatch(text)
	if parts == nil {
		parts = compactDate.FindStringSubmatch(text)
	}
	if parts == nil {
		return "", ""
	}
	a, b, c := parts[1], parts[2], parts[3]
	isMonthName := func(part string) bool { return part[0] > '9' }
	var only string
	switch {
	case isMonthName(a):
		only = calendarDate(c, a, b, clock)
	case len(a) == 4:
		only = calendarDate(a, b, c, clock)
	case isMonthName(b):
		only = calendarDate(c, b, a, clock)
	default:
		return calendarDate(c, b, a, clock), calendarDate(c, a, b, clock)
	}
	return only, only
}

// cutClock takes a time of day off the end of text, and returns it as the end of
// an RFC 3339 time. One with no zone is in UTC.
func cutClock(text string) (date, clock string) {
	parts := clockPattern.FindStringSubmatch(text)
	if parts == nil {
		return text, ""
	}
	hour, _ := strconv.Atoi(parts[1])
	minute, second, fraction, meridiem := parts[2], parts[3], strings.TrimRight(parts[4], "0"), parts[5]
	zoneName, sign, zoneHours, zoneMinutes := parts[6], parts[7], parts[8], parts[9]
	isRange := sign == "-" && zoneName == "" && len(zoneHours) == 1 // 3:30-4:30
	isBareNumber := meridiem == "" && minute == ""
	isPastTwelve := meridiem != "" && hour > 12
	switch {
	case isBareNumber || isPastTwelve || isRange:
		return text, ""
	case strings.HasPrefix(meridiem, "a"):
		hour %= 12
	case strings.HasPrefix(meridiem, "p"):
		hour = hour%12 + 12
	}
	clock = fmt.Sprintf("T%02d:%s:%s", hour, cmp.Or(minute, "00"), cmp.Or(second, "00"))
	if fraction != "" {
		clock += "." + fraction
	}
	zone := fmt.Sprintf("%s%02s:%02s", sign, zoneHours, zoneMinutes)
	if sign == "" || zone[1:] == "00:00" {
		zone = "Z"
	}
	return strings.TrimSuffix(text, parts[0]), clock + zone
}

// calendarDate returns the date in RFC 3339 with clock after it, or "" if there is no such day or time.
func calendarDate(year, month, day, clock string) string {
	switch {
	case len(year) == 2 && year < "30": // as in Excel
		year = "20" + year
	case len(year) == 2:
		year = "19" + year
	}
	d, _ := strconv.Atoi(day)
	date := fmt.Sprintf("%s-%02d-%02d", year, monthNumber(month), d)
	if _, err := time.Parse(time.RFC3339, date+cmp.Or(clock, "T00:00:00Z")); err != nil {
		return ""
	}
	return date + clock
}

// monthNumber reads a month's number, or the start of its English name. It returns 0 for anything else.
func monthNumber(month string) int {
	if n, err := strconv.Atoi(month); err == nil {
		return n
	}
	for m := time.January; m <= time.December; m++ {
		if strings.HasPrefix(strings.ToLower(m.String()), month) {
			return int(m)
		}
	}
	return 0
}
