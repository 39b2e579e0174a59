package openapi_test

import (
	"cmp"
	"math/big"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxStringLength bounds how far a string is padded to meet a minLength.
const maxStringLength = 16 << 10

// suggested returns the values that the schemas themselves name. Defaults come first.
func suggested(parts schemas) []any {
	var defaults, others []any
	for _, s := range parts {
		if s.Default != nil && *s.Default != nil && *s.Default != "" {
			defaults = append(defaults, *s.Default)
		}
		others = append(others, s.Examples...)
		if s.Const != nil {
			others = append(others, *s.Const)
		}
		if s.Enum != nil {
			others = append(others, s.Enum.Values...)
		}
	}
	return append(defaults, others...)
}

// formatExamples uses the names and addresses that are reserved for documentation.
var formatExamples = map[string]string{
	"date-time": "2025-01-15T09:30:00Z",
	"date":      "2025-01-15",
	"time":      "09:30:00Z",
	"duration":  "P1D",
	"email":     "user1@example.com",
	"hostname":  "example.com",
	"ipv4":      "192.0.2.1",
	"ipv6":      "2001:db8::1",
	"uuid":      "00000000-0000-4000-8000-000000000001",
	"byte":      "ZGVtbw==",
}

// sampleStrings returns strings for the schemas' formats and patterns, and then a word,
// padded or cut to their lengths.
func sampleStrings(parts schemas) (values []any) {
	text := "example"
	for _, s := range parts {
		if s.Format != nil {
			values = append(values, cmp.Or(formatExamples[s.Format.Name], "https://example.com/1"))
		}
		minLength := 0
		if s.MinLength != nil {
			minLength = min(*s.MinLength, maxStringLength)
		}
		if s.Pattern != nil {
			if pattern, err := syntax.Parse(s.Pattern.String(), syntax.Perl); err == nil {
				values = append(values, pad(match(pattern), minLength))
			}
		}
		text = pad(text, minLength)
		if s.MaxLength != nil {
			text = text[:min(len(text), *s.MaxLength)]
		}
	}
	return append(values, text)
}

// pad repeats the last character of text until it has that many.
func pad(text string, length int) string {
	last, _ := utf8.DecodeLastRuneInString(text)
	return text + strings.Repeat(string(last), max(0, length-utf8.RuneCountInString(text)))
}

// match returns a short string that a regular expression matches.
func match(pattern *syntax.Regexp) string {
	switch pattern.Op {
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(pattern.Rune, 2) {
			if bounds[1] >= '1' { // which passes over spaces and most punctuation
				return string(max(bounds[0], '1'))
			}
		}
		return string(pattern.Rune[:min(1, len(pattern.Rune))])
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpRepeat:
		return strings.Repeat(match(pattern.Sub[0]), pattern.Min)
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range pattern.Sub {
			text.WriteString(match(part))
		}
		return text.String()
	case syntax.OpAlternate, syntax.OpCapture, syntax.OpPlus, syntax.OpStar, syntax.OpQuest:
		return match(pattern.Sub[0])
	default: // an anchor, which matches no text
		return ""
	}
}

// sampleNumbers returns 1, and then numbers at and beside the schemas' bounds.
func sampleNumbers(parts schemas) []any {
	values := []any{1}
	for _, s := range parts {
		step := 1.0
		if s.MultipleOf != nil {
			step, _ = s.MultipleOf.Float64()
		}
		for _, bound := range []*big.Rat{s.Minimum, s.ExclusiveMinimum, s.Maximum, s.ExclusiveMaximum, s.MultipleOf} {
			if bound != nil {
				n, _ := bound.Float64()
				values = append(values, n, n+step, n-step, n/2)
			}
		}
	}
	return values
}
