package oauth_test

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/oauth"
	"github.com/toolroom-dev/toolroom/internal/core/oauth/oauthtest"
)

func TestASignInOpensItsOwnResourceOnly(t *testing.T) {
	w := newWorld(t, oauthtest.Options{Scopes: []string{"read"}})
	grant := w.signIn(w.discover())
	w.wantStatus(grant, http.StatusOK)

	w.resource = listen(t, w.issuer.Guard(site{"/mcp": "{}"})) + "/mcp"
	expect.Equal(t, "error", w.wantStatus(grant, http.StatusUnauthorized).Error, "invalid_token")
}

func TestASignInAtGivenURLs(t *testing.T) {
	w := newWorld(t, oauthtest.Options{Scopes: []string{"read"}})
	server := stored(oauth.Explicit(w.issuer.AuthorizationURL+"?prompt=consent", w.issuer.TokenURL, []string{"read"}))(t)
	w.wantStatus(w.signIn(server, preregistered), http.StatusOK)

	_, err := oauth.Explicit("javascript:alert(1)", w.issuer.TokenURL, nil)
	expect.Error(t, err, "the authorization URL must be a URL")
}

func TestAnOpenIDServerIsAskedForConsentToGiveARefreshToken(t *testing.T) {
	w := newWorld(t, oauthtest.Options{OpenID: true})
	w.wantStatus(stored(w.Refresh(t.Context(), w.signIn(w.discover())))(t), http.StatusOK)
}

func TestAStepUpKeepsTheScopesHeld(t *testing.T) {
	w := newWorld(t, oauthtest.Options{Scopes: []string{"read"}})
	server := w.discover()
	grant := w.signIn(server)

	w.issuer.RequireScopes("write")
	challenge := w.wantStatus(grant, http.StatusForbidden)
	expect.Equal(t, "it needs a scope", challenge.NeedsScope(), true)
	server.Scopes = grant.StepUp(challenge)
	grant = w.signIn(server, grant.Client)
	expect.Equal(t, "scopes", strings.Join(grant.Scopes, " "), "read write")
	w.wantStatus(grant, http.StatusOK)
}

func TestACallbackIsCheckedBeforeItsCodeIsSent(t *testing.T) {
	w := newWorld(t, oauthtest.Options{})
	address, pending := w.begin(w.discover())
	callback := w.issuer.SignIn(t, address)
	for _, tt := range []struct{ name, value, text string }{
		{"state", "", "another sign-in"},
		{"state", "other", "another sign-in"},
		{"iss", "", "does not name its issuer"},
		{"iss", "https://other.example", `comes from the issuer "https://other.example"`},
		{"code", "", "no authorization code"},
	} {
		query := callback.Query()
		query.Set(tt.name, tt.value)
		_, err := w.Finish(t.Context(), pending, query)
		expect.Error(t, err, tt.text)
	}
	_, err := w.Finish(t.Context(), oauth.Pending{}, url.Values{"code": {"x"}})
	expect.Error(t, err, "another sign-in")

	w.wantStatus(stored(w.Finish(t.Context(), pending, callback.Query()))(t), http.StatusOK)
}

func TestARefusedSignIn(t *testing.T) {
	w := newWorld(t, oauthtest.Options{})
	address, pending := w.begin(w.discover())

	_, err := w.Finish(t.Context(), pending, w.issuer.Deny(t, address).Query())
	expect.Error(t, err, "refused the sign-in: access_denied")

	stranger := pending
	stranger.Verifier = "another"
	_, err = w.Finish(t.Context(), stranger, w.issuer.SignIn(t, address).Query())
	expect.Error(t, err, "invalid_grant")

	callback := w.issuer.SignIn(t, address)
	w.issuer.ForgetClients()
	_, err = w.Finish(t.Context(), pending, callback.Query())
	expect.Equal(t, "the client is unknown", errors.Is(err, oauth.ErrUnknownClient), true)
}

func TestBeginNeedsAPageAndPKCE(t *testing.T) {
	server := oauth.Server{TokenURL: "https://id.example/token"}
	_, _, err := newAgent().Begin(server, preregistered)
	expect.Error(t, err, "no authorization URL")

	server.AuthorizationURL, server.LacksPKCE = "https://id.example/authorize", true
	_, _, err = newAgent().Begin(server, preregistered)
	expect.Error(t, err, "PKCE")
}

func TestTheAddressHoldsNoSecretAndAsksToStaySignedIn(t *testing.T) {
	server := oauth.Server{AuthorizationURL: "https://id.example/a", TokenURL: "https://id.example/t", Scopes: []string{"read"}, OfflineAccess: true}
	address, pending, err := newAgent().Begin(server, preregistered)
	query := stored(url.ParseQuery(address))(t)
	expect.Equal(t, "error", err, nil)
	expect.Equal(t, "scope", query.Get("scope"), "read offline_access")
	expect.Equal(t, "it holds a secret", query.Has("client_secret") || strings.Contains(address, pending.Verifier), false)
}
