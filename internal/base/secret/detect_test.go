package secret_test

import (
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

func TestKeysAreToldFromNamesByTheirLook(t *testing.T) {
	for text, want := range map[string]bool{
		"9f8e7d6c5b4a39281706":                          true,
		"SUPERSECRETKEY1234567890":                      true,
		"made_up_Zq81LmW0pXc7RtY2bNv5":                  true,
		"acme-secret-value-123456":                      true,
		"A1B2-C3D4-E5F6-G7H8-I9J0":                      true,
		"q7/Zp+0aLk3m/Xv9+Tb2Ns8Wd1==":                  true,
		"bot123456:ABC-DEF1234ghIkl-zyx57W2v1u":         true,
		"lang=en; session=9f8e7d6c5b4a39281706":         true,
		"qZpLaKmXvTbNsWdRcYeUfIgO":                      true,
		"9f8e7d6c5b4a39281706.json":                     true,
		"9f8e7d6c5b4a3928170":                           false,
		"123e4567-e89b-12d3-a456-426614174000":          false,
		"tenant-123E4567-E89B-12D3-A456-426614174000":   false,
		"12345678901234567890123":                       false,
		"annual-report-2024-final-v2":                   false,
		"application/vnd.github.v3+json":                false,
		"2024-02-15T09:30:00.000Z":                      false,
		"claude-3-5-sonnet-20241022":                    false,
		"llama-3.1-70b-instruct:generateContent":        false,
		"getHTTPResponseHeadersList":                    false,
		"https://app.example.com:8443/v1beta1/orders":   false,
		"Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0": false,
	} {
		if got := secret.LooksLikeKey(text); got != want {
			t.Errorf("LooksLikeKey(%q) = %v", text, got)
		}
	}
}

func TestKeyIsRedactedWithoutTheRestOfItsValue(t *testing.T) {
	redactor := secret.NewRedactor("lang=en; session=9f8e7d6c5b4a39281706", "bot123456:ABC-DEF1234ghIkl-zyx57W2v1u")
	const want = "en [redacted] [redacted]"
	if got := redactor.Redact("en 9f8e7d6c5b4a39281706 ABC-DEF1234ghIkl-zyx57W2v1u"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEditURLKeepsWhatItDoesNotEdit(t *testing.T) {
	const address = "https://shop.example:8443/v1//a%2Fb/?q=a+b%26c&&bare&%24top=#end?x=1"
	const want = "https://shop.example:8443/<path.1 v1>/<path.2 >/<path.3 a/b>/<path.4 >?q=<query.q a b&c>&<query >&<query bare>&%24top=<query.$top >#end?x=1"
	if got := secret.EditURL(address, func(p secret.Part) string { return "<" + p.Place + " " + p.Value() + ">" }); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := secret.EditURL(address, func(p secret.Part) string { return p.Written }); got != address {
		t.Errorf("got %s", got)
	}
}

func FuzzEditURL(f *testing.F) {
	f.Add("https://shop.example/a/9f8e7d6c5b4a39281706?b=%zz&&c#d?e")
	f.Add("?#")
	f.Fuzz(func(t *testing.T, address string) {
		unchanged := secret.EditURL(address, func(p secret.Part) string {
			p.LooksLikeKey()
			return p.Written
		})
		if unchanged != address {
			t.Errorf("%q became %q", address, unchanged)
		}
	})
}
