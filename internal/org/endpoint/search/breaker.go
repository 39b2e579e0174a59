package search

import (
	"errors"
	"sync"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

const (
	firstPause = time.Second
	maxPause   = time.Minute
	// maxRetryAfter bounds a pause that a provider asks for.
	maxRetryAfter = 10 * time.Minute
	// pausePerWait makes a failure that was slow to come bring a longer pause, so that
	// searches spend little of their time waiting for a provider that hangs.
	pausePerWait = 10
)

// A breaker keeps requests from a provider that has failed, for a pause that doubles with each
// failure in a row. After the pause it lets one through. It is safe for concurrent use, and its
// zero value lets everything through.
type breaker struct {
	mu       sync.Mutex
	pause    time.Duration // 0 while the provider works
	until    time.Time
	failedAt time.Time
}

// admit reports whether a request may be made. If so, the caller makes it and calls record.
func (b *breaker) admit() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Now().Before(b.until) {
		return false
	}
	b.until = time.Now().Add(b.pause) // the others wait for this one's outcome
	return true
}

// record takes the outcome of a request that began at that time. It reports whether this is the
// first failure since the provider last worked.
func (b *breaker) record(began time.Time, err error) (isFirstFailure bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if began.Before(b.failedAt) {
		return false // it was in flight with one that has failed, and says nothing new
	}
	if err == nil {
		b.pause, b.until = 0, time.Time{}
		return false
	}
	isFirstFailure = b.pause == 0
	b.failedAt = time.Now()
	b.pause = min(maxPause, max(firstPause, 2*b.pause, pausePerWait*time.Since(began)))
	b.until = b.failedAt.Add(b.pause)
	if failure, ok := errors.AsType[*llm.Error](err); ok && failure.RetryAfter > b.pause {
		b.until = b.failedAt.Add(min(failure.RetryAfter, maxRetryAfter))
	}
	return isFirstFailure
}
