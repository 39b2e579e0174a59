package oauth

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// Metadata describes Toolroom as a client, in the terms of RFC 7591.
type Metadata struct {
	ClientID        string   `json:"client_id,omitempty"`
	Name            string   `json:"client_name"`
	RedirectURLs    []string `json:"redirect_uris"`
	GrantTypes      []string `json:"grant_types"`
	ResponseTypes   []string `json:"response_types"`
	AuthMethod      string   `json:"token_endpoint_auth_method"`
	ApplicationType string   `json:"application_type"`
	Scope           string   `json:"scope,omitempty"`
}

// Document returns the client metadata document, to be served as JSON at
// DocumentURL without asking for a login.
func (a Agent) Document() Metadata {
	return Metadata{
		ClientID:        a.DocumentURL,
		Name:            "Toolroom",
		RedirectURLs:    []string{a.RedirectURL},
		GrantTypes:      []string{"authorization_code", "refresh_token"},
		ResponseTypes:   []string{"code"},
		AuthMethod:      authNone,
		ApplicationType: applicationType(a.RedirectURL),
	}
}

// applicationType matters to OpenID servers, which allow a redirect to loopback only to a
// native application.
func applicationType(redirectURL string) string {
	u, err := url.Parse(redirectURL)
	if err != nil {
		return "web"
	}
	addr, _ := netip.ParseAddr(u.Hostname())
	if addr.IsLoopback() || u.Hostname() == "localhost" {
		return "native"
	}
	return "web"
}

// A registration is a server's answer to a request to register a client.
type registration struct {
	ID          string `json:"client_id"`
	Secret      string `json:"client_secret"`
	ExpiresAt   int64  `json:"client_secret_expires_at"`
	AuthMethod  string `json:"token_endpoint_auth_method"`
	Error       string `json:"error"`
	Description string `json:"error_description"`
}

// register registers the install as a new client of server (RFC 7591).
func (a Agent) register(ctx context.Context, server Server) (Client, error) {
	scopes := server.signInScopes()
	metadata := a.Document()
	metadata.ClientID = "" // the server gives one
	metadata.Scope = strings.Join(scopes, " ")
	if len(server.AuthMethods) > 0 && !slices.Contains(server.AuthMethods, authNone) {
		metadata.AuthMethod = secretMethods(server.AuthMethods)[0]
	}
	body, err := json.Marshal(metadata)
	if err != nil {
		return Client{}, err
	}
	status, reply, err := fetch(ctx, a.withoutRedirects(), server.RegistrationURL, bytes.NewReader(body))
	if err != nil {
		return Client{}, fmt.Errorf("the client could not be registered: %w", err)
	}
	var r registration
	err = json.Unmarshal(reply, &r)
	if status != http.StatusOK && status != http.StatusCreated {
		return Client{}, fmt.Errorf("%w; register Toolroom there with the redirect URL %s, and give the client's ID",
			newRefusal("the client's registration", status, r.Error, r.Description, r.Secret), a.RedirectURL)
	}
	if err != nil || r.ID == "" {
		return Client{}, errors.New("the authorization server's answer to the registration names no client")
	}
	client := Client{Kind: Dynamic, ID: r.ID, Secret: r.Secret, AuthMethod: r.AuthMethod, RedirectURL: a.RedirectURL, Scopes: scopes}
	if r.ExpiresAt > 0 && r.ExpiresAt < 1<<35 { // later than that is never, and has no JSON form
		client.Expiry = time.Unix(r.ExpiresAt, 0).UTC()
	}
	return client.boundTo(server)
}
