package loop

import (
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// This file is about writes whose effect is unknown: an attempt was sent, and no answer
// came back. Such a write must not be repeated in a way that lets it act twice.

// effectUnknown reports whether the call is a write of which some attempt got no answer.
// That stays true after a person has approved another try.
func (c *Call) effectUnknown() bool {
	wasUnknown := func(a Answer) bool { return a.To == OutcomeUnknown }
	return c.Unanswered || c.Status == OutcomeUnknown || slices.ContainsFunc(c.Answers, wasUnknown)
}

// MayHaveActed reports whether a call has had its effect, or may have had it.
func (c *Call) MayHaveActed() bool {
	return c.Status == OK || c.effectUnknown() || c.Attempts > c.Ineffective
}

// IdempotencyKey returns the key that every attempt at the call carries, by which a
// backend can tell a repeat from a new write.
func (c *Call) IdempotencyKey() string { return cmp.Or(c.Key, c.ID) }

// KeyForRepeat is keyToReuse for a direct call that has ended, whose repeat is another run.
func (c *Call) KeyForRepeat() string {
	isUnsure := c.effectUnknown() || c.Key != ""
	if !isUnsure || c.Status == OK || c.Edited {
		return ""
	}
	return c.IdempotencyKey()
}

// keyToReuse returns the idempotency key that a new call must carry in place of its id,
// or "" if there is none. When a write fails with its effect unknown, the model often
// asks for it again, and under a new key the backend would act a second time.
//
// A key is reused until a call that carries it succeeds, and by only one call of a
// round. roundSoFar holds the calls that come before this one in its round.
func (c *Conversation) keyToReuse(call Call, roundSoFar []Call) string {
	var key string
	for earlier := range c.current().calls {
		if earlier.Status == OK {
			if earlier.Key == key {
				key = ""
			}
			continue
		}
		if earlier.effectUnknown() && earlier.sameRequestAs(call) {
			key = earlier.IdempotencyKey()
		}
	}
	if slices.ContainsFunc(roundSoFar, func(other Call) bool { return other.Key == key }) {
		return ""
	}
	return key
}

// sameRequestAs reports whether two calls are to one tool with equal arguments.
func (c *Call) sameRequestAs(other Call) bool {
	return c.Name == other.Name && rawjson.Canonical(c.Arguments) == rawjson.Canonical(other.Arguments)
}
