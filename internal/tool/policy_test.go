package tool_test

import (
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/tool"
)

func TestWhatIsTriedAgain(t *testing.T) {
	harmless := []tool.Policy{{ReadOnly: true}, {Idempotent: true}, {Retry: new(tool.DefaultRetry())}}
	for kind, want := range map[tool.FailureKind]struct{ write, harmless bool }{
		tool.Refused:    {false, false},
		tool.SignedOut:  {false, false},
		tool.NotTaken:   {true, true},
		tool.Faulted:    {false, true},
		tool.Unanswered: {false, true},
	} {
		failure := &tool.Failure{Kind: kind}
		if _, again := (tool.Policy{}).Backoff(1, failure); again != want.write {
			t.Errorf("a write after a failure of kind %d: again = %v", kind, again)
		}
		for _, policy := range harmless {
			if _, again := policy.Backoff(1, failure); again != want.harmless {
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
		if again != (test.want != never) || again && wait != test.want {
			t.Errorf("%+v after attempt %d gave %v, %v; want %v", test.retry, test.n, wait, again, test.want)
		}
	}
}
