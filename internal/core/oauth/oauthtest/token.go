package oauthtest

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

type tokens struct {
	AccessToken  string `json:"access_token"`
	Type         string `json:"token_type"`
	ExpiresIn    int    `json:"expires_in"`
	RefreshToken string `json:"refresh_token,omitzero"`
	Scope        string `json:"scope,omitzero"`
}

func (s *Server) token(w http.ResponseWriter, r *http.Request) {
	grantType := r.PostFormValue("grant_type")
	s.mu.Lock()
	defer s.mu.Unlock()
	if grantType == "refresh_token" {
		s.refreshes++
	}
	c, refused := s.authenticate(r)
	if refused != nil {
		refused.write(w)
		return
	}
	l, refused := s.redeem(c, r.PostForm)
	if refused != nil {
		refused.write(w)
		return
	}

	issued := tokens{
		AccessToken: "access-" + rand.Text(),
		Type:        "Bearer",
		ExpiresIn:   int(s.options.Lifetime.Seconds()),
		Scope:       strings.Join(l.scopes, " "),
	}
	s.accessTokens[issued.AccessToken] = accessToken{l, time.Now().Add(s.options.Lifetime)}
	if grantType != "client_credentials" && (!s.options.OpenID || slices.Contains(l.scopes, offlineAccess)) {
		issued.RefreshToken = "refresh-" + rand.Text()
		s.refreshTokens[issued.RefreshToken] = &ticket{login: l}
	}
	reply(w, http.StatusOK, issued)
}

// redeem returns the login that a request for a token stands on.
func (s *Server) redeem(c client, form url.Values) (*login, *refusal) {
	switch grantType := form.Get("grant_type"); {
	case !c.mayUse(grantType):
		return nil, &refusal{"unauthorized_client", "the client did not register this grant type"}
	case grantType == "client_credentials":
		return &login{clientID: c.ID, resource: form.Get("resource"), scopes: strings.Fields(form.Get("scope"))}, nil
	case grantType == "refresh_token":
		return s.refreshTokens[form.Get("refresh_token")].spend(c, form)
	case grantType == "authorization_code":
		l, refused := s.codes[form.Get("code")].spend(c, form)
		digest := sha256.Sum256([]byte(form.Get("code_verifier")))
		if l != nil && (l.challenge != base64.RawURLEncoding.EncodeToString(digest[:]) || l.redirectURL != form.Get("redirect_uri")) {
			return nil, &refusal{"invalid_grant", "the verifier or the redirect URL is not that of the sign-in"}
		}
		return l, refused
	default:
		return nil, &refusal{"unsupported_grant_type", grantType}
	}
}

func (t *ticket) spend(c client, form url.Values) (*login, *refusal) {
	switch {
	case t == nil || t.revoked || t.clientID != c.ID:
		return nil, &refusal{"invalid_grant", "it is unknown or revoked"}
	case t.spent:
		t.revoked = true
		return nil, &refusal{"invalid_grant", "it was used twice, so the login is revoked"}
	case t.resource != form.Get("resource"):
		return nil, &refusal{"invalid_target", "the resource is not that of the sign-in"}
	default:
		t.spent = true
		return t.login, nil
	}
}
