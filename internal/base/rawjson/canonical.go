package rawjson

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// Canonical returns one spelling for all texts that are the same JSON value, whatever their
// spacing, escapes and order of members. Integers keep every digit. Text that is not JSON stays as it is.
func Canonical(text string) string {
	value := jsontext.Value(text)
	if value.Canonicalize(jsontext.CanonicalizeRawInts(false)) != nil {
		return text
	}
	return string(value)
}

// Same reports whether two values have the same Canonical form.
func Same(a, b jsontext.Value) bool {
	return bytes.Equal(a, b) || Canonical(string(a)) == Canonical(string(b))
}
