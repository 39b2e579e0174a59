package egress_test

import (
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
)

func TestOriginHasOneSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"HTTPS://API.Example:443/v1?q#f": "https://api.example",
		"http://api.example:80":          "http://api.example",
		"http://api.example:":            "http://api.example",
		"http://api.example:443":         "http://api.example:443",
		"http://[::1]":                   "http://[::1]",
		"http://[2001:DB8::1]:8080/":     "http://[2001:db8::1]:8080",
	} {
		u, err := egress.ParseURL(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if got := egress.Origin(u); got != want {
			t.Errorf("%s has the origin %s, want %s", text, got, want)
		}
	}
}

func TestBadURLIsRefusedWithoutBeingQuoted(t *testing.T) {
	for text, want := range map[string]string{
		"hidden.example/path":           "starts with http://",
		"file:///hidden":                "starts with http://",
		"http:///hidden":                "names a host",
		"http://a b/hidden":             "must be a URL",
		"http://api.example/\nhidden":   "must be a URL",
		"http://hidden:65536":           "port above 65535",
		"https://me:hidden@api.example": "user name or password",
	} {
		if _, err := egress.ParseURL(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hidden") {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}
