package rows

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var negativeNumber = regexp.MustCompile(`^-\d+([.,]\d+)*([eE][-+]?\d+)?$`)

// likeFormula reports whether a spreadsheet might run text as a formula. It looks past any apostrophes at
// the start, so that text which has one of its own gains another, and unescapeFormula can undo the escape
// exactly.
func likeFormula(text string) bool {
	text = strings.TrimLeft(text, "'")
	if strings.HasPrefix(text, "\t") || strings.HasPrefix(text, "\r") {
		return true
	}
	text = strings.TrimLeftFunc(text, func(c rune) bool { return unicode.IsSpace(c) || unicode.IsControl(c) })
	first, _ := utf8.DecodeRuneInString(text)
	return strings.ContainsRune("=+-@＝＋－＠", first) && !negativeNumber.MatchString(text)
}

// escapeFormula puts an apostrophe in front of text that a spreadsheet might run, which makes it show the
// text instead.
func escapeFormula(text string) string {
	if likeFormula(text) {
		return "'" + text
	}
	return text
}

// unescapeFormula undoes escapeFormula, so that an export can be uploaded again.
func unescapeFormula(text string) string {
	if strings.HasPrefix(text, "'") && likeFormula(text) {
		return text[1:]
	}
	return text
}
