package tool

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// The validator compares numbers exactly, as fractions, so a few bytes such as
// 1e999999 would cost it seconds. No real argument comes near these.
const (
	maxNumberLength   = 400
	maxExponentDigits = 3
)

// parseValue reads JSON into the form that the validator takes. It refuses a
// repeated key, which the validator and the backend might read differently.
func parseValue(text jsontext.Value, maxDepth int) (any, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
	tree, err := readValue(decoder, maxDepth)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errors.New("the text ends too early")
	}
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("more text follows the first value")
	}
	return tree, nil
}

// readValue reads the decoder's next value, with all that is nested in it.
func readValue(decoder *jsontext.Decoder, maxDepth int) (any, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	if decoder.StackDepth() > maxDepth {
		return nil, fmt.Errorf("it nests deeper than the limit of %d levels", maxDepth)
	}
	switch token.Kind() {
	case '{':
		return readObject(decoder, maxDepth)
	case '[':
		return readArray(decoder, maxDepth)
	case '0':
		return parseNumber(token.String())
	case '"':
		return token.String(), nil
	case 'n':
		return nil, nil
	default:
		return token.Bool(), nil
	}
}

// readObject reads the members of an object whose opening brace has been read.
func readObject(decoder *jsontext.Decoder, maxDepth int) (any, error) {
	object := map[string]any{}
	for {
		token, err := decoder.ReadToken()
		if err != nil || token.Kind() == '}' {
			return object, err
		}
		name := token.String()
		if object[name], err = readValue(decoder, maxDepth); err != nil {
			return nil, err
		}
	}
}

// readArray reads the items of an array whose opening bracket has been read.
func readArray(decoder *jsontext.Decoder, maxDepth int) (any, error) {
	array := []any{}
	for decoder.PeekKind() != ']' {
		item, err := readValue(decoder, maxDepth)
		if err != nil {
			return nil, err
		}
		array = append(array, item)
	}
	_, err := decoder.ReadToken()
	return array, err
}

// parseNumber keeps a number's digits, and refuses one that would be costly to compare.
func parseNumber(text string) (any, error) {
	exponent := ""
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		exponent = strings.TrimLeft(text[i+1:], "+-0")
	}
	if len(text) > maxNumberLength || len(exponent) > maxExponentDigits {
		return nil, errors.New("a number is out of range")
	}
	return stdjson.Number(text), nil
}
