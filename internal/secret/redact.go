package secret

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
)

// Redacted stands where a secret was.
const Redacted = "[redacted]"

// minRedacted is the length under which a value is left alone: hiding it would
// garble ordinary text, and show by the gaps what it is.
const minRedacted = 4

// A Redactor finds secrets in text that may echo them. The zero value finds none.
type Redactor struct {
	patterns []*regexp.Regexp
}

// NewRedactor returns a Redactor of the values, as they are, in base64, or with
// any of their characters escaped as in a URL, JSON or HTML.
func NewRedactor(values ...string) Redactor {
	// The longest goes first, in case it contains another.
	values = slices.SortedFunc(slices.Values(values), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var r Redactor
	for _, value := range values {
		if len(value) < minRedacted {
			continue
		}
		for _, form := range []string{value, base64.RawStdEncoding.EncodeToString([]byte(value))} {
			r.patterns = append(r.patterns, spellings(form))
		}
	}
	return r
}

// Redact returns text with every secret replaced.
func (r Redactor) Redact(text string) string {
	for _, pattern := range r.patterns {
		text = pattern.ReplaceAllLiteralString(text, Redacted)
	}
	return text
}

// Finds reports whether text holds a secret.
func (r Redactor) Finds(text string) bool {
	return slices.ContainsFunc(r.patterns, func(p *regexp.Regexp) bool { return p.MatchString(text) })
}

// spellings matches value however each character is escaped. Encoders disagree
// on which characters need it, so a list of whole encodings would miss some.
func spellings(value string) *regexp.Regexp {
	var pattern strings.Builder
	for _, char := range value {
		if 'a' <= char && char <= 'z' || 'A' <= char && char <= 'Z' || '0' <= char && char <= '9' {
			pattern.WriteRune(char)
		} else {
			fmt.Fprintf(&pattern, "(?i:%s)", strings.Join(escapes(char), "|"))
		}
	}
	return regexp.MustCompile(pattern.String())
}

// escapes returns a pattern for each way to write char, the longer ones first.
func escapes(char rune) []string {
	var percent, unicode strings.Builder
	for _, b := range []byte(string(char)) {
		fmt.Fprintf(&percent, "%%(?:25)*%02x", b)
	}
	for _, unit := range utf16.AppendRune(nil, char) {
		fmt.Fprintf(&unicode, `\\+u%04x`, unit)
	}
	ways := []string{percent.String(), unicode.String(), fmt.Sprintf("&#0*%d;|&#x0*%x;", char, char)}
	switch char {
	case '&', '<', '>':
		ways = append(ways, html.EscapeString(string(char)))
	case '"':
		ways = append(ways, "&quot;")
	case ' ':
		ways = append(ways, `\+`)
	}
	return append(ways, `\\*`+regexp.QuoteMeta(string(char)))
}

// Preview returns enough of a value to recognise it and too little to use it.
func Preview(value string) string {
	const mask = "••••"
	chars := []rune(value)
	switch {
	case len(chars) == 0:
		return ""
	case len(chars) < 16:
		return mask
	default:
		return mask + string(chars[len(chars)-4:])
	}
}
