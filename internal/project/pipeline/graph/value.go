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

// Accept returns a value that a person or the document gives a field, in its
// stored form. Its fault names no field.
func (s *Slot) Accept(value jsontext.Value) (jsontext.Value, error) {
	blank := len(value) == 0 || value.Kind() == 'n' || s.Type != JSON && strings.TrimSpace(document.AsText(value)) == ""
	switch {
	case blank && s.Optional:
		return jsontext.Value(Null), nil
	case blank:
		return nil, fault.Invalid("", "is required")
	case s.Type == JSON:
		return s.acceptJSON(value)
	}
	if accepted := s.scalar(value); accepted != nil {
		return accepted, nil
	}
	return nil, fault.Invalid("", "must be %s", s.Wanted())
}

func (s *Slot) acceptJSON(value jsontext.Value) (jsontext.Value, error) {
	if err := s.schema.ValidateValue(value); err != nil {
		return nil, fault.Invalid("", "must be JSON that fits the field: %v", err)
	}
	value = value.Clone()
	return value, value.Compact()
}

// scalar returns nil for a value that is not of the field's type.
func (s *Slot) scalar(value jsontext.Value) jsontext.Value {
	kind, text := value.Kind(), document.AsText(value)
	number, err := strconv.ParseFloat(text, 64)
	var fits bool
	switch isNumber := kind == '0' && err == nil; s.Type {
	case Boolean:
		fits = kind == 't' || kind == 'f'
	case Number:
		fits = isNumber
	case Rating:
		fits = isNumber && number == math.Trunc(number) && 1 <= number && number <= float64(s.Scale())
		value = jsontext.Value(strconv.Itoa(int(number)))
	case DateTime:
		_, fits = parseTime(text)
	case Select:
		i := slices.IndexFunc(s.Options, func(option string) bool { return strings.EqualFold(option, text) })
		fits, value = i >= 0, rawjson.Quote(s.Options[max(i, 0)])
	case ShortText:
		fits = kind == '"' && !strings.ContainsAny(text, "\r\n")
	default:
		fits = kind == '"'
	}
	if !fits {
		return nil
	}
	return value
}

// parseTime takes a time without a zone for UTC.
func parseTime(text string) (time.Time, bool) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// Wanted describes the values that the field takes, for people and for models.
func (f *Field) Wanted() string {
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

// Instruction is what a model is told of the field's type, if that is not text.
func (f *Field) Instruction() string {
	if f.Type == ShortText || f.Type == LongText || f.Type == Code {
		return ""
	}
	return "Your final answer must be only " + f.Wanted()
}

var fenced = regexp.MustCompile("(?s)^```[\\w+#-]*[ \\t]*\\r?\\n(.*?)\\r?\\n?```$")

// Read is Accept for a model's answer. It passes over the wrapping that models add.
func (s *Slot) Read(answer string) (jsontext.Value, error) {
	text := strings.TrimSpace(answer)
	if match := fenced.FindStringSubmatch(text); match != nil && s.Type != LongText && !strings.Contains(match[1], "\n```") {
		text = match[1]
	}
	switch s.Type {
	case ShortText, LongText, Code:
		return s.Accept(rawjson.Quote(text))
	case JSON:
		return s.Accept(jsontext.Value(text))
	default:
		return s.readScalar(text)
	}
}

func (s *Slot) readScalar(text string) (jsontext.Value, error) {
	if value, err := s.Accept(rawjson.Quote(text)); err == nil { // an option may have the signs that follow
		return value, nil
	}
	text = strings.TrimRight(strings.TrimLeft(text, "\"'`*"), "\"'`*.")
	if s.Type == Boolean {
		text = strings.NewReplacer("yes", "true", "no", "false").Replace(strings.ToLower(text))
	}
	if value := jsontext.Value(text); value.IsValid() && value.Kind() != 'n' {
		return s.Accept(value)
	}
	return s.Accept(rawjson.Quote(text))
}
