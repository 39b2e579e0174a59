package llm

import (
	"fmt"
	"time"
)

// An Error is a failed attempt at a model turn.
type Error struct {
	Status     int           // the HTTP status, or 0 if the fault was not in it
	Message    string        // the provider's own words, where it gave any
	Retryable  bool          // the same request may succeed later
	RetryAfter time.Duration // how long the provider asked us to wait, or 0

	// Amended means that the next attempt will do without what was refused, and so
	// may follow at once. That is a lower ImageLimit, which the caller puts in its
	// Request, or else something that the adapter remembers. Each happens only once.
	Amended    bool
	ImageLimit *int
}

func (e *Error) Error() string {
	if e.Status == 0 {
		return e.Message
	}
	return fmt.Sprintf("HTTP %d: %s", e.Status, e.Message)
}
