package loop

import (
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// doubtNote starts the error of a write that has failed in doubt.
const doubtNote = "the call may have taken effect, as an attempt got no answer; the last one ended with: "

// inDoubt reports whether the call is a write of which nobody knows if some attempt took effect.
func (c *Call) inDoubt() bool {
	return c.Unanswered || c.Status == OutcomeUnknown || slices.ContainsFunc(c.Answers, func(a Answer) bool { return a.To == OutcomeUnknown })
}

// MayHaveActed reports whether a call has had its effect, or nobody knows.
func (c *Call) MayHaveActed() bool {
	return c.Status == OK || c.inDoubt() || c.Attempts > c.Ineffective
}

// IdempotencyKey returns what each attempt at the call carries.
func (c *Call) IdempotencyKey() string { return cmp.Or(c.Key, c.ID) }

// keyInDoubt returns the idempotency key of a write in this exchange that call repeats, and
// whose outcome is still unknown: under a new key the backend would act a second time. It
// returns nothing if there is none, or if one of the calls before it in its round has the key.
func (c *Conversation) keyInDoubt(call Call, before []Call) string {
	var key string
	for earlier := range c.current().calls {
		switch {
		case earlier.Status == OK && earlier.Key == key:
			key = ""
		case earlier.Status != OK && earlier.inDoubt() && earlier.isSameAs(call):
			key = earlier.IdempotencyKey()
		}
	}
	if slices.ContainsFunc(before, func(other Call) bool { return other.Key == key }) {
		return ""
	}
	return key
}

func (c *Call) isSameAs(other Call) bool {
	return c.Name == other.Name && rawjson.Canonical(c.Arguments) == rawjson.Canonical(other.Arguments)
}
