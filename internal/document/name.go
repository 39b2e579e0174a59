package document

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolroom-dev/toolroom/internal/fault"
)

const maxNameLength = 128

// CheckName checks the name of a saved thing, which has to fit in a URL path and
// in references such as provider/model and prompt@label.
func CheckName(field, name string) error {
	switch {
	case name == "":
		return fault.Invalid(field, "is required")
	case utf8.RuneCountInString(name) > maxNameLength:
		return fault.Invalid(field, "is longer than %d characters", maxNameLength)
	case strings.ContainsAny(name, "/@") || strings.ContainsFunc(name, unicode.IsControl):
		return fault.Invalid(field, "must not contain /, @ or control characters")
	case name != strings.TrimSpace(name) || strings.Trim(name, ".") == "":
		return fault.Invalid(field, "must not start or end with a space, or be only dots")
	default:
		return nil
	}
}
