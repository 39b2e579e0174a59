package auth

import (
	"hash/maphash"
	"sync"
	"time"
)

const throttleSlots = 1 << 14

// A throttle allows each key a burst of attempts, and then one every interval.
// Keys share a fixed number of slots by a seeded hash. So it never grows, and
// no flood of other keys can make it forget one.
type throttle struct {
	burst    int
	interval time.Duration
	seed     maphash.Seed
	epoch    time.Time

	mu     sync.Mutex
	fullAt [throttleSlots]time.Duration // since epoch: when the slot has its whole burst again
}

func newThrottle(burst int, interval time.Duration) *throttle {
	return &throttle{burst: burst, interval: interval, seed: maphash.MakeSeed(), epoch: time.Now()}
}

func (t *throttle) slot(key string) *time.Duration {
	return &t.fullAt[maphash.String(t.seed, key)%throttleSlots]
}

// take uses up one of the key's attempts, and reports whether it had one left.
func (t *throttle) take(key string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Since(t.epoch)
	fullAt := t.slot(key)
	later := max(*fullAt, now) + t.interval
	if later-now > time.Duration(t.burst)*t.interval {
		return false
	}
	*fullAt = later
	return true
}

// giveBack undoes a take.
func (t *throttle) giveBack(key string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	*t.slot(key) -= t.interval
}
