package secret_test

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

// FuzzReferences wants Names and Expand to agree, other text to stay, and no value
// to be expanded in its turn.
func FuzzReferences(f *testing.F) {
	f.Add("Bearer {{secrets.KEY}} {{{ secrets.a-b }}} {{secrets.}}", "{{secrets.KEY}} $1")
	f.Fuzz(func(t *testing.T, text, value string) {
		if strings.Contains(text, "\x00") {
			return
		}
		var asked []string
		marked := secret.Expand(text, func(name string) string { asked = append(asked, name); return "\x00" })
		if !slices.Equal(asked, secret.Names(text)) || slices.ContainsFunc(asked, func(name string) bool { return !secret.ValidName(name) }) {
			t.Fatalf("%q asks for %q, and names %q", text, asked, secret.Names(text))
		}
		if got := secret.Expand(text, func(string) string { return value }); got != strings.ReplaceAll(marked, "\x00", value) {
			t.Fatalf("%q with %q gives %q", text, value, got)
		}
		spaceless := func(text string) string { return strings.Join(strings.Fields(text), "") }
		if got := secret.Expand(text, secret.Reference); spaceless(got) != spaceless(text) {
			t.Fatalf("%q with its own references gives %q", text, got)
		}
	})
}

// FuzzRedact wants no echo of a secret left, whichever library spelt it.
func FuzzRedact(f *testing.F) {
	f.Add("sk-a/b+c <d>&'é\"", "key=", "&next")
	f.Add("Bearer abc.def", "", "")
	f.Fuzz(func(t *testing.T, value, before, after string) {
		value = strings.TrimSpace(value)
		if len(value) < 4 || !utf8.ValidString(value) || secret.ValidateValue("", value) != nil {
			return
		}
		quoted, _ := json.Marshal(value)
		redactor := secret.NewRedactor(value)
		for _, echo := range []string{
			value, url.QueryEscape(value), url.PathEscape(value), url.QueryEscape(url.QueryEscape(value)), html.EscapeString(value),
			string(quoted[1 : len(quoted)-1]), base64.RawStdEncoding.EncodeToString([]byte(value)), base64.RawURLEncoding.EncodeToString([]byte(value)),
		} {
			text := before + echo + after
			holdsEcho := func(piece string) bool { return strings.Contains(piece, echo) }
			got := redactor.Redact(text)
			// A secret may be a part of the word that replaces it.
			if !redactor.Finds(text) || !redactor.Finds(secret.Redacted) && slices.ContainsFunc(strings.Split(got, secret.Redacted), holdsEcho) {
				t.Fatalf("%q in %q gives %q", value, text, got)
			}
		}
	})
}
