package demo

import (
	"regexp"
	"strings"
)

const (
	maxSubjectLength = 200
	preposition      = `(?:^|\s)(?i:in|for|about|of|at|to|on|near|named|called)\s+`
)

var (
	quoted      = regexp.MustCompile("[\"“`]([^\"”`\n]+)[\"”`]")
	properName  = regexp.MustCompile(preposition + `(\p{Lu}.*)`)
	complement  = regexp.MustCompile(preposition + `(\S.*)`)
	sentenceEnd = regexp.MustCompile(`(\pL{4}|\pN)\.\s.*|[?!;].*`) // not the dot of "St. Louis"
	timeWords   = regexp.MustCompile(`(?i)(,?\s+(today|tonight|tomorrow|right now|now|please))*[\s.]*$`)
)

// subject guesses what a message is about: what it quotes, or else what follows
// a preposition, or else all of it.
func subject(message string) string {
	if match := quoted.FindStringSubmatch(message); match != nil {
		return cut(match[1], maxSubjectLength)
	}
	for _, pattern := range []*regexp.Regexp{properName, complement} {
		if match := pattern.FindStringSubmatch(message); match != nil {
			message = sentenceEnd.ReplaceAllString(match[1], "$1")
			break
		}
	}
	message = strings.Trim(cut(oneLine(message), maxSubjectLength), "?! ")
	return timeWords.ReplaceAllString(message, "")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// cut returns the first n characters of text.
func cut(text string, n int) string {
	for i := range text {
		if n == 0 {
			return text[:i]
		}
		n--
	}
	return text
}
