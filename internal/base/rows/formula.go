package rows

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var negativeNumber = regexp.MustCompile(`^-\d+([.,]\d+)*([eE][-+]?\d+)?$`)

// likeFormula reports whether a spreadsheet might run text. It looks past
// apostrophes, so that escaping can be undone exactly.
func likeFormula(text string) bool {
	text = strings.TrimLeft(text, "'")
	if strings.HasPrefix(text, "\t") || strings.HasPrefix(text, "\r") {
		return true
	}
	text = strings.TrimLeftFunc(text, func(c rune) bool { return unicode.IsSpace(c) || unicode.IsControl(c) })
	first, _ := utf8.DecodeRuneInString(text)
	return strings.ContainsRune("=+-@＝＋－＠", first) && !negativeNumber.MatchString(text)
}

func escapeFormula(text string) string {
	if likeFormula(text) {
		return "'" + text
	}
	return text
}

func unescapeFormula(text string) string {
	if strings.HasPrefix(text, "'") && likeFormula(text) {
		return text[1:]
	}
	return text
}
