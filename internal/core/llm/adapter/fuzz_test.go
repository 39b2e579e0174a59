package adapter

import (
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// FuzzEvents writes texts as events, with any line ends and comments, and wants
// them back however the bytes arrive.
func FuzzEvents(f *testing.F) {
	f.Add("{\"a\":\n 1}|[DONE]", "ping", true)
	f.Fuzz(func(t *testing.T, texts, comment string, crlf bool) {
		if strings.Contains(texts, "\r") || strings.Contains(comment, "\n") {
			return
		}
		var stream string
		var got, want []string
		for text := range strings.SplitSeq(texts, "|") {
			stream += ":" + comment + "\nevent: e\ndata: " + strings.ReplaceAll(text, "\n", "\ndata: ") + "\n\n"
			if text = strings.TrimLeft(text, "\n"); text != "" { // which means nothing in JSON
				want = append(want, text)
			}
		}
		if crlf {
			stream = strings.ReplaceAll(stream, "\n", "\r\n")
		}
		for e, err := range events(iotest.OneByteReader(strings.NewReader(stream))) {
			if err != nil || e.kind != dataEvent {
				t.Fatalf("%q gives %+v, %v", stream, e, err)
			}
			got = append(got, string(e.data))
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q gives %q, want %q", stream, got, want)
		}
	})
}
