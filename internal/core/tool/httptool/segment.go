package httptool

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxEncodings is how many layers of percent-encoding a segment may have.
const maxEncodings = 8

// ValidateSegment refuses escaped text that, put in a path, could make it mean another
// path. Its slashes are escaped, but many servers undo that before they resolve dots, and
// each proxy on the way may undo one more layer. The error's subject is the argument.
func ValidateSegment(escaped string) error {
	text := escaped
	for range maxEncodings {
		decoded := norm.NFKC.String(percentEscape.ReplaceAllStringFunc(text, decodeEscape))
		if isEmptyOrClimbs(decoded) {
			return errors.New(`is part of the path, and must not be empty or have "." or ".." as a segment`)
		}
		if decoded == text {
			return nil
		}
		text = decoded
	}
	return errors.New("is part of the path, and must not be percent-encoded over and over")
}

// percentEscape also matches two forms that only some servers read: %u002e, and ASCII as
// two bytes of UTF-8.
var percentEscape = regexp.MustCompile(`%(?i:u[0-9a-f]{4}|c[01]%[89ab][0-9a-f]|[0-9a-f]{2})`)

func decodeEscape(escape string) string {
	number, _ := strconv.ParseUint(strings.ReplaceAll(strings.TrimLeft(escape, "%uU"), "%", ""), 16, 16)
	switch {
	case len(escape) == len("%2e"):
		return string([]byte{byte(number)})
	case strings.Count(escape, "%") == 2:
		return string(rune(number>>8&1<<6 | number&0x3f))
	default:
		return string(rune(number))
	}
}

func isEmptyOrClimbs(decoded string) bool {
	visible := strings.Map(func(char rune) rune {
		if char != 0 && (unicode.IsSpace(char) || unicode.IsControl(char)) {
			return -1 // parsers of URLs drop these
		}
		return char
	}, decoded)
	segments := strings.FieldsFunc(visible, func(char rune) bool { return char == '/' || char == '\\' })
	return len(segments) == 0 || slices.ContainsFunc(segments, func(segment string) bool {
		if end := strings.IndexAny(segment, ";?#\x00"); end >= 0 {
			segment = segment[:end]
		}
		return segment == "." || segment == ".."
	})
}
