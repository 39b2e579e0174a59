package llm

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// CutThought cuts text around a </think> that ends reasoning which no <think> has opened.
// It finds nothing in a text that only mentions the tag: in a sentence, in quotes, in code or in JSON.
func CutThought(text string) (thought, answer string, found bool) {
	thought, answer, found = strings.Cut(text, "</think>")
	if !found || strings.Contains(thought, "<think>") || mentionFollows(thought) || jsontext.Value(text).IsValid() {
		return "", text, false
	}
	return strings.TrimSpace(thought), strings.TrimLeft(answer, " \t\r\n"), true
}

// mentionFollows reports whether a tag after this text would be a word of it.
func mentionFollows(text string) bool {
	inCode := strings.Count(text, "```")%2 == 1
	return inCode || strings.TrimRight(text, " `'\"“‘(*") != text
}
