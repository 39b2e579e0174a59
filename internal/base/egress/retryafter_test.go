package egress_test

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
)

func TestRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := func(d time.Duration) string { return time.Now().Add(d).UTC().Format(http.TimeFormat) }
		for text, want := range map[string]time.Duration{
			"7": 7 * time.Second, "0.25": 250 * time.Millisecond, "1e300": 24 * time.Hour,
			in(time.Minute): time.Minute, in(-time.Minute): 0,
			"": 0, "-1": 0, "NaN": 0, "soon": 0,
		} {
			if got := egress.RetryAfter(http.Header{"Retry-After": {text}}); got != want {
				t.Errorf("%q gave %v, want %v", text, got, want)
			}
		}
	})
}
