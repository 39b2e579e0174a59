package config

import (
	"bytes"
	"cmp"
	"errors"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// An expander fills in a config file's references to environment variables and files.
type expander struct {
	getenv   func(string) string
	dir      string // of the config file
	maxBytes int    // of a file that it names
	// server has the placeholders that MCP clients add in an entry of mcpServers. It is nil elsewhere.
	server *serverScope
}

// decode fills in a JSON text and reads it into v. As a reference is always in a
// string, a string may stand for a number, or for true or false.
func (e expander) decode(text []byte, v any) error {
	expanded, err := e.expand(text)
	if err != nil {
		return err
	}
	return document.Decode(expanded, v, json.WithUnmarshalers(json.UnmarshalFromFunc(unquoteScalar)))
}

// unquoteScalar decodes a string such as "8" or "true" into a number or a bool.
func unquoteScalar(decoder *jsontext.Decoder, target any) error {
	value := reflect.ValueOf(target).Elem()
	isScalar := value.CanInt() || value.CanFloat() || value.Kind() == reflect.Bool
	if !isScalar || decoder.PeekKind() != '"' {
		return errors.ErrUnsupported // which leaves it to the decoder
	}
	quoted, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	text := jsontext.Value(document.AsText(quoted))
	if text.IsValid() && text.Kind() != 'n' {
		return document.Decode(text, target)
	}
	return document.Decode(quoted, target) // for its error
}

// expand fills in the references in every string of a JSON text.
func (e expander) expand(text []byte) ([]byte, error) {
	var expanded []byte
	copied := 0
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
	for first := true; first || decoder.StackDepth() > 0; first = false {
		if decoder.PeekKind() != '"' {
			if _, err := decoder.ReadToken(); err != nil {
				return nil, err
			}
			continue
		}
		written, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		filled, err := e.fill(document.AsText(written), e.syntaxAt(decoder.StackPointer()))
		if err != nil {
			return nil, fault.Invalid(document.FieldPath(decoder.StackPointer()), "%v", err)
		}
		end := int(decoder.InputOffset())
		expanded = append(expanded, text[copied:end-len(written)]...)
		expanded = append(expanded, rawjson.Quote(filled)...)
		copied = end
	}
	return append(expanded, text[copied:]...), nil
}

// The syntaxes of references. With a second $ in front, a reference stands for its own text.
const (
	// ownSyntax is ${NAME}, ${NAME:-default} and ${file:PATH}.
	ownSyntax = `\$?\$\{(?:file:[^}]+|(?:env:)?[A-Za-z_]\w*(?::-[^}]*)?)\}`
	// anySyntax also has what other programs fill in, such as ${input:key}, so that it is never taken for text.
	anySyntax = `\$?\$\{(?:[A-Za-z_][\w.-]*(?::[^}]*)?|/)\}`
	// bareSyntax is Gemini CLI's $NAME, other than inside a word such as pa$SWORD.
	bareSyntax = `\w\$+\w|\$?\$[A-Z_][A-Z0-9_]*\b`
)

var (
	ownReference    = regexp.MustCompile(ownSyntax)
	anyReference    = regexp.MustCompile(anySyntax)
	serverReference = regexp.MustCompile(anySyntax + `|` + bareSyntax)
	// variableReference has the groups "env:", the name, and ":-" with the default.
	variableReference = regexp.MustCompile(`(?s)^(env:)?([A-Za-z_]\w*)(:-.*)?$`)
	insideSpec        = regexp.MustCompile(`^/endpoints/\d+/spec(/|$)`)
)

// syntaxAt returns the pattern of references for the string at a pointer. In an OpenAPI
// document it is narrow, so that the document's own placeholders are left alone.
func (e expander) syntaxAt(pointer jsontext.Pointer) *regexp.Regexp {
	switch {
	case e.server != nil:
		return serverReference
	case insideSpec.MatchString(string(pointer)):
		return ownReference
	default:
		return anyReference
	}
}

// fill replaces the references in a text. It does not look for more in their values.
func (e expander) fill(text string, syntax *regexp.Regexp) (filled string, failure error) {
	size := len(text)
	filled = syntax.ReplaceAllStringFunc(text, func(match string) (value string) {
		switch {
		case failure != nil || match[0] != '$':
			return match
		case match[1] == '$':
			return match[1:]
		case match[1] == '{':
			value, failure = e.resolve(match[2 : len(match)-1])
		default:
			value, failure = e.server.resolveBare(match, text)
		}
		size += len(value)
		if size > 2*e.maxBytes {
			failure = fault.Invalid("", "is too large once it is filled in (--max-request-bytes)")
		}
		return value
	})
	return filled, failure
}

// resolve returns the value of what stands between ${ and }.
func (e expander) resolve(reference string) (string, error) {
	if path, ok := strings.CutPrefix(reference, "file:"); ok {
		return e.read(path)
	}
	if e.server != nil {
		value, ok, err := e.server.resolve(reference)
		if ok || err != nil {
			return value, err
		}
	}
	parts := variableReference.FindStringSubmatch(reference)
	if parts == nil {
		return "", fault.Invalid("", "${%s} cannot be filled in; write ${NAME} for an environment variable, or $${%[1]s} for this text itself", reference)
	}
	name, fallback := parts[2], parts[3]
	value := e.getenv(name)
	switch {
	case !utf8.ValidString(value):
		return "", fault.Invalid("", "the environment variable %s is not UTF-8", name)
	case value == "" && fallback == "":
		return "", fault.Invalid("", "the environment variable %s is not set", name)
	default:
		return cmp.Or(value, strings.TrimPrefix(fallback, ":-")), nil
	}
}

// read returns the text of a file, without the line break that an editor puts after a key.
func (e expander) read(path string) (string, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(e.dir, path)
	}
	text, err := document.ReadText(path, e.maxBytes)
	return strings.TrimRight(string(text), "\r\n"), err
}
