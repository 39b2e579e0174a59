package tool_test

import (
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

func TestWhatIsTriedAgain(t *testing.T) {
	policies := [4]tool.Policy{{}, {Retry: new(tool.DefaultRetry())}, {Idempotent: true}, {ReadOnly: true}}
	for kind, want := range map[tool.FailureKind][4]bool{
		tool.Refused:    {false, false, false, false},
		tool.SignedOut:  {false, false, false, false},
		tool.NotTaken:   {true, true, true, true},
		tool.Faulted:    {false, true, true, true},
		tool.Unanswered: {false, false, true, true},
	} {
		for i, policy := range policies {
			if _, again := policy.Backoff(1, &tool.Failure{Kind: kind}); again != want[i] {
				t.Errorf("%+v after a failure of kind %d: again = %v", policy, kind, again)
			}
		}
	}
}

func TestBackoffWaits(t *testing.T) {
	const never = -1
	for _, test := range []struct {
		retry      *tool.Retry
		n          int
		retryAfter time.Duration
		want       time.Duration
	}{
		{nil, 1, 0, time.Second},
		{nil, 2, 0, 2 * time.Second},
		{nil, 3, 0, never},
		{nil, 1, 7 * time.Second, 7 * time.Second},
		{nil, 1, time.Hour, time.Minute},
		{&tool.Retry{MaxAttempts: 1}, 1, time.Second, never},
		{&tool.Retry{MaxAttempts: 10, InitialDelayMS: 0.5, Factor: 1.5}, 3, 0, 1125 * time.Microsecond},
		{&tool.Retry{MaxAttempts: 10, InitialDelayMS: 1, Factor: 1e300}, 9, 0, time.Minute},
		{&tool.Retry{MaxAttempts: 10, InitialDelayMS: 0, Factor: 1e300}, 9, 0, 0},
	} {
		wait, again := tool.Policy{Retry: test.retry}.Backoff(test.n, &tool.Failure{Kind: tool.NotTaken, RetryAfter: test.retryAfter})
		if !again {
			wait = never
		}
		if wait != test.want {
			t.Errorf("%+v after attempt %d gave %v, %v; want %v", test.retry, test.n, wait, again, test.want)
		}
	}
}
