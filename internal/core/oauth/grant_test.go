package oauth_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/oauth"
	"github.com/toolroom-dev/toolroom/internal/core/oauth/oauthtest"
)

func TestRefreshFollowsTheRotation(t *testing.T) {
	w := newWorld(t, oauthtest.Options{Scopes: []string{"read"}})
	first := w.signIn(w.discover())
	grant := first
	for range 3 {
		w.issuer.ExpireAccessTokens()
		w.wantStatus(grant, http.StatusUnauthorized)
		grant = stored(w.Refresh(t.Context(), grant))(t)
		w.wantStatus(grant, http.StatusOK)
	}
	expect.Equal(t, "refreshes", w.issuer.Refreshes(), 3)

	_, err := w.Refresh(t.Context(), first)
	expect.Equal(t, "a replay ends the grant", errors.Is(err, oauth.ErrGrantEnded), true)
	w.wantStatus(grant, http.StatusUnauthorized)
}

func TestARevokedLoginHasLapsed(t *testing.T) {
	w := newWorld(t, oauthtest.Options{})
	grant := w.signIn(w.discover(), preregistered)
	w.issuer.RevokeLogins()
	_, err := w.Refresh(t.Context(), grant)
	expect.Equal(t, "ended", errors.Is(err, oauth.ErrGrantEnded), true)
	expect.Equal(t, "refreshes", w.issuer.Refreshes(), 1)

	grant.RefreshToken = ""
	_, err = w.Refresh(t.Context(), grant)
	expect.Equal(t, "ended without a refresh token", errors.Is(err, oauth.ErrGrantEnded), true)
}

func TestClientCredentials(t *testing.T) {
	w := newWorld(t, oauthtest.Options{Scopes: []string{"read"}})
	server := w.discover()
	grant := stored(w.ClientCredentials(t.Context(), server, preregistered))(t)
	w.wantStatus(grant, http.StatusOK)
	w.issuer.ExpireAccessTokens()
	w.wantStatus(stored(w.Refresh(t.Context(), grant))(t), http.StatusOK)

	wrong := preregistered
	wrong.Secret = "wrong"
	_, err := w.ClientCredentials(t.Context(), server, wrong)
	expect.Equal(t, "ended, for an unknown client", errors.Is(err, oauth.ErrGrantEnded) && errors.Is(err, oauth.ErrUnknownClient), true)
	wrong.Secret = ""
	_, err = w.ClientCredentials(t.Context(), server, wrong)
	expect.Error(t, err, "need a client's ID and its secret")
}

func TestTheWayToSendTheSecretIsFoundOutOnce(t *testing.T) {
	var refused atomic.Int32
	w := newWorld(t, oauthtest.Options{Middleware: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if _, _, basic := r.BasicAuth(); basic {
				refused.Add(1)
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			next.ServeHTTP(w, r)
		})
	}})
	grant := w.signIn(w.discover(), preregistered)
	w.wantStatus(stored(w.Refresh(t.Context(), grant))(t), http.StatusOK)
	expect.Equal(t, "refused requests", refused.Load(), 1)
}

func TestAGrantIsDueALittleBeforeItExpires(t *testing.T) {
	for lifetime, early := range map[time.Duration]time.Duration{time.Hour: time.Minute, 100 * time.Second: 10 * time.Second} {
		w := newWorld(t, oauthtest.Options{Lifetime: lifetime})
		grant := w.signIn(w.discover())
		expect.Equal(t, "due before that", grant.Due(grant.Expiry.Add(-early-time.Second)), false)
		expect.Equal(t, "due after that", grant.Due(grant.Expiry.Add(-early/2)), true)

		grant.RefreshToken = ""
		expect.Equal(t, "due early, with no way to refresh", grant.Due(grant.Expiry.Add(-time.Second)), false)
		expect.Equal(t, "due at its expiry", grant.Due(grant.Expiry), true)
	}
}

// grantAt returns a grant whose token endpoint is the handler.
func grantAt(t *testing.T, handler http.Handler) oauth.Grant {
	client := preregistered
	client.AuthMethod = "client_secret_basic"
	return oauth.Grant{RefreshToken: "refresh-secret", Client: client, TokenURL: listen(t, handler) + "/token"}
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func TestWhatATokenReplyLeavesOutIsKept(t *testing.T) {
	grant := grantAt(t, answer(http.StatusOK, `{"access_token":"new"}`))
	grant.Scopes, grant.Expiry, grant.RefreshAt = []string{"read"}, time.Now(), time.Now()
	grant = stored(newAgent().Refresh(t.Context(), grant))(t)
	expect.Equal(t, "grant", fmt.Sprint(grant.AccessToken, " ", grant.RefreshToken, grant.Scopes), "new refresh-secret[read]")
	expect.Equal(t, "ever due", grant.Due(time.Now().AddDate(10, 0, 0)), false)
}

func TestOnlyAFinalRefusalIsALapse(t *testing.T) {
	other := listen(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	for name, tt := range map[string]struct {
		handler http.Handler
		ended   bool
		text    string
	}{
		"invalid_grant": {answer(400, `{"error":"invalid_grant","error_description":"too old"}`), true, "invalid_grant (too old)"},
		"error as 200":  {answer(200, `{"error":"bad_refresh_token"}`), true, "bad_refresh_token"},
		"bare 401":      {answer(401, ""), true, "HTTP 401"},
		"a proxy's 403": {answer(403, "<html>"), false, "HTTP 403"},
		"429":           {answer(429, `{"error":"invalid_request"}`), false, "invalid_request"},
		"503":           {answer(503, ""), false, "HTTP 503"},
		"for now":       {answer(400, `{"error":"temporarily_unavailable"}`), false, "temporarily_unavailable"},
		"no token":      {answer(200, `{"refresh_token":"refresh-secret"}`), false, "no access token"},
		"too large":     {answer(200, `{"access_token":"`+strings.Repeat("x", 2<<20)+`"}`), false, "larger than"},
		"redirect":      {http.RedirectHandler(other, http.StatusTemporaryRedirect), false, "secrets never follow"},
		"hang-up":       {http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }), false, "could not be reached"},
		"echo": {http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			echo := fmt.Sprint(r.FormValue("refresh_token"), " ", r.Header.Get("Authorization"), " ", oauthtest.ClientSecret)
			answer(400, `{"error":"invalid_grant","error_description":"`+echo+`"}`)(w, r)
		}), true, "([redacted] Basic [redacted] [redacted])"},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int32
			agent := newAgent()
			grant := grantAt(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if requests.Add(1) == 1 { // net/http resends only on a connection that it has used before
					answer(200, `{"access_token":"new"}`)(w, r)
					return
				}
				tt.handler.ServeHTTP(w, r)
			}))
			_, err := agent.Refresh(t.Context(), stored(agent.Refresh(t.Context(), grant))(t))
			expect.Error(t, err, tt.text)
			expect.Equal(t, "ended", errors.Is(err, oauth.ErrGrantEnded), tt.ended)
			expect.Equal(t, "it holds the refresh token", strings.Contains(err.Error(), grant.RefreshToken), false)
			expect.Equal(t, "requests", requests.Load(), 2)
		})
	}
}

func TestATokenEndpointThatHangsIsNoLapse(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := newAgent().Refresh(ctx, grantAt(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm() // until the body is read, the server does not notice a hang-up
		cancel()
		<-r.Context().Done()
	})))
	expect.Equal(t, "cancelled, and not ended", errors.Is(err, context.Canceled) && !errors.Is(err, oauth.ErrGrantEnded), true)
}
