package oauth_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/oauth"
)

const (
	resourcePath = "/.well-known/oauth-protected-resource"
	issuerPath   = "/.well-known/oauth-authorization-server"
	openIDPath   = "/.well-known/openid-configuration"
)

func resourceDocument(resource, issuer string) string {
	return fmt.Sprintf(`{"resource":%q,"authorization_servers":[%q],"scopes_supported":["all"]}`, resource, issuer)
}

func issuerDocument(issuer, tokenURL string) string {
	return fmt.Sprintf(`{"issuer":%q,"token_endpoint":%q,"code_challenge_methods_supported":["S256"]}`, issuer, tokenURL)
}

func TestMetadataIsFoundInEachOfItsPlaces(t *testing.T) {
	ofTenant, tenant := resourceDocument("ORIGIN/mcp", "ORIGIN/tenant"), issuerDocument("ORIGIN/tenant", "ORIGIN/t")
	root := issuerDocument("ORIGIN", "ORIGIN/t")
	for name, tt := range map[string]struct {
		site site
		want string // the resource, the token URL and the scopes
	}{
		"by path":          {site{resourcePath + "/mcp": ofTenant, issuerPath + "/tenant": tenant}, "/mcp /t [all]"},
		"at the root":      {site{resourcePath: resourceDocument("ORIGIN", "ORIGIN/"), issuerPath: root}, " /t [all]"},
		"OpenID, inserted": {site{resourcePath: ofTenant, openIDPath + "/tenant": tenant}, "/mcp /t [all]"},
		"OpenID, appended": {site{resourcePath: ofTenant, "/tenant" + openIDPath: tenant}, "/mcp /t [all]"},
		"behind pages":     {site{resourcePath + "/mcp": "<html>", resourcePath: ofTenant, issuerPath + "/tenant": "{}", openIDPath + "/tenant": tenant}, "/mcp /t [all]"},
		"issuer alone":     {site{issuerPath: root}, "/mcp /t []"},
		"none":             {site{}, "/mcp /token []"},
	} {
		t.Run(name, func(t *testing.T) {
			origin := listen(t, tt.site)
			server := stored(newAgent().Discover(t.Context(), origin+"/mcp?key=hunter2", oauth.Challenge{}))(t)
			got := fmt.Sprint(server.Resource, " ", server.TokenURL, " ", server.Scopes)
			expect.Equal(t, "server", strings.ReplaceAll(got, origin, ""), tt.want)
		})
	}
}

func TestMetadataOfAPathThatEndsInASlash(t *testing.T) {
	for _, place := range []string{"/mcp/", "/mcp"} {
		origin := listen(t, site{resourcePath + place: resourceDocument("ORIGIN/mcp/", "ORIGIN/id"), issuerPath + "/id": issuerDocument("ORIGIN/id", "ORIGIN/t")})
		expect.Equal(t, place, stored(newAgent().Discover(t.Context(), origin+"/mcp/", oauth.Challenge{}))(t).Issuer, origin+"/id")
	}
}

func TestTheChallengeComesFirst(t *testing.T) {
	origin := listen(t, site{"/about": resourceDocument("ORIGIN/mcp", "ORIGIN/id"), issuerPath + "/id": issuerDocument("ORIGIN/id", "ORIGIN/t")})
	server := stored(newAgent().Discover(t.Context(), origin+"/mcp", oauth.Challenge{MetadataURL: origin + "/about", Scopes: []string{"few"}}))(t)
	expect.Equal(t, "issuer and scopes", fmt.Sprint(server.Issuer, server.Scopes), origin+"/id[few]")
}

