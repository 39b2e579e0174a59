package exchange

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Arguments are those of one call, as they stream. Most servers send each piece
// once. Some follow the pieces with the whole, or send all so far each time.
type Arguments struct {
	joined []byte
	latest int // where in joined the last piece begins that repeated what came before it
}

// Add takes in the next piece.
func (a *Arguments) Add(piece string) {
	if startsOver(piece, a.joined[a.latest:]) {
		a.latest = len(a.joined)
	}
	a.joined = append(a.joined, piece...)
}

// startsOver reports whether piece begins with all of before, however it is spaced.
func startsOver(piece string, before []byte) bool {
	if len(before) == 0 || !strings.HasPrefix(piece, "{") || len(before) > 2*len(piece) { // which spares most pieces a reading of all before them
		return false
	}
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	return strings.HasPrefix(squeeze(piece), squeeze(string(before)))
}

// Whole reports whether they are a complete object so far.
func (a *Arguments) Whole() bool {
	closed := bytes.HasSuffix(bytes.TrimSpace(a.joined), []byte("}"))
	return closed && jsontext.Value(a.String()).IsValid()
}

// String returns the pieces joined. Only if that is not JSON does it allow for repeats.
func (a *Arguments) String() string {
	if latest := jsontext.Value(a.joined[a.latest:]); a.latest > 0 && !jsontext.Value(a.joined).IsValid() && latest.IsValid() {
		return string(latest)
	}
	return once(string(a.joined))
}

// once returns the one object in arguments that hold it several times, or after the
// placeholder {}. It returns any others as they are.
func once(arguments string) string {
	if strings.Count(arguments, "{") < 2 { // which spares most a reading
		return arguments
	}
	dec := jsontext.NewDecoder(strings.NewReader(arguments))
	var kept string
	for n := 0; ; n++ {
		value, err := dec.ReadValue()
		switch {
		case errors.Is(err, io.EOF) && n > 1:
			return kept
		case err != nil, value.Kind() != '{':
			return arguments
		case n > 0 && kept != "{}" && !SameArguments(kept, string(value)):
			return arguments
		}
		kept = string(value)
	}
}

// SameArguments reports whether a and b differ at most in spacing, escapes and order.
func SameArguments(a, b string) bool {
	x, y := jsontext.Value(a), jsontext.Value(b)
	exact := []jsontext.Options{jsontext.CanonicalizeRawInts(false), jsontext.CanonicalizeRawFloats(false)}
	return a == b || x.Canonicalize(exact...) == nil && y.Canonicalize(exact...) == nil && bytes.Equal(x, y)
}
