package demo

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// chooseTools returns the tools to call for a user's message: the one that the choice
// names, or else all that the message names, or else the search for more tools, or else the
// one that fits its words best. Case does not count in the message, as a name may begin a sentence.
func chooseTools(tools []llm.Tool, choice llm.ToolChoice, message string) []llm.Tool {
	if choice.Mode == llm.ToolsNone {
		return nil
	}
	names := map[string]bool{}
	for _, name := range toolName.FindAllString(strings.ToLower(message), -1) {
		names[name] = true
	}
	var named []llm.Tool
	for _, t := range tools {
		if t.Name == choice.Name {
			return []llm.Tool{t}
		}
		if names[strings.ToLower(t.Name)] && isForTheTask(t) {
			named = append(named, t)
		}
	}
	if len(named) > 0 {
		return named
	}
	if i := slices.IndexFunc(tools, isSearch); i >= 0 {
		return tools[i : i+1]
	}
	tools = slices.DeleteFunc(slices.Clone(tools), func(t llm.Tool) bool { return !isForTheTask(t) })
	if len(tools) == 0 {
		return nil
	}
	return []llm.Tool{bestMatch(tools, keywords(message))}
}

// bestMatch returns the first of the tools that share most keywords with a message.
// A word of a tool's name counts for more than one of its description.
func bestMatch(tools []llm.Tool, said map[string]bool) llm.Tool {
	const nameWeight = 3
	shared := func(text string) (n int) {
		for word := range keywords(text) {
			if said[word] {
				n++
			}
		}
		return n
	}
	best, bestScore := tools[0], 0
	for _, t := range tools {
		if score := nameWeight*shared(t.Name) + shared(t.Description); score > bestScore {
			best, bestScore = t, score
		}
	}
	return best
}

var (
	toolName = regexp.MustCompile(`\w+([.-]\w+)*`)
	word     = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\pL+`) // splits snake_case and camelCase too
	stopWord = regexp.MustCompile(`^(..?|the|and|for|what|with|from|this|that|are|you)$`)
)

// keywords returns the set of words in text that carry meaning, in lower case and singular.
func keywords(text string) map[string]bool {
	found := map[string]bool{}
	for _, w := range word.FindAllString(text, -1) {
		if w = strings.ToLower(w); !stopWord.MatchString(w) {
			found[strings.TrimSuffix(w, "s")] = true
		}
	}
	return found
}

const preposition = `(?:^|\s)(?i:in|for|about|of|at|to|on|near|named|called)\s+`

var (
	quoted = regexp.MustCompile("[\"“`]([^\"”`\n]+)[\"”`]")
	// subjectPatterns capture a proper name after a preposition, or else anything after one.
	subjectPatterns = []*regexp.Regexp{
		regexp.MustCompile(preposition + `(\p{Lu}.*)`),
		regexp.MustCompile(preposition + `(\S.*)`),
	}
	sentenceEnd = regexp.MustCompile(`(\pL{4}|\pN)\.\s.*|[?!;].*`) // but not the dot of "St. Louis"
	timeWords   = regexp.MustCompile(`(?i)(,?\s+(today|tonight|tomorrow|right now|now|please))*[\s.?!]*$`)
)

// subject guesses what a message is about. It is the text for a call's arguments.
func subject(message string) string {
	const maxLength = 200
	if found := quoted.FindStringSubmatch(message); found != nil {
		return cut(found[1], maxLength)
	}
	for _, pattern := range subjectPatterns {
		if found := pattern.FindStringSubmatch(message); found != nil {
			message = sentenceEnd.ReplaceAllString(found[1], "$1")
			break
		}
	}
	return timeWords.ReplaceAllString(cut(oneLine(message), maxLength), "")
}
