package secret

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
)

// Redacted stands where a secret was.
const Redacted = "[redacted]"

// minRedacted is the length under which a value is left alone: hiding it would
// garble ordinary text, and show by the gaps what it is.
const minRedacted = 4

// A Redactor finds secrets in text that may echo them. The zero value finds none.
type Redactor struct {
	needles []needle
}

// NewRedactor returns a Redactor of the values, as they are, in base64, or with
// any of their signs escaped as in a URL, JSON or HTML. It also finds a key that is
// only a part of a value, as in a cookie.
func NewRedactor(values ...string) Redactor {
	var forms []string
	for _, value := range values {
		// A header loses its outer spaces, and a server may quote a token without its scheme.
		value = strings.TrimSpace(value)
		for _, text := range append(keysIn(value), value, authScheme.ReplaceAllString(value, "")) {
			if len(text) >= minRedacted {
				raw := []byte(text)
				forms = append(forms, text, base64.RawStdEncoding.EncodeToString(raw), base64.RawURLEncoding.EncodeToString(raw))
			}
		}
	}
	// The longest goes first, in case it contains another.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) })
	var r Redactor
	for _, form := range slices.Compact(forms) {
		r.needles = append(r.needles, newNeedle(form))
	}
	return r
}

var authScheme = regexp.MustCompile(`(?i)^(bearer|basic|token) +`)

// Redact returns text with every secret replaced.
func (r Redactor) Redact(text string) string { return r.Replace(text, Redacted) }

// Replace returns text with standIn in the place of every secret.
func (r Redactor) Replace(text, standIn string) string {
	for _, n := range r.needles {
		if n.in(text) {
			text = n.pattern().ReplaceAllLiteralString(text, standIn)
		}
	}
	return text
}

// Finds reports whether text holds a secret.
func (r Redactor) Finds(text string) bool {
	return slices.ContainsFunc(r.needles, func(n needle) bool { return n.in(text) })
}

// Cores returns words of which a text has at least one if it holds a secret.
func (r Redactor) Cores() (cores []string) {
	for _, n := range r.needles {
		cores = append(cores, n.core)
	}
	return cores
}

const minDistinctive = 8

// IsDistinctive reports whether a value is unlikely to turn up by chance in other
// text, as a word or a small number would.
func IsDistinctive(value string) bool {
	return len(value) >= minDistinctive && strings.ContainsFunc(value, func(char rune) bool { return !unicode.IsLetter(char) })
}

// A needle is one form of a secret. Most text echoes none, and is cleared by a
// plain search before any pattern is compiled.
type needle struct {
	core    string // which every spelling has
	pattern func() *regexp.Regexp
}

func newNeedle(form string) needle {
	return needle{core: Core(form), pattern: sync.OnceValue(func() *regexp.Regexp { return spellings(form) })}
}

// Core returns a value's longest run of ASCII letters and digits, which no escaping changes.
func Core(value string) (core string) {
	for run := range strings.FieldsFuncSeq(value, isSign) {
		if len(run) > len(core) {
			core = run
		}
	}
	return core
}

func (n needle) in(text string) bool {
	return strings.Contains(text, n.core) && n.pattern().MatchString(text)
}

// isSign reports whether an encoder might escape char.
func isSign(char rune) bool {
	return (char < 'a' || char > 'z') && (char < 'A' || char > 'Z') && (char < '0' || char > '9')
}

// spellings matches value however each character is escaped. Encoders disagree
// on which characters need it, so a list of whole encodings would miss some.
func spellings(value string) *regexp.Regexp {
	var pattern strings.Builder
	for _, char := range value {
		if isSign(char) {
			fmt.Fprintf(&pattern, "(?i:%s)", strings.Join(escapes(char), "|"))
		} else {
			pattern.WriteRune(char)
		}
	}
	return regexp.MustCompile(pattern.String())
}

// escapes returns a pattern for each way to write char, the longer ones first.
func escapes(char rune) []string {
	var percent, units strings.Builder
	for _, b := range []byte(string(char)) {
		fmt.Fprintf(&percent, "%%(?:25)*%02x", b)
	}
	for _, unit := range utf16.AppendRune(nil, char) {
		fmt.Fprintf(&units, `\\+u%04x`, unit)
	}
	ways := []string{percent.String(), units.String(), fmt.Sprintf("&#0*%d;|&#x0*%x;", char, char)}
	switch char {
	case '&', '<', '>':
		ways = append(ways, html.EscapeString(string(char)))
	case '"':
		ways = append(ways, "&quot;")
	case '\'':
		ways = append(ways, "&apos;")
	case ' ':
		ways = append(ways, `\+`, "%(?:25)*2b")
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
