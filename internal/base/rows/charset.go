package rows

import (
	"bytes"
	"cmp"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

const commonCharsets = "windows-1252, windows-1251, gbk or shift_jis"

// A charset is the encoding that the user has named. The zero value is UTF-8. An encoding is never
// guessed, because the same bytes are valid in many, and the wrong one garbles text with no sign that it
// has.
type charset struct {
	name     string
	encoding encoding.Encoding
}

// charsetNamed looks an encoding up by any of the names that browsers accept. An empty name means UTF-8.
func charsetNamed(name string) (charset, error) {
	named, err := htmlindex.Get(cmp.Or(name, "utf-8"))
	switch {
	case err != nil || named == encoding.Replacement:
		return charset{}, fault.Invalid("charset", "%s is not a known encoding; use a name such as utf-8, %s", excerpt(name), commonCharsets)
	case named == unicode.UTF8:
		return charset{}, nil
	default:
		return charset{name: name, encoding: named}, nil
	}
}

// decoder converts the charset to UTF-8. UTF-8 itself passes unchanged, invalid bytes included, so that
// isValid can find those.
func (c charset) decoder() transform.Transformer {
	return cmp.Or(c.encoding, encoding.Nop).NewDecoder()
}

// isValid reports whether text, which came from decoder, was valid in the charset. The decoder of a named
// charset puts U+FFFD for bytes that were not.
func (c charset) isValid(text []byte) bool {
	if c.encoding != nil && bytes.Contains(text, []byte("\uFFFD")) {
		return false
	}
	return utf8.Valid(text)
}

// mismatch returns the fault for text that is not valid in the charset.
func (c charset) mismatch() error {
	return charsetFault("the text here is not "+cmp.Or(c.name, "UTF-8"), "save the file as UTF-8, or name its charset (--charset), such as "+commonCharsets)
}

// charsetFault returns a fault that the parameter charset can put right.
func charsetFault(message, advice string) error {
	return &fault.Error{Kind: fault.KindMalformed, Message: message, Fix: fault.Fix{Param: "charset", Advice: advice}}
}
