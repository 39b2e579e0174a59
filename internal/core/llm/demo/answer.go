package demo

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

const (
	// notice ends every answer, so that nobody takes it for a model's.
	notice         = "(This is a scripted demo, not an LLM.)"
	maxQuoteLength = 400
)

// A result is a tool's message, with the name of the tool.
type result struct {
	tool string
	llm.Message
}

// lastResults returns the tool results that end a conversation.
func lastResults(messages []llm.Message) []result {
	start := len(messages)
	for start > 0 && messages[start-1].Role == llm.RoleTool {
		start--
	}
	var calls []llm.ToolCall
	if start > 0 {
		calls = messages[start-1].ToolCalls
	}
	var results []result
	for _, message := range messages[start:] {
		r := result{"A tool", message}
		if i := slices.IndexFunc(calls, func(c llm.ToolCall) bool { return c.ID == message.ToolCallID }); i >= 0 {
			r.tool = calls[i].Name
		}
		results = append(results, r)
	}
	return results
}

// answer returns a sentence for each result, and the notice.
func answer(results []result) string {
	if len(results) == 0 {
		return "I can only call tools and quote their results. Add a provider to get a real answer. " + notice
	}
	var text strings.Builder
	for _, r := range results {
		text.WriteString(r.sentence() + " ")
	}
	return text.String() + notice
}

func (r result) sentence() string {
	quote := oneLine(readable(r.Text()))
	if short := cut(quote, maxQuoteLength); short != quote {
		quote = short + "…"
	} else if !strings.HasSuffix(quote, ".") {
		quote += "."
	}
	switch {
	case r.IsError:
		return r.tool + " failed. " + quote
	case quote == ".":
		return r.tool + " returned nothing."
	default:
		return r.tool + " returned " + quote
	}
}

// readable turns JSON into pairs and lists without its punctuation. Other text is left alone.
func readable(text string) string {
	if !jsontext.Value(text).IsValid() {
		return text
	}
	return describe(jsontext.NewDecoder(strings.NewReader(text)))
}

// describe reads one value from a decoder whose input is known to be valid.
func describe(decoder *jsontext.Decoder) string {
	token, _ := decoder.ReadToken()
	kind := token.Kind()
	if kind != '{' && kind != '[' {
		return token.String()
	}
	var items []string
	for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		item := describe(decoder)
		if kind == '{' {
			item = strings.ReplaceAll(item, "_", " ") + ": " + describe(decoder)
		}
		items = append(items, item)
	}
	_, _ = decoder.ReadToken()
	if decoder.StackDepth() == 0 {
		return strings.Join(items, ", ")
	}
	return "(" + strings.Join(items, ", ") + ")"
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// cut returns the first n characters of text.
func cut(text string, n int) string {
	characters := []rune(text)
	return string(characters[:min(n, len(characters))])
}
