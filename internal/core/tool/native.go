package tool

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

// A Native result is an MCP server's as it was written, for a client that takes more than a
// model does: sounds, resources, and data beside the text. Its JSON form is stored.
type Native struct {
	Content    jsontext.Value `json:"content,omitzero"` // a list of MCP's blocks
	Structured jsontext.Value `json:"structuredContent,omitzero"`

	// Files are those that it has in base64, decoded, so that they can be searched for secrets.
	Files [][]byte `json:"-"`
}

// IsZero reports whether there is no native result.
func (n Native) IsZero() bool { return n.Content == nil && n.Structured == nil }

// NativeFiles returns the Files of a Native in its stored form, and nothing for any other text.
func NativeFiles(stored string) (files []string) {
	if !strings.HasPrefix(stored, `{"content":`) {
		return nil
	}
	for _, path := range []string{"content.#.data", "content.#.resource.blob"} {
		for _, encoded := range gjson.Get(stored, path).Array() {
			if data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded.Str, "=\r\n")); err == nil {
				files = append(files, string(data))
			}
		}
	}
	return files
}

// redacted returns the result with the secrets replaced in its strings. If one is anywhere
// else, such as in a file or a number, nothing is left of it, and the client gets the text.
func (n Native) redacted(secrets secret.Redactor) Native {
	if slices.ContainsFunc(n.Files, func(data []byte) bool { return secretInFile(data, secrets) != nil }) {
		return Native{}
	}
	var stillHolds bool
	redact := func(value jsontext.Value) jsontext.Value {
		if value == nil {
			return nil
		}
		text := rawjson.ReplaceStrings(string(value), func(quoted jsontext.Value) jsontext.Value {
			if text := document.AsText(quoted); secrets.Finds(text) {
				return rawjson.Quote(secrets.Redact(text))
			}
			return quoted
		})
		stillHolds = stillHolds || secrets.Finds(text)
		return jsontext.Value(text)
	}
	redacted := Native{Content: redact(n.Content), Structured: redact(n.Structured)}
	if stillHolds {
		return Native{}
	}
	return redacted
}
