package tool

import (
	"context"
	"fmt"
	"math"
	"time"
)

// MaxBackoff bounds the wait before another attempt, whoever asks for more.
const MaxBackoff = time.Minute

// A Policy says how a tool's calls are treated. Its JSON form is stored with runs.
type Policy struct {
	ReadOnly   bool   `json:"read_only,omitzero"`
	Idempotent bool   `json:"idempotent,omitzero"`
	Approval   bool   `json:"approval,omitzero"` // each call waits for a person's decision
	TimeoutMS  int    `json:"timeout_ms"`        // for one attempt
	Retry      *Retry `json:"retry,omitzero"`    // nil unless the author asked for retries

	// MaxResultBytes, unless 0, replaces the install's limit on how much of a result is shown at first.
	MaxResultBytes int `json:"max_result_bytes,omitzero"`
}

// Retry is a schedule of attempts: the wait starts at InitialDelayMS and grows by Factor each
// time. MaxAttempts counts the first attempt too.
type Retry struct {
	MaxAttempts    int     `json:"max_attempts"`
	InitialDelayMS float64 `json:"initial_delay_ms"`
	Factor         float64 `json:"factor"`
}

// DefaultRetry returns the schedule of a tool that states none.
func DefaultRetry() Retry { return Retry{MaxAttempts: 3, InitialDelayMS: 1000, Factor: 2} }

// Timeout returns the time allowed for one attempt.
func (p Policy) Timeout() time.Duration { return time.Duration(p.TimeoutMS) * time.Millisecond }

// WithTimeout returns the context of one attempt. Its cause states the timeout, for the model.
func (p Policy) WithTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, p.Timeout(), fmt.Errorf("timeout after %s", p.Timeout()))
}

// Repeatable reports whether making a call twice does no more than making it once.
func (p Policy) Repeatable() bool { return p.ReadOnly || p.Idempotent }

// allowsRetry reports whether a call may be sent again after a failure of that kind.
// Retry covers only a fault that the backend has answered with: a write that got no
// answer may have had its effect.
func (p Policy) allowsRetry(kind FailureKind) bool {
	switch kind {
	case NotTaken:
		return true
	case Faulted:
		return p.Repeatable() || p.Retry != nil
	case Unanswered:
		return p.Repeatable()
	default:
		return false
	}
}

// Backoff reports whether a call is tried again after its n-th attempt failed,
// and how long to wait first.
func (p Policy) Backoff(n int, failure *Failure) (wait time.Duration, again bool) {
	retry := DefaultRetry()
	if p.Retry != nil {
		retry = *p.Retry
	}
	if !p.allowsRetry(failure.Kind) || n >= retry.MaxAttempts {
		return 0, false
	}
	if failure.RetryAfter > 0 {
		return min(failure.RetryAfter, MaxBackoff), true
	}
	growth := min(math.Pow(retry.Factor, float64(n-1)), math.MaxFloat64) // kept finite, as a delay of 0 times infinity is NaN
	millis := retry.InitialDelayMS * growth
	return time.Duration(min(millis*float64(time.Millisecond), float64(MaxBackoff))), true
}