func TestMetadataThatCannotBeTrusted(t *testing.T) {
	own := resourceDocument("ORIGIN/mcp", "ORIGIN")
	for name, tt := range map[string]struct {
		handler http.Handler
		text    string
	}{
		"another origin's": {site{resourcePath: resourceDocument("https://other.example/mcp", "ORIGIN")}, "for another resource"},
		"another path's":   {site{resourcePath: resourceDocument("ORIGIN/m", "ORIGIN")}, "for another resource"},
		"no issuer":        {site{resourcePath: `{"resource":"ORIGIN/mcp"}`}, "names no authorization server"},
		"a file":           {site{resourcePath: resourceDocument("ORIGIN/mcp", "file:///issuer")}, "must be a URL"},
		"a silent issuer":  {site{resourcePath: own}, "publishes no metadata"},
		"another issuer's": {site{resourcePath: own, issuerPath: issuerDocument("https://other.example", "ORIGIN/t")}, "is that of another"},
		"a script":         {site{resourcePath: own, issuerPath: `{"issuer":"ORIGIN","token_endpoint":"ORIGIN/t","authorization_endpoint":"javascript:x"}`}, "the authorization URL must be"},
		"too large":        {site{resourcePath: strings.Repeat(" ", 2<<20)}, "larger than 1048576 bytes"},
		"out of order":     {answer(http.StatusServiceUnavailable, ""), "HTTP 503"},
		"a redirect loop":  {http.RedirectHandler("/", http.StatusFound), "after 10 redirects"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := newAgent().Discover(t.Context(), listen(t, tt.handler)+"/mcp", oauth.Challenge{})
			expect.Error(t, err, tt.text)
		})
	}
}

func TestHTTPSNeverLeadsToPlainHTTP(t *testing.T) {
	plain := listen(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the plain server was reached") }))
	for name, handler := range map[string]http.Handler{
		"issuer":    site{resourcePath: resourceDocument("ORIGIN/mcp", plain)},
		"token URL": site{issuerPath: issuerDocument("ORIGIN", plain)},
		"redirect":  http.RedirectHandler(plain, http.StatusFound),
		"challenge": http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("WWW-Authenticate", fmt.Sprintf("Bearer resource_metadata=%q", plain))
		}),
	} {
		t.Run(name, func(t *testing.T) {
			secure := httptest.NewTLSServer(handler)
			defer secure.Close()
			_, err := oauth.Agent{HTTP: secure.Client()}.Discover(t.Context(), secure.URL+"/mcp", oauth.Challenge{})
			expect.Error(t, err, "from https to plain http")
		})
	}
}

func TestDiscoveryObeysTheAddressPolicy(t *testing.T) {
	private := listen(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the private server was reached") }))
	for name, handler := range map[string]http.Handler{
		"issuer":       site{resourcePath: resourceDocument("ORIGIN/mcp", private)},
		"redirect":     http.RedirectHandler(private, http.StatusFound),
		"registration": site{issuerPath: `{"issuer":"ORIGIN","token_endpoint":"ORIGIN/t","registration_endpoint":"` + private + `"}`},
	} {
		t.Run(name, func(t *testing.T) {
			reachable := map[string]string{"allowed.test": strings.TrimPrefix(listen(t, handler), "http://")}
			agent := oauth.Agent{HTTP: egress.NewClient(egress.Policy{}, reachable)}
			server, err := agent.Discover(t.Context(), "http://allowed.test/mcp", oauth.Challenge{})
			if err == nil {
				_, err = agent.ChooseClient(t.Context(), server)
			}
			expect.Error(t, err, "--allow-net")
		})
	}
}

func TestReadChallenge(t *testing.T) {
	for lines, want := range map[string]string{
		``:                  "{ [] }",
		`Basic realm="api"`: "{ [] }",
		`Bearer resource_metadata="https://a.example/m", scope="a b a", error="insufficient_scope"`: "{https://a.example/m [a b] insufficient_scope}",
		`bearer realm="", scope=a, error=""`:   "{ [a] }",
		`Basic realm="a, b", Bearer scope="c"`: "{ [c] }",
		"Negotiate \"\nBearer scope=\"c\"":     "{ [c] }",
	} {
		got := oauth.ReadChallenge(http.Header{"Www-Authenticate": strings.Split(lines, "\n")})
		expect.Equal(t, lines, fmt.Sprint(got), want)
	}
}
