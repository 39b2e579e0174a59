package secret

import (
	"regexp"
	"strings"
	"unicode"
)

const (
	minKeyLength = 20
	// minRandomChars is how many of a key's characters must be outside words and small numbers.
	minRandomChars = 6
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

// keysIn returns the substrings of text that look like keys. Some services join an id and a key with a
// colon, so a part between colons that looks like a key is returned by itself as well.
func keysIn(text string) (keys []string) {
	if len(text) < minKeyLength {
		return nil
	}
	for candidate := range strings.FieldsFuncSeq(uuid.ReplaceAllString(text, " "), endsKey) {
		candidate = fileExtension.ReplaceAllString(candidate, "")
		if !isKey(candidate) {
			continue
		}
		keys = append(keys, candidate)
		for part := range strings.SplitSeq(candidate, ":") {
			if part != candidate && isKey(part) {
				keys = append(keys, part)
			}
		}
	}
	return keys
}

// endsKey reports whether char is one that keys do not contain, and that may stand between two values.
func endsKey(char rune) bool {
	return char <= ' ' || char > '~' || strings.ContainsRune(`,;=&?"'{}[]<>`, char)
}

// isKey reports whether the whole of text looks generated: it has one long piece that does, or enough
// short pieces that are not words.
func isKey(text string) bool {
	if len(text) < minKeyLength {
		return false
	}
	randomChars := 0
	for piece := range strings.FieldsFuncSeq(text, isSymbol) {
		if isLongAndMixed(piece) {
			return true
		}
		if !word.MatchString(piece) {
			randomChars += len(piece)
		}
	}
	return randomChars >= minRandomChars && mixesLettersAndDigits(text)
}

func isLongAndMixed(piece string) bool {
	if len(piece) < minKeyLength {
		return false
	}
	return mixesLettersAndDigits(piece) || mixesCases(piece)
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
