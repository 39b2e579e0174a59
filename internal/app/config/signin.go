package config

import (
	"cmp"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
)

// signIn is how an entry of mcpServers gives a credential, other than in a header.
type signIn struct {
	Auth         cursorAuth   `json:"auth"`
	OAuth        *oauthClient `json:"oauth"`
	AuthProvider string       `json:"authProviderType"` // Gemini CLI's
}

// A cursorAuth is an endpoint's auth, or the OAuth client that Cursor has under that key.
type cursorAuth struct {
	endpoint.Auth
	CursorID     string   `json:"CLIENT_ID"`
	CursorSecret string   `json:"CLIENT_SECRET"`
	Scopes       []string `json:"scopes"`
}

// An oauthClient is an entry's oauth, as Gemini CLI writes it. Other clients write
// some of the same keys.
type oauthClient struct {
	Enabled          *bool    `json:"enabled"`
	ClientID         string   `json:"clientId"`
	ClientSecret     string   `json:"clientSecret"`
	AuthorizationURL string   `json:"authorizationUrl"`
	TokenURL         string   `json:"tokenUrl"`
	Scopes           []string `json:"scopes"`
	RedirectURI      string   `json:"redirectUri"`
	CallbackPort     int      `json:"callbackPort"`
}

// auth returns the endpoint's auth from whichever form the entry uses, and refuses an
// entry that uses two.
func (s signIn) auth(warn warnFunc) (endpoint.Auth, error) {
	if s.AuthProvider != "" && s.AuthProvider != "dynamic_discovery" {
		return endpoint.Auth{}, fault.Invalid("authProviderType", "must be dynamic_discovery, as Toolroom does not use Google's credentials")
	}
	auth, err := s.Auth.auth()
	if err != nil {
		return auth, err
	}
	client := cmp.Or(s.OAuth, new(oauthClient))
	asksForOAuth := s.OAuth != nil || s.AuthProvider != ""
	if !asksForOAuth || isFalse(client.Enabled) {
		return auth, nil
	}
	if auth != (endpoint.Auth{}) {
		return auth, fault.Invalid("oauth", "cannot be given with auth")
	}
	if client.RedirectURI != "" || client.CallbackPort != 0 {
		warn("oauth", "a sign-in returns to Toolroom's own address, not to redirectUri or callbackPort; register that one for the client")
	}
	return client.auth(), nil
}

func (c cursorAuth) auth() (endpoint.Auth, error) {
	isCursors := c.CursorID != "" || c.CursorSecret != "" || c.Scopes != nil
	if !isCursors {
		return c.Auth, nil
	}
	if c.Auth != (endpoint.Auth{}) {
		return c.Auth, fault.Invalid("auth", "has both Cursor's CLIENT_ID, CLIENT_SECRET or scopes, and an endpoint's fields; keep one kind")
	}
	return oauthClient{ClientID: c.CursorID, ClientSecret: c.CursorSecret, Scopes: c.Scopes}.auth(), nil
}

func (c oauthClient) auth() endpoint.Auth {
	return endpoint.Auth{Secret: c.ClientSecret, Scheme: endpoint.Scheme{
		Type:             endpoint.OAuth,
		ClientID:         c.ClientID,
		Scope:            strings.Join(c.Scopes, " "),
		AuthorizationURL: c.AuthorizationURL,
		TokenURL:         c.TokenURL,
	}}
}
