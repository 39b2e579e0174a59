package demo

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// choose returns the tools to call for a user's message.
func choose(tools []llm.Tool, choice llm.ToolChoice, message string) []llm.Tool {
	if choice.Mode == llm.ToolsNone || len(tools) == 0 {
		return nil
	}
	said := words(message)
	var named []llm.Tool
	for _, t := range tools {
		if t.Name == choice.Name {
			return []llm.Tool{t}
		}
		if mentions(said, t.Name) {
			named = append(named, t)
		}
	}
	if len(named) > 0 {
		return withoutFragments(named, said)
	}
	return []llm.Tool{bestMatch(tools, said)}
}

func mentions(said []string, name string) bool {
	return strings.Contains(phrase(said), phrase(words(name)))
}

// withoutFragments drops a tool that is mentioned only as part of another's
// name, as get_user is by "call get_user_orders".
func withoutFragments(named []llm.Tool, said []string) []llm.Tool {
	return slices.DeleteFunc(slices.Clone(named), func(t llm.Tool) bool {
		rest, own := phrase(said), phrase(words(t.Name))
		for _, other := range named {
			if longer := phrase(words(other.Name)); len(longer) > len(own) {
				rest = strings.ReplaceAll(rest, longer, " | ")
			}
		}
		return !strings.Contains(rest, own)
	})
}

func phrase(words []string) string { return " " + strings.Join(words, " ") + " " }

// bestMatch returns the first of the tools that share most with the message. A
// word of the name counts for more than one of the description.
func bestMatch(tools []llm.Tool, said []string) llm.Tool {
	const nameWeight = 3
	stems := stemSet(said)
	shared := func(text string) (n int) {
		for stem := range stemSet(words(text)) {
			if stems[stem] {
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
	camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	word      = regexp.MustCompile(`[\pL\pN]+`)
	filler    = regexp.MustCompile(`^(..?|the|and|for|what|with|from|this|that|are|you)$`)
)

// words splits prose, snake_case and camelCase alike, in lower case.
func words(text string) []string {
	return word.FindAllString(strings.ToLower(camelHump.ReplaceAllString(text, "$1 $2")), -1)
}

func stemSet(words []string) map[string]bool {
	stems := map[string]bool{}
	for _, w := range words {
		if !filler.MatchString(w) {
			stems[strings.TrimSuffix(w, "s")] = true
		}
	}
	return stems
}
