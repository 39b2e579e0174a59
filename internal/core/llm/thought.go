package llm

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// CutThought splits text at a </think> that no <think> has opened, into the reasoning before
// it and the answer after it. It finds nothing in a text that only mentions the tag: in a
// sentence, in quotes, in code or in JSON. The answer is then the whole text.
func CutThought(text string) (thought, answer string, found bool) {
	thought, answer, found = strings.Cut(text, "</think>")
	if !found || strings.Contains(thought, "<think>") {
		return "", text, false
	}
	onlyMentioned := endsMidSentence(thought) || endsInCodeBlock(thought) || jsontext.Value(text).IsValid()
	if onlyMentioned {
		return "", text, false
	}
	return strings.TrimSpace(thought), strings.TrimLeft(answer, " \t\r\n"), true
}

// endsMidSentence reports whether text ends in a space, a quote or a bracket. A tag that
// follows one of those is being talked about, not used.
func endsMidSentence(text string) bool {
	return strings.TrimRight(text, " `'\"“‘(*") != text
}

func endsInCodeBlock(text string) bool { return strings.Count(text, "```")%2 == 1 }
