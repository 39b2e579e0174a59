package egress

import (
	"net/http"
	"strconv"
	"time"
)

// RetryAfter returns the wait that a reply's Retry-After header asks for, whether as seconds or as a date.
// It returns 0 if the header is absent, unreadable or in the past. A number of seconds is capped at a day,
// so that it cannot overflow.
func RetryAfter(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, (24*time.Hour).Seconds()) * float64(time.Second))
	}
	if date, err := http.ParseTime(text); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}
