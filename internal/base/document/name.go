package document

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

const maxNameLength = 128

// looksLikeID matches an id. No name may look like one, as routes take either in the same segment of the
// path.
var looksLikeID = regexp.MustCompile(`^[a-z]+_[0-9a-f]{32}$`)

// ValidateName returns a fault about field unless name can be the name of a saved thing. A name has to fit in
// a URL's path, and in references such as provider/model and prompt@label.
func ValidateName(field, name string) error {
	switch {
	case name == "":
		return fault.Invalid(field, "is required")
	case utf8.RuneCountInString(name) > maxNameLength:
		return fault.Invalid(field, "is longer than %d characters", maxNameLength)
	case !utf8.ValidString(name):
		return fault.Invalid(field, "is not UTF-8")
	case strings.ContainsAny(name, "/@") || strings.ContainsFunc(name, unicode.IsControl):
		return fault.Invalid(field, "must not contain /, @ or control characters")
	case name != strings.TrimSpace(name) || strings.Trim(name, ".") == "":
		return fault.Invalid(field, "must not start or end with a space, or be only dots")
	case looksLikeID.MatchString(name):
		return fault.Invalid(field, "must not have the form of an id")
	default:
		return nil
	}
}

// DistinctNames keeps the first of each name, in order. It reuses the memory of names.
func DistinctNames(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}
