package adapter

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Arguments collects the arguments of one call as they stream. Most servers send each
// piece once. Some follow the pieces with the whole, or send all so far each time, and
// Arguments undoes that. The zero value is empty.
type Arguments struct {
	joined      []byte // every piece
	lastRestart int    // where in joined the last piece begins that started over, or 0
}

// Add appends the next piece.
func (a *Arguments) Add(piece string) {
	if startsOver(piece, a.joined[a.lastRestart:]) {
		a.lastRestart = len(a.joined)
	}
	a.joined = append(a.joined, piece...)
}

// startsOver reports whether piece begins with all of before, however it is spaced.
func startsOver(piece string, before []byte) bool {
	if len(before) == 0 || !strings.HasPrefix(piece, "{") {
		return false
	}
	if len(before) > 2*len(piece) {
		return false // too short to be a repeat; reading before for each piece would take quadratic time
	}
	withoutSpace := func(text string) string { return strings.Join(strings.Fields(text), "") }
	return strings.HasPrefix(withoutSpace(piece), withoutSpace(string(before)))
}

// Complete reports whether the pieces so far make a whole JSON object.
func (a *Arguments) Complete() bool {
	closed := bytes.HasSuffix(bytes.TrimSpace(a.joined), []byte("}"))
	return closed && jsontext.Value(a.String()).IsValid()
}

// String returns the pieces joined. It drops repeats only if the result is not JSON otherwise.
func (a *Arguments) String() string {
	if a.lastRestart > 0 && !jsontext.Value(a.joined).IsValid() {
		if latest := jsontext.Value(a.joined[a.lastRestart:]); latest.IsValid() {
			return string(latest)
		}
	}
	return withoutRepeats(string(a.joined))
}

// withoutRepeats returns the one object in arguments that hold it several times, or hold
// it after the placeholder {}. It returns any other arguments as they are.
func withoutRepeats(arguments string) string {
	if strings.Count(arguments, "{") < 2 {
		return arguments // most arguments, which need not be parsed
	}
	dec := jsontext.NewDecoder(strings.NewReader(arguments))
	var last string
	for objects := 0; ; objects++ {
		value, err := dec.ReadValue()
		if errors.Is(err, io.EOF) && objects > 1 {
			return last
		}
		if err != nil || value.Kind() != '{' {
			return arguments
		}
		followsRealObject := objects > 0 && last != "{}"
		if followsRealObject && !SameArguments(last, string(value)) {
			return arguments
		}
		last = string(value)
	}
}

// SameArguments reports whether a and b differ at most in spacing, escapes and the
// order of members. Numbers are compared as they are written, so that none is rounded.
func SameArguments(a, b string) bool {
	if a == b {
		return true
	}
	exactNumbers := []jsontext.Options{jsontext.CanonicalizeRawInts(false), jsontext.CanonicalizeRawFloats(false)}
	x, y := jsontext.Value(a), jsontext.Value(b)
	if x.Canonicalize(exactNumbers...) != nil || y.Canonicalize(exactNumbers...) != nil {
		return false
	}
	return bytes.Equal(x, y)
}
