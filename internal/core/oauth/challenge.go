package oauth

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

// A Challenge is what a resource says in WWW-Authenticate when it refuses a request. Its
// JSON form is stored.
type Challenge struct {
	MetadataURL string   `json:"metadata_url,omitzero"`
	Scopes      []string `json:"scopes,omitzero"`
	Error       string   `json:"error,omitzero"`
}

// emptyParameter matches the likes of realm="", which the parser refuses.
var emptyParameter = regexp.MustCompile(`[\w-]+=""\s*(,\s*|$)`)

// ReadChallenge reads the Bearer challenge of a 401 or 403 reply. It returns the
// zero value if there is none.
func ReadChallenge(header http.Header) Challenge {
	for _, line := range header.Values("WWW-Authenticate") {
		challenges, _ := oauthex.ParseWWWAuthenticate([]string{emptyParameter.ReplaceAllString(line, "")}) // a line that does not parse is skipped
		for _, c := range challenges {
			if c.Scheme == "bearer" {
				return Challenge{
					MetadataURL: c.Params["resource_metadata"],
					Scopes:      union(strings.Fields(c.Params["scope"])),
					Error:       c.Params["error"],
				}
			}
		}
	}
	return Challenge{}
}

// NeedsScope reports whether the token was good but allows too little. A refresh
// cannot cure that; a sign-in with the scopes of Grant.StepUp can.
func (c Challenge) NeedsScope() bool { return c.Error == "insufficient_scope" }

// IsZero reports whether there was no challenge, or one that says nothing.
func (c Challenge) IsZero() bool { return c.MetadataURL == "" && c.Scopes == nil && c.Error == "" }

// MCPChallenge asks an MCP server for its challenge. Many answer a GET with 405
// before they look for a token, so this sends a request that has no effect.
func (a Agent) MCPChallenge(ctx context.Context, serverURL string) Challenge {
	return a.askForChallenge(ctx, http.MethodPost, serverURL, `{"jsonrpc":"2.0","id":1,"method":"server/discover"}`)
}

// askForChallenge sends a request with no token, and reads the challenge in the reply. It
// returns the zero value on any failure, as discovery can go on without a challenge.
func (a Agent) askForChallenge(ctx context.Context, method, resourceURL, body string) Challenge {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout/6) // an event stream may hold back its headers
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, method, resourceURL, strings.NewReader(body))
	if err != nil {
		return Challenge{}
	}
	req.Header.Set("Accept", "application/json, text/event-stream")
	if body != "" {
		req.Header.Set("Content-Type", "application/json")
	}
	resp, err := a.withoutDowngrades().Do(req)
	if err != nil {
		return Challenge{}
	}
	defer resp.Body.Close()
	return ReadChallenge(resp.Header)
}

// union returns each scope once, in order of first mention.
func union(lists ...[]string) []string {
	var all []string
	seen := map[string]bool{}
	for _, scope := range slices.Concat(lists...) {
		if !seen[scope] {
			seen[scope] = true
			all = append(all, scope)
		}
	}
	return all
}
