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

// A charset is the encoding that the user has named. The zero one is UTF-8. None
// is ever guessed: bytes fit many, and the wrong one garbles text with no sign of it.
type charset struct {
	name     string
	encoding encoding.Encoding
}

// charsetNamed takes the names that browsers do.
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

// decoder leaves UTF-8 as it is, so that decoded can find the bytes that are not.
func (c charset) decoder() transform.Transformer {
	return cmp.Or(c.encoding, encoding.Nop).NewDecoder()
}

// decoded reports whether all the bytes behind text, which came from decoder, were
// in the charset. The decoder of a named one puts U+FFFD for those that were not.
func (c charset) decoded(text []byte) bool {
	return utf8.Valid(text) && (c.encoding == nil || !bytes.Contains(text, []byte("\uFFFD")))
}

func (c charset) mismatch() error {
	return malformed("the text here is not %s; save the file as UTF-8, or name its charset (--charset), such as %s", cmp.Or(c.name, "UTF-8"), commonCharsets)
}
