package secret

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

const (
	namePattern   = `[A-Za-z0-9_-]{1,128}`
	maxValueBytes = 16 << 10
)

var (
	validName = regexp.MustCompile(`^` + namePattern + `$`)
	reference = regexp.MustCompile(`\{\{\s*secrets\.(` + namePattern + `)\s*\}\}`)

	credentialName = regexp.MustCompile(`(?i)authorization|authentication|cookie|passw(or)?d|secret|credential|` +
		`(api|access|auth|private|subscription|license|app|user|client|refresh|security)[-_]?(key|token)|(^|[-_])(key|token|auth|signature|sig|pat|pass|pwd|passphrase|jwt)$|^appid$`)
	// These end like a credential's name and are not one.
	ordinaryName = regexp.MustCompile(`(?i)(idempotency|partition|sort|cache|routing|project|issue|page|next|continuation)[-_]?(key|token)$|(?-i:^PWD$)`)
)

// ValidName reports whether name can be a secret's: 1 to 128 ASCII letters, digits, underscores and
// hyphens.
func ValidName(name string) bool { return validName.MatchString(name) }

// Reference returns the text that stands for the named secret in a document: {{secrets.NAME}}.
func Reference(name string) string { return "{{secrets." + name + "}}" }

// Names returns the names of the secrets that text refers to.
func Names(text string) []string {
	if !strings.Contains(text, "{{") {
		return nil
	}
	var names []string
	for _, match := range reference.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}

// Expand replaces each reference in text with value(name), once: a reference
// inside a value stays text.
func Expand(text string, value func(name string) string) string {
	if !strings.Contains(text, "{{") {
		return text
	}
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		return value(Names(match)[0])
	})
}

// EditLiterals returns text with its references as they are, and each piece before, between and after them
// replaced by what edit returns for it. A piece may be empty.
func EditLiterals(text string, edit func(literal string) string) string {
	var edited strings.Builder
	done := 0
	for _, span := range reference.FindAllStringIndex(text, -1) {
		edited.WriteString(edit(text[done:span[0]]) + text[span[0]:span[1]])
		done = span[1]
	}
	return edited.String() + edit(text[done:])
}

// IsCredentialName reports whether a header or query parameter of this name
// usually carries a credential.
func IsCredentialName(name string) bool {
	return credentialName.MatchString(name) && !ordinaryName.MatchString(name)
}

// A Grant is a secret's value and the only origins that it may be sent to.
type Grant struct {
	Value   string
	Origins []string
}

// ValidateValue returns a fault about field if value could not be sent in a header. The usual cause is a line
// break that was pasted along with the secret.
func ValidateValue(field, value string) error {
	switch {
	case strings.ContainsFunc(value, unicode.IsControl):
		return fault.Invalid(field, "must not contain line breaks or other control characters")
	case len(value) > maxValueBytes:
		return fault.Invalid(field, "is longer than %d bytes", maxValueBytes)
	default:
		return nil
	}
}
