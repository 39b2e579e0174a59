package tool

import (
	"strings"
	"unicode/utf8"
)

// LooksBinary reports whether data that is offered as text is a file of another
// kind. Text in the wrong character set, or with a few stray bytes, is still text.
func LooksBinary(data string) bool {
	const (
		sampleBytes      = 8 << 10
		maxStrayControls = 2
	)
	if strings.HasPrefix(data, "%PDF-") {
		return true
	}
	var chars, controls, unreadable int
	for _, char := range data[:min(len(data), sampleBytes)] {
		chars++
		switch {
		case char == utf8.RuneError:
			unreadable++
		case IsBinaryControl(char):
			controls++
		}
	}
	if controls <= maxStrayControls {
		return false
	}
	// Some text formats use a control character as a separator: FIX ends each field in \x01.
	if unreadable == 0 && !strings.Contains(data, "\x00") {
		return false
	}
	return 10*(controls+unreadable) > chars // more than a tenth is not text
}

// IsBinaryControl reports whether char is a control character that neither prose nor a
// terminal's output has a use for.
func IsBinaryControl(char rune) bool {
	return char < ' ' && !strings.ContainsRune("\a\b\t\n\v\f\r\x1b", char)
}
