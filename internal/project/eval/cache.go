package eval

import (
	"sync"
	"time"
)

// A checkCache keeps one value for each check that is in use. Values leave by age, as a
// process need not hear that a check has ended. It is safe for concurrent use.
type checkCache[T any] struct {
	mu      sync.Mutex
	entries map[string]*cacheEntry[T] // by the check's id
}

type cacheEntry[T any] struct {
	value  T
	expiry *time.Timer
}

// of returns a check's value, which starts as the zero value, and keeps it for a lifetime from now.
func (c *checkCache[T]) of(checkID string, lifetime time.Duration) *T {
	c.mu.Lock()
	defer c.mu.Unlock()
	if entry := c.entries[checkID]; entry != nil {
		entry.expiry.Reset(lifetime)
		return &entry.value
	}
	if c.entries == nil {
		c.entries = map[string]*cacheEntry[T]{}
	}
	entry := &cacheEntry[T]{expiry: time.AfterFunc(lifetime, func() { c.forget(checkID) })}
	c.entries[checkID] = entry
	return &entry.value
}

func (c *checkCache[T]) forget(checkID string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.entries, checkID)
}
