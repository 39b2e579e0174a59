package demo

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

const (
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
		return r.tool + " failed with an error: " + strings.TrimPrefix(quote, "Error: ")
	case quote == ".":
		return r.tool + " returned nothing."
	default:
		return r.tool + " returned " + quote
	}
}

// readable spells JSON as pairs and lists in words. Other text is left alone.
func readable(text string) string {
	if !jsontext.Value(text).IsValid() {
		return text
	}
	return spell(jsontext.NewDecoder(strings.NewReader(text)))
}

// spell reads one value from a decoder whose input is known to be valid.
func spell(decoder *jsontext.Decoder) string {
	token, _ := decoder.ReadToken()
	kind := token.Kind()
	if kind != '{' && kind != '[' {
		return token.String()
	}
	var items []string
	for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		item := spell(decoder)
		if kind == '{' {
			item = strings.ReplaceAll(item, "_", " ") + ": " + spell(decoder)
		}
		items = append(items, item)
	}
	_, _ = decoder.ReadToken()
	if decoder.StackDepth() == 0 {
		return strings.Join(items, ", ")
	}
	return "(" + strings.Join(items, ", ") + ")"
}
