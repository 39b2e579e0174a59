package config

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// FuzzExpand wants a variable's value inserted once, as text, into its own string
// and no other, and a fault if it is not set.
func FuzzExpand(f *testing.F) {
	f.Add("${A} ${env:B:-x} $${C} ${ $D", "\", \"${A}\\")
	f.Fuzz(func(t *testing.T, text, value string) {
		if anyReference.ReplaceAllString(text, "") != ownReference.ReplaceAllString(text, "") {
			return // it has another program's placeholder, which is refused
		}
		// No file is read, as the path could be any.
		if !utf8.ValidString(text) || !utf8.ValidString(value) || value == "" || strings.Contains(text, "\x00") || strings.Contains(text, "file:") {
			return
		}
		expand := func(text, value string) (list []string) {
			e := expander{getenv: func(string) string { return value }, maxBytes: 1 << 28}
			expanded, err := e.expand(rawjson.EncodeList(rawjson.Quote(text), rawjson.Quote("next")))
			if err != nil || json.Unmarshal(expanded, &list) != nil || len(list) != 2 {
				t.Fatalf("%q with %q gives %s, %v", text, value, expanded, err)
			}
			return list
		}
		want := []string{strings.ReplaceAll(expand(text, "\x00")[0], "\x00", value), "next"}
		if got := expand(text, value); !slices.Equal(got, want) {
			t.Fatalf("%q with %q gives %q, want %q", text, value, got, want)
		}
		unset := expander{getenv: func(string) string { return "" }}
		if _, err := unset.fill(text, anyReference); err != nil && !fault.Is(err, fault.KindInvalid) {
			t.Fatalf("not a fault: %v", err)
		}
	})
}
