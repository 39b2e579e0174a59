package config

import (
	"bytes"
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/document"
	"github.com/toolroom-dev/toolroom/internal/fault"
	"github.com/toolroom-dev/toolroom/internal/rawjson"
)

// An expander fills in what a config file takes from outside itself.
type expander struct {
	getenv   func(string) string
	dir      string // of the config file
	maxBytes int    // of a file that it names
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
		filled, err := e.fill(document.AsText(written))
		if err != nil {
			return nil, fault.Invalid(document.FieldPath(decoder.StackPointer()), "%v", err)
		}
		end := int(decoder.InputOffset())
		expanded = append(append(expanded, text[copied:end-len(written)]...), rawjson.Quote(filled)...)
		copied = end
	}
	return append(expanded, text[copied:]...), nil
}

var reference = regexp.MustCompile(`\$?\$\{(?:file:([^}]+)|(?:env:)?([A-Za-z_]\w*)(:-[^}]*)?)\}`)

// fill replaces ${NAME}, ${NAME:-default} and ${file:PATH}, once. With a second
// $ in front, each stands for its own text.
func (e expander) fill(text string) (filled string, failure error) {
	filled = reference.ReplaceAllStringFunc(text, func(match string) string {
		value, err := e.resolve(match)
		failure = cmp.Or(failure, err)
		return value
	})
	return filled, failure
}

func (e expander) resolve(match string) (string, error) {
	groups := reference.FindStringSubmatch(match)
	path, name, fallback := groups[1], groups[2], groups[3]
	if strings.HasPrefix(match, "$$") {
		return match[1:], nil
	}
	if path != "" {
		return e.read(path)
	}
	switch value := e.getenv(name); {
	case !utf8.ValidString(value):
		return "", fault.Invalid("", "the environment variable %s is not UTF-8", name)
	case value == "" && fallback == "":
		return "", fault.Invalid("", "the environment variable %s is not set", name)
	default:
		return cmp.Or(value, strings.TrimPrefix(fallback, ":-")), nil
	}
}

// read leaves out the line break that an editor puts after a key.
func (e expander) read(path string) (string, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(e.dir, path)
	}
	text, err := document.ReadText(path, e.maxBytes)
	return strings.TrimRight(string(text), "\r\n"), err
}
