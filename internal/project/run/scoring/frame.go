package scoring

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
)

// Frame returns a value as data for a model to read: one line of JSON between two tags. No text
// in the value can close the frame, begin a line or hide, because what could pass for a tag or a
// chat template's token, and what cannot be seen, is written as JSON's escape for it. All other
// text stays as it is, and the line decodes to the value.
func Frame(tag string, value any) (string, error) {
	line, err := inertJSON(value)
	return "<" + tag + ">\n" + line + "\n</" + tag + ">", err
}

func inertJSON(value any) (string, error) {
	encoded, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return "", err
	}
	// JSON's own punctuation needs no escape, so each of these is within a string.
	text := strings.ToValidUTF8(string(encoded), "\ufffd")
	var line strings.Builder
	var previous rune
	for i, r := range text {
		if opensTag(r, text[i+utf8.RuneLen(r):]) || isHidden(r, previous) {
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&line, `\u%04x`, unit)
			}
		} else {
			line.WriteRune(r)
		}
		previous = r
	}
	return line.String(), nil
}

// angleBrackets are the less-than sign and the characters that look like it.
const angleBrackets = "<\u02c2\u1438\u2039\u227a\u2329\u276c\u276e\u2770\u27e8\u29fc\u3008\ufe64\uff1c"

var (
	// comparison matches what follows the sign in "a < b", "<5" and "<=".
	comparison = regexp.MustCompile(`^(?:[0-9=$]| [0-9A-Za-z$])`)
	// squareToken matches the rest of a token such as [/INST], which ends a turn of Mistral's models.
	squareToken = regexp.MustCompile(`^/?(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_CALLS|TOOL_RESULTS|THINK)\]`)
)

// opensTag reports whether r, with the text after it, could be read as a tag or as a token of a
// chat template. Servers of open models take such a token in a message for the real one.
func opensTag(r rune, after string) bool {
	if r == '[' {
		return squareToken.MatchString(after)
	}
	return strings.ContainsRune(angleBrackets, r) && !comparison.MatchString(after)
}

// isHidden reports whether r shows as nothing, or as a line break. A joiner or a selector that
// follows a character outside ASCII is left out of that, as emoji and Persian are spelt with them.
func isHidden(r, previous rune) bool {
	const zeroWidthNonJoiner, zeroWidthJoiner, emojiSelector = '\u200c', '\u200d', '\ufe0f'
	if r == zeroWidthNonJoiner || r == zeroWidthJoiner || r == emojiSelector {
		followsSign := previous > unicode.MaxASCII && unicode.IsGraphic(previous)
		return !followsSign || r == previous
	}
	if r <= unicode.MaxASCII {
		return unicode.IsControl(r)
	}
	return !unicode.IsGraphic(r) || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// A Question is put to a model that has no tools. Neither text is a template.
type Question struct {
	Model        string
	Instructions string
	Text         string
	Warnings     []string // for people who read the run; the model is not told them
}

// Ask prepares the run that puts a question. params has all else that the run is to have,
// such as its batch.
func (s *Service) Ask(ctx context.Context, scope auth.Scope, q Question, params engine.Params) (_ engine.Prepared, err error) {
	params.Prompt, err = s.Runs.Prompts.PreparePinned(ctx, scope, prompt.Pinned{Document: prompt.Document{Model: q.Model}}, nil,
		prompt.Message{Role: llm.RoleSystem, Content: llm.Text(q.Instructions)},
		prompt.Message{Role: llm.RoleUser, Content: llm.Text(q.Text)})
	if err != nil {
		return engine.Prepared{}, err
	}
	params.Prompt.Warnings = append(params.Prompt.Warnings, q.Warnings...)
	return s.Runs.Prepare(ctx, scope, params)
}
