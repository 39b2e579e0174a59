package rawjson_test

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

var unescaped = map[string]string{
	`{"\u540d": "\u6771\u4eac", "n": [1.50, 1e3, 12345678901234567890]}`: `{"名": "東京", "n": [1.50, 1e3, 12345678901234567890]}`,

	`["\ud83d\ude00", "a\/b", "\u003cb\u003E"]`: `["😀", "a/b", "<b>"]`,
	`"\u00e9"`: `"é"`,
	"{\"a\":\"\\u00e9\"}\n{\"a\":\"\\u00f8\"}\n": "{\"a\":\"é\"}\n{\"a\":\"ø\"}\n",
	`["\u0022\u005c\u000a\n\"", "\\u6771\\/"]`:   `["\u0022\u005c\u000a\n\"", "\\u6771\\/"]`,
	`["cut \ud83d", "\ud83d\u00e9"]`:             `["cut \ud83d", "\ud83dé"]`,
	`print("\u6771")`:                            `print("\u6771")`,
	`{"cut": "\u6771"`:                           `{"cut": "\u6771"`,
	`C:\users`:                                   `C:\users`,
}

func TestUnescape(t *testing.T) {
	for text, want := range unescaped {
		if got := rawjson.Unescape(text); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

func FuzzUnescape(f *testing.F) {
	for text := range unescaped {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		before, after := jsontext.Value(text), jsontext.Value(rawjson.Unescape(text))
		if before.Canonicalize() == nil && (after.Canonicalize() != nil || string(after) != string(before)) {
			t.Errorf("%s has come to mean %s", before, after)
		}
	})
}
