package document

import (
	"bytes"
	"regexp"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// A Source is a well-formed document, as JSON, that remembers its lines.
type Source struct {
	JSON  jsontext.Value
	marks []mark // nil if JSON is the original text
}

// Text returns a file's text as UTF-8. A byte-order mark tells UTF-16.
func Text(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err == nil && utf8.Valid(text) {
		return text, nil
	}
	valid := bytes.IndexRune(text, utf8.RuneError)
	return nil, &fault.Error{
		Kind:    fault.KindMalformed,
		Line:    lineAt(text, int64(valid)),
		Message: "the text is not UTF-8; save it as UTF-8",
	}
}

// looksLikeJSON tells JSON from YAML's {flow: style}. The YAML parser cannot
// serve for both, as it refuses some of JSON's escapes.
var looksLikeJSON = regexp.MustCompile(`^\s*(//.*\s*)*\{\s*["/]`)

// Parse reads a file of JSON or YAML.
func Parse(data []byte, limits Limits) (*Source, error) {
	if len(data) > limits.MaxBytes {
		return nil, limits.tooLarge()
	}
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	if looksLikeJSON.Match(text) {
		return ParseJSON(text, limits)
	}
	return parseYAML(text, limits)
}

// ParseJSON reads UTF-8 JSON. Text after the value is found by Decode.
func ParseJSON(text []byte, limits Limits) (*Source, error) {
	if len(text) > limits.MaxBytes {
		return nil, limits.tooLarge()
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
	for values := 0; values == 0 || decoder.StackDepth() > 0; {
		within, read := decoder.StackIndex(decoder.StackDepth())
		token, err := decoder.ReadToken()
		if err != nil {
			return nil, syntaxFault(text, err)
		}
		if isName := within == '{' && read%2 == 0; !isName && token.Kind() != ']' {
			values++
		}
		if err := limits.CheckValues(values); err != nil {
			return nil, err
		}
		if decoder.StackDepth() > limits.MaxDepth {
			return nil, limits.tooDeep(lineAt(text, decoder.InputOffset()))
		}
	}
	return &Source{JSON: text}, nil
}

// Decode is the package's Decode, with the line in its error.
func (s *Source) Decode(v any) error { return s.Locate(Decode(s.JSON, v)) }
