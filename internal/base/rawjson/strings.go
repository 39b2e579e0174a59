package rawjson

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/go-json-experiment/json/jsontext"
)

// ReplaceStrings returns text with each JSON string in it, quotes included, replaced by
// what replace makes of it. Text that is not JSON, or JSON Lines, is returned as it is.
func ReplaceStrings(text string, replace func(quoted jsontext.Value) jsontext.Value) string {
	dec := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var out strings.Builder
	copied := 0 // the offset in text up to which out is complete
	for {
		var quoted jsontext.Value
		var err error
		if dec.PeekKind() == '"' {
			quoted, err = dec.ReadValue()
		} else {
			_, err = dec.ReadToken()
		}
		switch {
		case errors.Is(err, io.EOF):
			return out.String() + text[copied:]
		case err != nil:
			return text
		case quoted != nil:
			end := int(dec.InputOffset())
			out.WriteString(text[copied : end-len(quoted)])
			out.Write(replace(quoted))
			copied = end
		}
	}
}

// Unescape returns JSON with characters in place of the escapes that JSON does not
// need, such as \u6771 and \/. All else keeps its bytes, as does text that is not JSON.
func Unescape(text string) string {
	if !strings.Contains(text, `\u`) && !strings.Contains(text, `\/`) {
		return text
	}
	return ReplaceStrings(text, unescapeString)
}

// unescapeString is Unescape for one valid JSON string, with its quotes.
func unescapeString(quoted jsontext.Value) (out jsontext.Value) {
	for {
		i := bytes.IndexByte(quoted, '\\')
		if i < 0 {
			return append(out, quoted...)
		}
		out = append(out, quoted[:i]...)
		quoted = quoted[i:]
		char, size := readEscape(quoted)
		if mustEscape(char) {
			out = append(out, quoted[:size]...)
		} else {
			out = append(out, string(char)...)
		}
		quoted = quoted[size:]
	}
}

func mustEscape(char rune) bool {
	return char == '"' || char == '\\' || unicode.IsControl(char) || utf16.IsSurrogate(char)
}

// readEscape returns the character and the length of the valid escape that text begins with. A surrogate
// pair counts as one escape. For a two-byte escape other than \/, such as \n, the character is 0, so that
// mustEscape keeps the escape.
func readEscape(text []byte) (char rune, size int) {
	const long = len(`\u0000`)
	unit := func(escape []byte) rune {
		n, _ := strconv.ParseUint(string(escape[2:long]), 16, 16)
		return rune(n)
	}
	switch {
	case text[1] == '/':
		return '/', 2
	case text[1] != 'u':
		return 0, 2
	case bytes.HasPrefix(text[long:], []byte(`\u`)):
		if pair := utf16.DecodeRune(unit(text), unit(text[long:])); pair != unicode.ReplacementChar {
			return pair, 2 * long
		}
	}
	return unit(text), long
}
