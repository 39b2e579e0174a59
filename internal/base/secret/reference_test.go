package secret_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

func TestReferencesAreExpandedOnce(t *testing.T) {
	text := secret.Reference("A") + ":{{ secrets.b-2 }} {{city}} {{secrets.}} {{secrets.a b}} {secrets.C}"
	if got := secret.Names(text); !slices.Equal(got, []string{"A", "b-2"}) {
		t.Errorf("the names are %q", got)
	}
	values := map[string]string{"A": "{{secrets.b-2}}", "b-2": "$1"}
	const want = "{{secrets.b-2}}:$1 {{city}} {{secrets.}} {{secrets.a b}} {secrets.C}"
	if got := secret.Expand(text, func(name string) string { return values[name] }); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestValidNamesAreThoseThatAReferenceCanHold(t *testing.T) {
	for name, want := range map[string]bool{
		"A_b-1": true, strings.Repeat("a", 128): true,
		"": false, "a.b": false, "a\n": false, "é": false, strings.Repeat("a", 129): false,
	} {
		if held := slices.Contains(secret.Names(secret.Reference(name)), name); secret.ValidName(name) != want || held != want {
			t.Errorf("%q: valid = %v, held = %v; want %v", name, secret.ValidName(name), held, want)
		}
	}
}

func TestIsCredentialName(t *testing.T) {
	for names, want := range map[string]bool{
		`Authorization Proxy-Authorization Cookie X-API-Key apikey api_key key token PRIVATE-TOKEN X-Auth-Token accessToken
		 Ocp-Apim-Subscription-Key client_secret password sig X-Amz-Signature X-Auth appid GITHUB_PAT DB_PASS MYSQL_PWD jwt`: true,
		`Accept Content-Type User-Agent Idempotency-Key page_token nextToken sort_key keyword monkey author max_tokens PATH format bypass PWD`: false,
	} {
		for name := range strings.FieldsSeq(names) {
			if secret.IsCredentialName(name) != want {
				t.Errorf("%s: want %v", name, want)
			}
		}
	}
}

func TestValidateValue(t *testing.T) {
	for value, refused := range map[string]bool{
		"a b é": false, strings.Repeat("a", 16<<10): false,
		"key\n": true, "a\r\nHost: b": true, "a\x00": true, strings.Repeat("a", 16<<10+1): true,
	} {
		if err := secret.ValidateValue("value", value); fault.Is(err, fault.KindInvalid) != refused {
			t.Errorf("%.20q gave %v", value, err)
		}
	}
}
