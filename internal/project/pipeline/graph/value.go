package graph

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// Null is the value of an optional field that was left empty.
const Null = "null"

// Accept validates a value that a person or the document gives a field, and returns its
// stored form. Its fault has no location, and a message that completes a sentence about
// the value, such as "must be true or false".
func (f *CompiledField) Accept(value jsontext.Value) (jsontext.Value, error) {
	if f.isBlank(value) {
		if f.Optional {
			return jsontext.Value(Null), nil
		}
		return nil, fault.Invalid("", "is required")
	}
	if f.Type == JSON {
		return f.acceptJSON(value)
	}
	stored, fits := f.acceptScalar(value)
	if !fits {
		return nil, fault.Invalid("", "must be %s", f.Expects())
	}
	return stored, nil
}

// isBlank reports whether a value leaves the field empty. To a JSON field, the empty
// string is a value like any other.
func (f *Field) isBlank(value jsontext.Value) bool {
	if len(value) == 0 || value.Kind() == 'n' {
		return true
	}
	return f.Type != JSON && strings.TrimSpace(document.AsText(value)) == ""
}

func (f *CompiledField) acceptJSON(value jsontext.Value) (jsontext.Value, error) {
	if err := f.schema.ValidateValue(value); err != nil {
		return nil, fault.Invalid("", "must be JSON that fits the field: %v", err)
	}
	value = value.Clone()
	return value, value.Compact()
}

// acceptScalar is Accept for every type but JSON. A rating is stored without a fraction,
// and an option in the letter case that the field has it in.
func (f *Field) acceptScalar(value jsontext.Value) (stored jsontext.Value, fits bool) {
	kind := value.Kind()
	text := document.AsText(value)
	number, err := strconv.ParseFloat(text, 64)
	isNumber := kind == '0' && err == nil

	switch f.Type {
	case Boolean:
		return value, kind == 't' || kind == 'f'
	case Number:
		return value, isNumber
	case Rating:
		isWhole := isNumber && number == math.Trunc(number)
		isOnScale := 1 <= number && number <= float64(f.Scale())
		return jsontext.Value(strconv.Itoa(int(number))), isWhole && isOnScale
	case DateTime:
		_, isTime := parseTime(text)
		return value, isTime
	case Select:
		i := slices.IndexFunc(f.Options, func(option string) bool { return strings.EqualFold(option, text) })
		if i < 0 {
			return nil, false
		}
		return rawjson.Quote(f.Options[i]), true
	case ShortText:
		return value, kind == '"' && !strings.ContainsAny(text, "\r\n")
	default:
		return value, kind == '"'
	}
}

// parseTime reads a date or a time. One that has no zone is in UTC.
func parseTime(text string) (time.Time, bool) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// Expects describes the values that the field takes, for people and for models.
func (f *Field) Expects() string {
	switch f.Type {
	case ShortText:
		return "one line of text"
	case Boolean:
		return "true or false"
	case Number:
		return "a number in digits, such as 1234.5"
	case Rating:
		return fmt.Sprintf("a whole number from 1 to %d", f.Scale())
	case DateTime:
		return "a date such as 2026-03-31, or a time such as 2026-03-31T14:00:00Z"
	case Select:
		return "one of: " + strings.Join(f.Options, " | ")
	case JSON:
		if f.Schema != nil {
			return "JSON that matches this schema: " + string(f.Schema)
		}
		return "JSON"
	default:
		return "text"
	}
}

// Instruction returns what is added to a field's prompt to tell the model of its type.
// It is empty for text.
func (f *Field) Instruction() string {
	if f.Type.isText() {
		return ""
	}
	return "Your final answer must be only " + f.Expects()
}

// Read is Accept for a model's answer. It ignores the wrapping that models add, such
// as a code fence or quotes. Long text keeps its fence, which may be meant.
func (f *CompiledField) Read(answer string) (jsontext.Value, error) {
	text := strings.TrimSpace(answer)
	if f.Type != LongText {
		text = withoutFence(text)
	}
	switch {
	case f.Type.isText():
		return f.Accept(rawjson.Quote(text))
	case f.Type == JSON:
		return f.Accept(jsontext.Value(text))
	default:
		return f.readScalar(text)
	}
}

// fenced matches a text from an opening fence of Markdown to a closing one, and captures
// what is between them.
var fenced = regexp.MustCompile("(?s)^```[\\w+#-]*[ \\t]*\\r?\\n(.*?)\\r?\\n?```$")

// withoutFence returns the contents of a text that is one fenced block of Markdown,
// and any other text as it is.
func withoutFence(text string) string {
	match := fenced.FindStringSubmatch(text)
	if match == nil || strings.Contains(match[1], "\n```") {
		return text
	}
	return match[1]
}

// readScalar is Read for a boolean, a number, a rating, a time or an option.
func (f *CompiledField) readScalar(text string) (jsontext.Value, error) {
	// An option may itself have the punctuation that is trimmed below.
	if value, err := f.Accept(rawjson.Quote(text)); err == nil {
		return value, nil
	}
	text = strings.TrimRight(strings.TrimLeft(text, "\"'`*"), "\"'`*.")
	if f.Type == Boolean {
		text = strings.NewReplacer("yes", "true", "no", "false").Replace(strings.ToLower(text))
	}
	if value := jsontext.Value(text); value.IsValid() && value.Kind() != 'n' {
		return f.Accept(value)
	}
	return f.Accept(rawjson.Quote(text))
}
