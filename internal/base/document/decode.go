// Package document owns the reading of what people write in JSON or YAML.
//
// Parse and ReadFile turn either into a Source, which is JSON that remembers the lines it came from, and
// refuse a document that is past its Limits. Decode then fills a Go value from the JSON and refuses any
// field that the value lacks. Rewrite goes the other way: it puts a changed value back into a file and
// keeps the file's comments.
//
// Errors are of the type *fault.Error. They name the field and the line but never quote a value, which may
// be a secret.
package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// Decode reads JSON into v and refuses fields that v lacks. The error is a
// *fault.Error. An UnmarshalJSON method may return one too, and the path that it
// names is taken to start at the method's own value.
func Decode(data []byte, v any, options ...json.Options) error {
	err := json.Unmarshal(data, v, json.RejectUnknownMembers(true), json.JoinOptions(options...))
	if err == nil {
		return nil
	}
	mismatch, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return syntaxFault(data, err)
	}
	field := FieldPath(mismatch.JSONPointer)
	if own, ok := errors.AsType[*fault.Error](mismatch.Err); ok {
		return fault.Under(field, own)
	}
	if errors.Is(mismatch.Err, json.ErrUnknownName) {
		return fault.Invalid(field, "unknown field; the fields here are %s", strings.Join(fieldNames(mismatch.GoType), ", "))
	}
	return fault.Invalid(field, "%s", describeMismatch(mismatch))
}

// Expected returns the error for an UnmarshalJSON method that was given the wrong kind of value. want says
// what the method takes, such as "a list of names".
func Expected(want string, data []byte) error {
	return fault.Invalid("", "must be %s, not %s", want, describeKind(jsontext.Value(data).Kind()))
}

// syntaxFault turns a decoder's error about the syntax of data into a fault with a line.
func syntaxFault(data []byte, err error) error {
	problem := &fault.Error{Kind: fault.KindMalformed, Message: "not valid JSON: " + err.Error()}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		problem.Line = lineAt(data, syntax.ByteOffset)
		problem.Field = FieldPath(syntax.JSONPointer)
		problem.Message = "not valid JSON: " + syntax.Err.Error() + jsonAdvice(data[min(int(syntax.ByteOffset), len(data)):])
	}
	if errors.Is(err, io.EOF) {
		problem.Message = "the document is empty"
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		problem.Message = "not valid JSON: it ends too early"
	}
	return problem
}

var trailingComma = regexp.MustCompile(`^,\s*[\]}]`)

// jsonAdvice returns a clause to append to a syntax error if it was caused by something that editors'
// settings files allow and JSON does not, and otherwise "". fromError is the text from the error onwards.
func jsonAdvice(fromError []byte) string {
	switch {
	case bytes.HasPrefix(fromError, []byte("/")):
		return "; JSON has no comments"
	case trailingComma.Match(fromError):
		return "; remove the comma after the last item"
	default:
		return ""
	}
}

// FieldPath converts a JSON pointer such as /tools/0/name to the form that faults use, tools[0].name.
func FieldPath(pointer jsontext.Pointer) string {
	var path string
	for token := range pointer.Tokens() {
		if _, err := strconv.ParseUint(token, 10, 32); err == nil {
			token = "[" + token + "]"
		}
		path = fault.Join(path, token)
	}
	return path
}

// fieldNames returns the JSON names of a struct's fields.
func fieldNames(t reflect.Type) []string {
	var names []string
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" && name != "-" {
			names = append(names, name)
		}
	}
	return names
}

// describeMismatch says what a field takes and what it was given instead, without quoting the value.
func describeMismatch(mismatch *json.SemanticError) string {
	want, got := mismatch.GoType, mismatch.JSONKind
	expected := describeType(want)
	gotScalar := got != '{' && got != '['
	switch {
	case want.Kind() == reflect.String && gotScalar:
		return fmt.Sprintf("must be text, not %s; put it in quotes", describeKind(got))
	case got == '0' && expected == wholeNumber && errors.Is(mismatch.Err, strconv.ErrSyntax):
		return "must be a whole number, with no point or exponent"
	case got == '0' && want.ConvertibleTo(reflect.TypeFor[float64]()):
		return "must be " + expected + " of ordinary size"
	case got == '"' && expected == base64Text:
		return "must be " + expected
	default:
		return fmt.Sprintf("must be %s, not %s", expected, describeKind(got))
	}
}

const (
	base64Text  = "text in base64"
	wholeNumber = "a whole number"
)

// describeType names a Go type in the words of someone who writes documents.
func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	case reflect.Float32, reflect.Float64:
		return "a number"
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return base64Text
		}
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	default:
		return wholeNumber
	}
}

// describeKind names a kind of JSON value in the same words as describeType.
func describeKind(kind jsontext.Kind) string {
	switch kind {
	case '"':
		return "text"
	case '0':
		return "a number"
	case 't', 'f':
		return "true or false"
	case '{':
		return "an object"
	case '[':
		return "a list"
	default:
		return "empty"
	}
}

// AsText returns a valid JSON value as text: a string's own characters, and any
// other value as compact JSON with its numbers as written.
func AsText(value jsontext.Value) string {
	var text string
	if value.Kind() == '"' && json.Unmarshal(value, &text) == nil {
		return text
	}
	compact, _ := jsontext.AppendFormat(nil, value, jsontext.AllowDuplicateNames(true))
	return string(compact)
}
