package httptool_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"testing"
	"unicode/utf16"

	"golang.org/x/text/encoding/unicode"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
)

func keyed(method, path string) httptool.Target {
	return httptool.Target{Method: method, URL: path + "?key={{secrets.KEY}}", Headers: map[string]string{
		"X-Shop-Key": "{{secrets.KEY}}", "Authorization": "Bearer {{secrets.KEY}}",
	}}
}

func TestEchoedSecretIsRedacted(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain; charset=utf-16le") // so it must be decoded first
		if r.URL.Path == "/bad" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		sent := r.Header.Get("X-Shop-Key")
		quoted, _ := json.Marshal(sent)
		fmt.Fprintf(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().Writer(w), "%s %s %s %s %s",
			r.Header.Get("Authorization"), r.URL.RawQuery, quoted, html.EscapeString(sent), base64.RawStdEncoding.EncodeToString([]byte(sent)))
	})
	const want = `Bearer [redacted] key=[redacted] "[redacted]" [redacted] [redacted]`
	wantResult(t, newBackend(t, server, keyed("GET", "/")), "{}", want)
	wantFailure(t, newBackend(t, server, keyed("GET", "/bad")), tool.Refused, "Unauthorized: "+want)
}

func TestSecretThatEscapesSpellIsRedacted(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, `{"key":"`)
		for _, unit := range utf16.Encode([]rune(r.Header.Get("X-Shop-Key"))) {
			fmt.Fprintf(w, `\u%04x`, unit)
		}
		fmt.Fprint(w, `"}`)
	})
	wantResult(t, newBackend(t, server, keyed("GET", "/")), "{}", `{"key":"[redacted]"}`)
}

func TestSecretInAnErrorOfTheTransportIsRedacted(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		conn, _, err := w.(http.Hijacker).Hijack()
		if err != nil {
			t.Error(err)
			return
		}
		defer conn.Close()
		fmt.Fprintf(conn, "%s\r\n", r.URL.RawQuery)
	})
	wantFailure(t, newBackend(t, server, keyed("GET", "/")), tool.Unanswered, `"key=[redacted]"`)
}

func TestRedirectKeepsCredentialsAtTheirOrigin(t *testing.T) {
	report := func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s %s %s %s %s", r.Method, body, r.Header["X-Shop-Key"], r.Header["Authorization"], r.Header["Referer"], r.Header["Idempotency-Key"])
	}
	other := serve(t, report) // the same host, on another port
	home := serve(t, func(w http.ResponseWriter, r *http.Request) {
		next, ok := map[string]string{
			"/stay":  "/report",
			"/leave": other.URL,
			"/leak":  other.URL + "?next=" + url.QueryEscape(r.URL.String()),
			"/loop":  "/loop",
		}[r.URL.Path]
		if ok {
			http.Redirect(w, r, next, http.StatusTemporaryRedirect)
		} else {
			report(w, r)
		}
	})
	wantResult(t, newBackend(t, home, keyed("POST", "/stay")), `{"n":1}`, `POST {"n":1} [[redacted]] [Bearer [redacted]] [] [call_1]`)
	wantResult(t, newBackend(t, home, keyed("POST", "/leave")), `{"n":1}`, `POST {"n":1} [] [] [] [call_1]`)
	wantFailure(t, newBackend(t, home, keyed("GET", "/leak")), tool.Refused, "would pass a secret to "+other.URL)
	wantFailure(t, newBackend(t, home, keyed("GET", "/loop")), tool.Refused, "stopped after 10 redirects")
}
