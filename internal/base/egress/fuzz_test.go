package egress_test

import (
	"net/http"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
)

// FuzzRetryAfter wants no wait below zero, and the seconds or the date that was written.
func FuzzRetryAfter(f *testing.F) {
	for _, seed := range []string{"120", "0.5", "-1", "NaN", "1e400", "Sat, 01 Jan 2000 00:00:30 GMT"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		synctest.Test(t, func(t *testing.T) {
			got := egress.RetryAfter(http.Header{"Retry-After": {text}})
			want := max(got, 0)
			if seconds, err := strconv.ParseUint(text, 10, 32); err == nil {
				want = min(time.Duration(seconds)*time.Second, 24*time.Hour)
			} else if date, err := http.ParseTime(text); err == nil {
				want = max(time.Until(date), 0)
			}
			if got != want {
				t.Fatalf("%q gives %v, want %v", text, got, want)
			}
		})
	})
}
