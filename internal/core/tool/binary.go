package tool

import (
	"strings"
	"unicode/utf8"
)

// LooksBinary reports whether data that is offered as text is a file of another
// kind. Text in the wrong character set, or with a few stray bytes, is still text.
func LooksBinary(data string) bool {
	const sample = 8 << 10
	var chars, controls, unreadable int
	for _, char := range data[:min(len(data), sample)] {
		chars++
		switch {
		case char == utf8.RuneError:
			unreadable++
		case NeverInText(char):
			controls++
		}
	}
	separatedText := unreadable == 0 && !strings.Contains(data, "\x00") // such as FIX, whose fields end in \x01
	return strings.HasPrefix(data, "%PDF-") || controls > 2 && !separatedText && 10*(controls+unreadable) > chars
}

// NeverInText reports whether char is a control character that neither prose nor a
// terminal's output has a use for.
func NeverInText(char rune) bool {
	return char < ' ' && !strings.ContainsRune("\a\b\t\n\v\f\r\x1b", char)
}
