package mcptool

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// minRepeat is the length from which a string is worth replacing by a pointer to its block.
const minRepeat = 64

// addStructured adds what a structured result says beyond the blocks of content,
// which are as the server sent them. Servers are told to put the same in both.
func (r *rendering) addStructured(structured jsontext.Value, blocks []jsontext.Value) {
	if len(structured) == 0 || structured.Kind() == 'n' {
		return
	}
	if repeats(r.texts, structured) || repeatsBlocks(blocks, structured) {
		return
	}
	text := replaceLong(asText(structured), func(value string) (string, bool) {
		return tool.Label("as above"), r.given[value] || r.encoded[tool.TrimDataURL(value)]
	})
	r.lines = append(r.lines, r.files.AttachFilesIn(rawjson.Unescape(text)))
}

// programData returns the JSON that a program gets of a structured result, or nil if the blocks
// serve it as well. A value that the server has only wrapped is given without the wrapper, and
// a list stays one however many blocks its items take.
func (r *rendering) programData(structured jsontext.Value, blocks []jsontext.Value) jsontext.Value {
	if len(structured) == 0 || structured.Kind() == 'n' {
		return nil
	}
	said := canonicalTexts(r.texts)
	isAllThatIsSaid := func(value jsontext.Value) bool {
		return len(blocks) == 1 && slices.Contains(said, canonicalText(value))
	}
	switch inner := unwrap(structured); {
	case isAllThatIsSaid(structured):
		return nil
	case inner == nil:
		return structured
	case isAllThatIsSaid(inner):
		return nil
	case isListOf(inner, said), len(blocks) == 0 && canonicalText(structured) == `{"result":[]}`:
		return inner
	case repeatsBlocks(blocks, structured):
		return nil
	default:
		return structured
	}
}

func canonicalTexts(texts []string) []string {
	canonical := make([]string, len(texts))
	for i, text := range texts {
		canonical[i] = rawjson.Canonical(text)
	}
	return canonical
}

// replaceLong replaces, in JSON, each long string for which replace has another.
func replaceLong(text string, replace func(string) (string, bool)) string {
	return rawjson.ReplaceStrings(text, func(quoted jsontext.Value) jsontext.Value {
		var value string
		if len(quoted) < minRepeat || decode(quoted, &value) != nil {
			return quoted
		}
		if other, ok := replace(value); ok {
			return rawjson.Quote(other)
		}
		return quoted
	})
}

// repeats reports whether the text blocks already say all that the structured
// result does. Servers wrap what is not an object, as {"result": …} or the like,
// give a list as one block for each item, and put words around JSON.
func repeats(texts []string, structured jsontext.Value) bool {
	whole := canonicalText(structured)
	said := canonicalTexts(texts)
	for i, text := range texts {
		if said[i] == whole || rawjson.Canonical(objectIn(text)) == whole {
			return true
		}
	}
	inner := unwrap(structured)
	if inner == nil {
		return false
	}
	return slices.Contains(said, canonicalText(inner)) || isListOf(inner, said)
}

// repeatsBlocks reports whether the structured result only wraps the blocks themselves.
func repeatsBlocks(blocks []jsontext.Value, structured jsontext.Value) bool {
	inner := unwrap(structured)
	if inner == nil {
		return false
	}
	said := make([]string, len(blocks))
	for i, block := range blocks {
		said[i] = canonicalText(block)
	}
	return isListOf(inner, said) || slices.Contains(said, canonicalText(inner))
}

// unwrap returns the value of an object's only member, or nil.
func unwrap(value jsontext.Value) jsontext.Value {
	if members := rawjson.ParseObject(value); len(members) == 1 {
		return members[0].Value
	}
	return nil
}

// isListOf reports whether value is a list of just the items that have these canonical
// texts.
func isListOf(value jsontext.Value, texts []string) bool {
	list := boundedList{limit: len(texts) + 1}
	return decode(value, &list) == nil && len(list.items) > 0 &&
		slices.EqualFunc(texts, list.items, func(text string, item jsontext.Value) bool { return text == canonicalText(item) })
}

// objectIn returns text from its first opening brace to its last closing one.
func objectIn(text string) string {
	start := strings.IndexByte(text, '{')
	end := strings.LastIndexByte(text, '}')
	if 0 <= start && start < end {
		return text[start : end+1]
	}
	return text
}

// canonicalText returns what a text block would hold to say the same as value, in a form
// that can be compared.
func canonicalText(value jsontext.Value) string {
	var text string
	if value.Kind() != '"' || decode(value, &text) != nil {
		text = string(value)
	}
	return rawjson.Canonical(text)
}
