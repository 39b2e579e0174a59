package secret_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

func inJSON(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

func TestSecretIsFoundHoweverItIsEscaped(t *testing.T) {
	encoders := map[string]func(string) string{
		"as it is":        strings.Clone,
		"in a query":      url.QueryEscape,
		"in a path":       url.PathEscape,
		"in a nested URL": func(s string) string { return url.QueryEscape(url.QueryEscape(s)) },
		"in JSON":         inJSON,
		"in nested JSON":  func(s string) string { return inJSON(inJSON(s)) },
		"in PHP's JSON":   func(s string) string { return strings.ReplaceAll(inJSON(s), "/", `\/`) },
		"in ASCII JSON": func(s string) string {
			return strings.NewReplacer("é", `\u00E9`, "🔑", `\ud83d\udd11`).Replace(inJSON(s))
		},
		"in a Go error": func(s string) string { q := strconv.Quote(s); return q[1 : len(q)-1] },
		"in HTML":       html.EscapeString,
		"in XML":        strings.NewReplacer("&", "&amp;", `"`, "&quot;", "'", "&apos;", "/", "&#x2F;").Replace,
		"in base64":     func(s string) string { return base64.RawStdEncoding.EncodeToString([]byte(s)) },
		"in URL base64": func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) },
	}
	alphabet := []rune(`abXY09 -_.~+/=&%"'<>\$*?([{|é🔑`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		middle := make([]rune, 3+random.IntN(20))
		for i := range middle {
			middle[i] = alphabet[random.IntN(len(alphabet))]
		}
		value := "k" + string(middle) + "z"
		redactor := secret.NewRedactor(value)
		for how, encode := range encoders {
			text := fmt.Sprintf("(%s, %[1]s)", encode(value))
			if got := redactor.Redact(text); got != "([redacted], [redacted])" || !redactor.Finds(text) {
				t.Fatalf("%q %s became %s", value, how, got)
			}
		}
	}
}

func TestRedact(t *testing.T) {
	for name, test := range map[string]struct {
		values     []string
		text, want string
	}{
		"no secrets":                 {nil, "text", "text"},
		"a near miss":                {[]string{"sesame"}, "Sesame sesam", "Sesame sesam"},
		"too short to hide":          {[]string{"", "the"}, "the text", "the text"},
		"nothing but signs":          {[]string{"/+/+"}, "a%2F%2B/+b", "a[redacted]b"},
		"one inside another":         {[]string{"open", "open-sesame"}, "open-sesame, open", "[redacted], [redacted]"},
		"trimmed, as a header is":    {[]string{" sesame "}, "(sesame)", "([redacted])"},
		"without its scheme":         {[]string{"Bearer sesame"}, "bad token sesame", "bad token [redacted]"},
		"the scheme alone is public": {[]string{"Basic sesame"}, "Basic sesame is Basic", "[redacted] is Basic"},
	} {
		redactor := secret.NewRedactor(test.values...)
		if got := redactor.Redact(test.text); got != test.want || redactor.Finds(test.text) != (test.want != test.text) {
			t.Errorf("%s: got %.50q, want %q", name, got, test.want)
		}
	}
}

func TestPreview(t *testing.T) {
	for value, want := range map[string]string{"": "", "123456789012345": "••••", "123456789012345é": "••••345é"} {
		if got := secret.Preview(value); got != want {
			t.Errorf("%q gave %q, want %q", value, got, want)
		}
	}
}

func BenchmarkRedact(b *testing.B) {
	text := strings.Repeat(`{"id":12345,"url":"https:\/\/shop.example\/a-b","name":"Tromsø"},`, 16<<10)
	for name, value := range map[string]string{
		"letter first": "sk-proj-0123456789abcdef",
		"sign first":   "/k-proj-0123456789abcdef",
		"long":         strings.Repeat("eyJhbGciOiJSUzI1NiIsImtpZCI6Il-_", 40),
	} {
		for _, text := range []string{text[:200], text} {
			b.Run(fmt.Sprint(name, "/", len(text)), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					secret.NewRedactor(value).Redact(text)
				}
			})
		}
	}
}
