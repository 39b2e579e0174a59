package httptool_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
)

func TestReplyIsReadInItsDeclaredCharacterSet(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"
	for _, test := range []struct{ contentType, body, want string }{
		{"application/json", `{"city":"Tromsø"}`, `{"city":"Tromsø"}`},
		{"application/json", "\ufeff{}", "{}"},
		{"text/plain; charset=ISO-8859-1", "Troms\xf8", "Tromsø"},
		{`text/csv; Charset="windows-1252"`, "\x80 5", "€ 5"},
		{"text/html; charset=Shift_JIS", "\x93\x8c\x8b\x9e", "東京"},
		{"application/javascript; charset=latin1", "\xf8", "ø"},
		{"application/json; charset=utf-16be", "\x00{\x00}", "{}"},
		{"application/json; charset=utf-16", "\xfe\xff\x00{\x00}", "{}"},
		{"text/plain; charset=made-up", "Tromsø", "Tromsø"},
		{"application/problem+json", "a\xffb\x00", "a\ufffdb\x00"},
		{"", "a\xffb", "a\ufffdb"},
		{"application/octet-stream", "text all the same", "text all the same"},
		{"image/png", "\x89PNG", "[4 bytes of image/png, which is not text]"},
		{"", png, "[16 bytes of image/png, which is not text]"},
		{"text/html; charset=ISO-8859-1", png, "[16 bytes of image/png, which is not text]"},
		{"application/pdf; charset=ISO-8859-1", "%PDF-1.4\n", "[9 bytes of application/pdf, which is not text]"},
		{"application/x-protobuf", "\x12\x02Jo", "[4 bytes of application/x-protobuf, which is not text]"},
		{"text/plain", "\xff\xfeO\x00s\x00l\x00o\x00", "Oslo"},
		{"text/plain", "BMW \x1b[1m8=FIX\x019=5\x0135=0\x01", "BMW \x1b[1m8=FIX\x019=5\x0135=0\x01"},
		{"application/json", `{"city": "\u6771\u4eac", "n": 1.50, "id": 12345678901234567890}`, `{"city": "東京", "n": 1.50, "id": 12345678901234567890}`},
		{"image/png; charset=UTF-8", "\x89PNG", "[4 bytes of image/png, which is not text]"},
	} {
		server := serve(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", test.contentType)
			if r.URL.Path == "/bad" {
				w.WriteHeader(http.StatusBadRequest)
			}
			fmt.Fprint(w, test.body)
		})
		if !tool.IsMedia([]byte(test.body)) { // which a success attaches
			wantResult(t, newBackend(t, server, httptool.Target{}), "{}", test.want)
		}
		wantFailure(t, newBackend(t, server, httptool.Target{URL: "/bad"}), tool.Refused, "Bad Request: "+test.want)
	}
}

func TestLimitCountsBytesAfterDecompression(t *testing.T) {
	for _, compress := range []bool{false, true} {
		sized := func(size int) *httptool.Backend {
			server := serve(t, func(w http.ResponseWriter, r *http.Request) {
				if got := r.Header.Get("Accept-Encoding"); got != "gzip" {
					t.Errorf("asked for %q, which cannot be read", got)
				}
				var body io.Writer = w
				if compress {
					w.Header().Set("Content-Encoding", "gzip")
					zipper := gzip.NewWriter(w)
					defer zipper.Close()
					body = zipper
				}
				fmt.Fprint(body, strings.Repeat("a", size))
			})
			return newBackend(t, server, httptool.Target{Headers: map[string]string{"accept-encoding": "gzip, br"}})
		}
		wantResult(t, sized(maxBytes), "{}", strings.Repeat("a", maxBytes))
		wantFailure(t, sized(maxBytes+1), tool.Refused, "larger than the limit of 65536 bytes")
	}
}

func TestReadingStopsAtTheLimit(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, strings.Repeat("a", 2*maxBytes))
		<-r.Context().Done() // the reply never ends
	})
	wantFailure(t, newBackend(t, server, httptool.Target{}), tool.Refused, "larger than the limit")
}

func TestReplyThatCannotBeDecompressed(t *testing.T) {
	encoded := func(encoding string) *httptool.Backend {
		return newBackend(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Content-Encoding", encoding)
			fmt.Fprint(w, "\x8b\x00\x80 some bytes")
		}), httptool.Target{})
	}
	wantFailure(t, encoded("gzip"), tool.Unanswered, "gzip: invalid header")
	wantResult(t, encoded("br"), "{}", "[14 bytes compressed with br, which was not asked for]")
}

func TestBodyThatOnlyRepeatsTheStatusGivesWayToTheLocation(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/n/4711")
		http.Error(w, "Created", http.StatusCreated)
	})
	wantResult(t, newBackend(t, server, httptool.Target{Method: "POST"}), "{}", "HTTP 201 Created\nLocation: /n/4711")
}
