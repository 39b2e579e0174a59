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

	"github.com/toolroom-dev/toolroom/internal/base/egress"
)

// A ClientKind says how a Client came by its ID.
type ClientKind string

// The kinds of Client, in order of preference.
const (
	Preregistered ClientKind = "preregistered"
	ByDocument    ClientKind = "document"
	Dynamic       ClientKind = "dynamic"
)

// The ways in which a client proves itself at the token endpoint.
const (
	authNone  = "none"
	authBasic = "client_secret_basic"
	authPost  = "client_secret_post"
)

// A Client is who Toolroom is to one authorization server. For one that an admin
// has registered, set Kind, ID and Secret alone.
type Client struct {
	Kind       ClientKind `json:"kind"`
	ID         string     `json:"id"`
	Secret     string     `json:"secret,omitzero"`
	AuthMethod string     `json:"auth_method,omitzero"` // empty until one is known to work

	// Where the client was first used, and the only place where it will be.
	Issuer      string `json:"issuer,omitzero"`
	TokenOrigin string `json:"token_origin,omitzero"`

	// What a Dynamic client was registered for.
	RedirectURL string    `json:"redirect_url,omitzero"`
	Scopes      []string  `json:"scopes,omitzero"`
	Expiry      time.Time `json:"expiry,omitzero"`
}

// ChooseClient returns the client to sign in with: the pre-registered one among
// known, or else the install's document, a dynamic registration among known that
// still fits, or a new one. The caller stores the result and passes it in next
// time, which is what binds a secret to its server. Zero Clients are ignored.
func (a Agent) ChooseClient(ctx context.Context, server Server, known ...Client) (Client, error) {
	if i := slices.IndexFunc(known, func(c Client) bool { return c.Kind == Preregistered }); i >= 0 {
		return known[i].boundTo(server)
	}
	if a.prefersDocument(ctx, server) {
		return Client{Kind: ByDocument, ID: a.DocumentURL, AuthMethod: authNone}.boundTo(server)
	}
	if i := slices.IndexFunc(known, func(c Client) bool { return a.canReuse(c, server) }); i >= 0 {
		return known[i], nil
	}
	if server.RegistrationURL == "" {
		return Client{}, fmt.Errorf("the authorization server takes no registrations: register Toolroom there with the redirect URL %s, and give the client's ID", a.RedirectURL)
	}
	return a.register(ctx, server)
}

// prefersDocument reports whether to name the install's document as the client. A server on
// the internet cannot fetch it from a private address, and would say so only to the person
// who signs in. So such an address is the last resort, for a server on the same network.
func (a Agent) prefersDocument(ctx context.Context, server Server) bool {
	u, err := url.Parse(a.DocumentURL)
	if err != nil || u.Scheme != "https" || !server.ReadsDocument {
		return false
	}
	return server.RegistrationURL == "" || egress.IsPublic(ctx, u.Hostname())
}

// boundTo returns the client as bound to server, or an error if it is another's.
func (c Client) boundTo(server Server) (Client, error) {
	u, err := egress.ParseURL(server.TokenURL)
	if err != nil {
		return Client{}, fmt.Errorf("the token URL %w", err)
	}
	switch origin := egress.Origin(u); {
	case c.TokenOrigin == "":
		c.Issuer, c.TokenOrigin = server.Issuer, origin
	case c.TokenOrigin != origin:
		return Client{}, fmt.Errorf("the client belongs to the token endpoint at %s, not %s: if the move is right, give its credentials again", c.TokenOrigin, origin)
	case c.Issuer != server.Issuer:
		return Client{}, fmt.Errorf("the client belongs to the issuer %q, not %q: if the move is right, give its credentials again", clip(c.Issuer), clip(server.Issuer))
	}
	return c, nil
}

func (a Agent) canReuse(c Client, server Server) bool {
	_, err := c.boundTo(server)
	return c.Kind == Dynamic && c.TokenOrigin != "" && err == nil && c.RedirectURL == a.RedirectURL &&
		(c.Expiry.IsZero() || time.Until(c.Expiry) > time.Hour) &&
		len(union(c.Scopes, server.signInScopes())) == len(c.Scopes)
}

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

// applicationType matters to OpenID servers, which allow a redirect to loopback
// only to a native application.
func applicationType(redirectURL string) string {
	if u, err := url.Parse(redirectURL); err == nil {
		if addr, _ := netip.ParseAddr(u.Hostname()); addr.IsLoopback() || u.Hostname() == "localhost" {
			return "native"
		}
	}
	return "web"
}

type registration struct {
	ID          string `json:"client_id"`
	Secret      string `json:"client_secret"`
	ExpiresAt   int64  `json:"client_secret_expires_at"`
	AuthMethod  string `json:"token_endpoint_auth_method"`
	Error       string `json:"error"`
	Description string `json:"error_description"`
}

func (a Agent) register(ctx context.Context, server Server) (Client, error) {
	scopes := server.signInScopes()
	metadata := a.Document()
	metadata.ClientID, metadata.Scope = "", strings.Join(scopes, " ")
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
			refusalOf("the client's registration", status, r.Error, r.Description, r.Secret), a.RedirectURL)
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

// secretMethods returns the ways to present a secret, the likeliest first.
func secretMethods(supported []string) []string {
	if slices.Contains(supported, authPost) && !slices.Contains(supported, authBasic) {
		return []string{authPost, authBasic}
	}
	return []string{authBasic, authPost}
}
