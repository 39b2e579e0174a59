package openaichat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
)

// This file joins the fragments of a stream into calls. Servers disagree on almost
// everything about them: whether they have an index or an id, and what they repeat.

// A partialCall is what has come of one call so far.
type partialCall struct {
	index     int
	id        string
	name      string
	arguments adapter.Arguments
	signature string
}

// callOf returns the call that f belongs to, which may be a new one.
func (r *reader) callOf(f fragment) *partialCall {
	recent := r.calls[max(0, len(r.calls)-adapter.MaxInterleaved):]
	for i, c := range slices.Backward(recent) {
		if c.index != f.Index {
			continue
		}
		if c.continuedBy(f) {
			return &recent[i]
		}
		break
	}
	r.calls = append(r.calls, partialCall{index: f.Index})
	return &r.calls[len(r.calls)-1]
}

// continuedBy reports whether f, which has the same index, is a further fragment of c and not
// the start of another call. Some servers give all calls one index. Others repeat the id and
// the name in every fragment, or send no ids at all.
func (c partialCall) continuedBy(f fragment) bool {
	switch {
	case f.ID != "" && c.id != "" && string(f.ID) != c.id:
		return false
	case f.Function.Name == "" || c.name == "":
		return true
	case f.Function.Name != c.name:
		return false
	}
	startsObject := strings.HasPrefix(strings.TrimSpace(string(f.Function.Arguments)), "{")
	return !startsObject || !c.arguments.Complete()
}

// withoutRepeats drops each call that only repeats the last one with its index or its id.
// Some servers follow the fragments of a call with the whole of it.
func withoutRepeats(calls []partialCall) (kept []partialCall) {
	lastAtIndex := map[int]int{}   // positions in kept
	lastWithID := map[string]int{} // likewise
	for _, c := range calls {
		if i, ok := lastWithID[c.id]; ok && kept[i].duplicatedBy(c) {
			kept[i].signature = cmp.Or(kept[i].signature, c.signature)
			continue
		}
		if i, ok := lastAtIndex[c.index]; ok && kept[i].repeatedBy(c) {
			kept[i].arguments = c.arguments
			kept[i].signature = cmp.Or(kept[i].signature, c.signature)
			continue
		}
		lastAtIndex[c.index] = len(kept)
		lastWithID[c.id] = len(kept)
		kept = append(kept, c)
	}
	return kept
}

// duplicatedBy reports whether next, which has the same id, is the same call. Without an
// id, two equal calls at different indexes are two calls.
func (c partialCall) duplicatedBy(next partialCall) bool {
	return c.id != "" && c.name == next.name && c.hasArgumentsOf(next)
}

// repeatedBy reports whether next, which has the same index, is c again: with the same
// arguments, or with the real ones after the placeholder {}.
func (c partialCall) repeatedBy(next partialCall) bool {
	hasOtherID := next.id != "" && next.id != c.id
	if next.name != c.name || hasOtherID {
		return false
	}
	placeholder := c.id != "" && c.arguments.String() == "{}"
	return placeholder || c.hasArgumentsOf(next)
}

func (c partialCall) hasArgumentsOf(other partialCall) bool {
	return adapter.SameArguments(c.arguments.String(), other.arguments.String())
}
