package oauth

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
)

// A ClientKind says how a Client got its ID.
type ClientKind string

// The kinds of Client, in order of preference.
const (
	Preregistered ClientKind = "preregistered" // an admin registered it with the server
	ByDocument    ClientKind = "document"      // its ID is the URL of Agent.Document
	Dynamic       ClientKind = "dynamic"       // Toolroom registered it (RFC 7591)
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

// boundTo returns the client as bound to server. A client that is bound to another is
// refused, so that a resource cannot have its secret sent elsewhere by naming a new server.
func (c Client) boundTo(server Server) (Client, error) {
	u, err := egress.ParseURL(server.TokenURL)
	if err != nil {
		return Client{}, fmt.Errorf("the token URL %w", err)
	}
	origin := egress.Origin(u)
	switch {
	case c.TokenOrigin == "":
		c.Issuer = server.Issuer
		c.TokenOrigin = origin
	case c.TokenOrigin != origin:
		return Client{}, fmt.Errorf("the client belongs to the token endpoint at %s, not %s: if the move is right, give its credentials again", c.TokenOrigin, origin)
	case c.Issuer != server.Issuer:
		return Client{}, fmt.Errorf("the client belongs to the issuer %q, not %q: if the move is right, give its credentials again", quotable(c.Issuer), quotable(server.Issuer))
	}
	return c, nil
}

// canReuse reports whether c is a dynamic registration that will serve another sign-in at server.
func (a Agent) canReuse(c Client, server Server) bool {
	if c.Kind != Dynamic || c.TokenOrigin == "" || c.RedirectURL != a.RedirectURL {
		return false
	}
	if _, err := c.boundTo(server); err != nil {
		return false
	}
	expiresSoon := !c.Expiry.IsZero() && time.Until(c.Expiry) <= time.Hour
	hasAllScopes := len(union(c.Scopes, server.signInScopes())) == len(c.Scopes)
	return hasAllScopes && !expiresSoon
}

// secretMethods returns the ways to present a secret, the likeliest first.
func secretMethods(supported []string) []string {
	if slices.Contains(supported, authPost) && !slices.Contains(supported, authBasic) {
		return []string{authPost, authBasic}
	}
	return []string{authBasic, authPost}
}
