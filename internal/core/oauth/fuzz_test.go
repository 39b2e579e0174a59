package oauth_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/http/httpguts"

	"github.com/toolroom-dev/toolroom/internal/core/oauth"
)

// FuzzChallenge writes a challenge as RFC 9110 has it, after a line of anything,
// and wants its parameters back.
func FuzzChallenge(f *testing.F) {
	f.Add(`Basic realm="a, b"`, "", "https://example.com/.well-known/x?a=1,b", "read write read", "insufficient_scope")
	f.Add("Negotiate abc==", `say "hi"`, "", "", "invalid_token")
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace
	f.Fuzz(func(t *testing.T, other, realm, metadata, scope, problem string) {
		line := `Bearer realm="` + quote(realm) + `", resource_metadata="` + quote(metadata) + `", scope="` + quote(scope) + `", error="` + quote(problem) + `"`
		got := oauth.ReadChallenge(http.Header{"Www-Authenticate": {other, line}})
		if !httpguts.ValidHeaderFieldValue(line) || strings.Contains(strings.ToLower(other), "bearer") {
			return
		}
		scopes := slices.Compact(slices.Sorted(strings.FieldsSeq(scope)))
		if got.MetadataURL != metadata || got.Error != problem || !slices.Equal(slices.Sorted(slices.Values(got.Scopes)), scopes) {
			t.Fatalf("%s gives %+v", line, got)
		}
	})
}
