package secret

import (
	"regexp"
	"strings"
	"unicode"
)

const (
	minKeyLength = 20
	// minNoise is how many of a key's characters must be outside words and small numbers.
	minNoise = 6
)

var (
	uuid          = regexp.MustCompile(`(?i)\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b`)
	fileExtension = regexp.MustCompile(`\.[a-z]{2,5}$`)

	// word matches what names, dates and versions are made of, such as report2024,
	// getUserById, 20241022, 01T00, 70b and v1beta1.
	word = regexp.MustCompile(`^(` +
		`([A-Z]?[a-z]+|[A-Z]{1,3})([A-Z][a-z]+)*[A-Z]{0,3}\d{0,4}|` +
		`\d{1,4}([A-Za-z]\d{0,2})?|(19|20)\d{6}|v\d+[a-z]+\d*)$`)
)

// LooksLikeKey reports whether text holds what may be a generated key: 20 or more
// characters in a row that mix letters and digits, and are neither a UUID nor a
// name made of words, such as annual-report-2024-final.
func LooksLikeKey(text string) bool { return len(keysIn(text)) > 0 }

// keysIn returns the stretches of text that look like keys. Some services join
// an id and a key with a colon, so such a part is returned by itself as well.
func keysIn(text string) (keys []string) {
	if len(text) < minKeyLength {
		return nil
	}
	for stretch := range strings.FieldsFuncSeq(uuid.ReplaceAllString(text, " "), endsKey) {
		if stretch = fileExtension.ReplaceAllString(stretch, ""); !isKey(stretch) {
			continue
		}
		keys = append(keys, stretch)
		for part := range strings.SplitSeq(stretch, ":") {
			if part != stretch && isKey(part) {
				keys = append(keys, part)
			}
		}
	}
	return keys
}

func endsKey(char rune) bool {
	return char <= ' ' || char > '~' || strings.ContainsRune(`,;=&?"'{}[]<>`, char)
}

func isKey(text string) bool {
	if len(text) < minKeyLength {
		return false
	}
	noise := 0
	for piece := range strings.FieldsFuncSeq(text, isSign) {
		if len(piece) >= minKeyLength && (mixesLettersAndDigits(piece) || mixesCases(piece)) {
			return true
		}
		if !word.MatchString(piece) {
			noise += len(piece)
		}
	}
	return noise >= minNoise && mixesLettersAndDigits(text)
}

func mixesLettersAndDigits(text string) bool {
	return strings.ContainsFunc(text, unicode.IsLetter) && strings.ContainsFunc(text, unicode.IsDigit)
}

// mixesCases reports whether about half of text is in capitals, as in a key that
// happens to have no digit.
func mixesCases(text string) bool {
	capitals := 0
	for _, char := range text {
		if unicode.IsUpper(char) {
			capitals++
		}
	}
	return 3*capitals > len(text) && 3*capitals < 2*len(text)
}
