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

// A Source is a well-formed document, converted to JSON, that can tell on which line of the original text
// each field was.
type Source struct {
	JSON  jsontext.Value
	marks []lineMark // nil if JSON is the original text
}

// Text returns a file's content as UTF-8, without a byte-order mark. It converts UTF-16 that has such a
// mark, and refuses any other encoding with the line of the first bad byte.
func Text(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err == nil && utf8.Valid(text) {
		return text, nil
	}
	firstInvalid := bytes.IndexRune(text, utf8.RuneError)
	return nil, &fault.Error{
		Kind:    fault.KindMalformed,
		Line:    lineAt(text, int64(firstInvalid)),
		Message: "the text is not UTF-8; save it as UTF-8",
	}
}

// looksLikeJSON tells JSON from YAML's {flow: style}. The YAML parser cannot
// serve for both, as it refuses some of JSON's escapes.
var looksLikeJSON = regexp.MustCompile(`^\s*(//.*\s*)*\{\s*["/]`)

// Parse reads the content of a JSON or YAML file, and tells which it is from how it starts.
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

// ParseJSON checks that UTF-8 text starts with a JSON value that is within the limits. It does not look
// past the value: Decode refuses any text that follows.
func ParseJSON(text []byte, limits Limits) (*Source, error) {
	if len(text) > limits.MaxBytes {
		return nil, limits.tooLarge()
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
	for values := 0; values == 0 || decoder.StackDepth() > 0; {
		parent, tokensRead := decoder.StackIndex(decoder.StackDepth())
		isName := parent == '{' && tokensRead%2 == 0 // or the brace that ends the object
		token, err := decoder.ReadToken()
		if err != nil {
			return nil, syntaxFault(text, err)
		}
		if !isName && token.Kind() != ']' {
			values++
		}
		if err := limits.ValidateCount(values); err != nil {
			return nil, err
		}
		if decoder.StackDepth() > limits.MaxDepth {
			return nil, limits.tooDeep(lineAt(text, decoder.InputOffset()))
		}
	}
	return &Source{JSON: text}, nil
}

// Decode reads the document into v as the package's Decode does, and adds the line to an error.
func (s *Source) Decode(v any) error { return s.Locate(Decode(s.JSON, v)) }
