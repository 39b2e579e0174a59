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

// Redacted is the text that replaces a secret.
const Redacted = "[redacted]"

// minRedacted is the length under which a value is left alone. Hiding so short a value would garble
// ordinary text, and the gaps would show what the value is.
const minRedacted = 4

// A Redactor finds secrets in text that may echo them. It is safe for concurrent use. The zero value finds
// none.
type Redactor struct {
	matchers []matcher
}

// NewRedactor returns a Redactor of the values, as they are, in base64, or with
// any of their symbols escaped as in a URL, JSON or HTML. It also finds a key that is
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
		r.matchers = append(r.matchers, newMatcher(form))
	}
	return r
}

var authScheme = regexp.MustCompile(`(?i)^(bearer|basic|token) +`)

// Redact returns text with every secret replaced.
func (r Redactor) Redact(text string) string { return r.Replace(text, Redacted) }

// Replace returns text with every secret replaced by replacement.
func (r Redactor) Replace(text, replacement string) string {
	for _, m := range r.matchers {
		if m.in(text) {
			text = m.pattern().ReplaceAllLiteralString(text, replacement)
		}
	}
	return text
}

// Finds reports whether text holds a secret.
func (r Redactor) Finds(text string) bool {
	return slices.ContainsFunc(r.matchers, func(m matcher) bool { return m.in(text) })
}

// SearchTerms returns strings of which every text that holds a secret contains at least one. A caller uses
// them to narrow a search, as in SQL, to the texts that are worth passing to Finds.
func (r Redactor) SearchTerms() (terms []string) {
	for _, m := range r.matchers {
		terms = append(terms, m.term)
	}
	return terms
}

const minDistinctive = 8

// IsDistinctive reports whether a value is unlikely to turn up by chance in other
// text, as a word or a small number would.
func IsDistinctive(value string) bool {
	return len(value) >= minDistinctive && strings.ContainsFunc(value, func(char rune) bool { return !unicode.IsLetter(char) })
}

// A matcher finds one form of a secret. Most text echoes no secret, so a plain search for the term rules
// it out first, and the pattern is compiled only when it is needed.
type matcher struct {
	term    string // a substring of every spelling
	pattern func() *regexp.Regexp
}

func newMatcher(form string) matcher {
	return matcher{term: SearchTerm(form), pattern: sync.OnceValue(func() *regexp.Regexp { return spellings(form) })}
}

// SearchTerm returns a value's longest run of ASCII letters and digits. No escaping changes those, so
// every spelling of the value contains it.
func SearchTerm(value string) (term string) {
	for run := range strings.FieldsFuncSeq(value, isSymbol) {
		if len(run) > len(term) {
			term = run
		}
	}
	return term
}

func (m matcher) in(text string) bool {
	return strings.Contains(text, m.term) && m.pattern().MatchString(text)
}

// isSymbol reports whether char is other than an ASCII letter or digit, so that an encoder might escape it.
func isSymbol(char rune) bool {
	isAlphanumeric := char <= unicode.MaxASCII && unicode.In(char, unicode.Letter, unicode.Digit)
	return !isAlphanumeric
}

// spellings returns a pattern that matches value however each of its characters is escaped. Encoders
// disagree on which characters need escaping, so a list of whole encodings would miss some.
func spellings(value string) *regexp.Regexp {
	var pattern strings.Builder
	for _, char := range value {
		if isSymbol(char) {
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
