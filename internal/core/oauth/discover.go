package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
)

// A Server is an authorization server, as it serves one resource.
type Server struct {
	Issuer           string `json:"issuer,omitzero"` // empty if the URLs were given, not discovered
	AuthorizationURL string `json:"authorization_url,omitzero"`
	TokenURL         string `json:"token_url"`
	RegistrationURL  string `json:"registration_url,omitzero"`

	// Resource is the audience to ask for, if not empty.
	Resource string `json:"resource,omitzero"`
	// Scopes are those to ask for. Discovery suggests them; the caller may put
	// an admin's choice, or those of a step-up, in their place.
	Scopes []string `json:"scopes,omitzero"`

	AuthMethods   []string `json:"auth_methods,omitzero"`   // of the token endpoint, if it says
	OfflineAccess bool     `json:"offline_access,omitzero"` // it has that scope
	SendsIssuer   bool     `json:"sends_issuer,omitzero"`   // its callbacks name it (RFC 9207)
	ReadsDocument bool     `json:"reads_document,omitzero"` // it takes a URL as a client's ID
	LacksPKCE     bool     `json:"lacks_pkce,omitzero"`     // its metadata does not list S256
}

// Explicit returns the Server at the URLs that an admin gives. Client
// credentials need no authorizationURL.
func Explicit(authorizationURL, tokenURL string, scopes []string) (Server, error) {
	server := Server{AuthorizationURL: authorizationURL, TokenURL: tokenURL, Scopes: scopes}
	return server, server.validateURLs("")
}

// Discover finds the authorization server of a resource. challenge is the last
// that the resource gave; if it is zero, Discover asks for one with a GET.
func (a Agent) Discover(ctx context.Context, resourceURL string, challenge Challenge) (Server, error) {
	resource, err := egress.ParseURL(resourceURL)
	if err != nil {
		return Server{}, fmt.Errorf("the resource's address %w", err)
	}
	if challenge.IsZero() {
		challenge = a.askForChallenge(ctx, http.MethodGet, resourceURL, "")
	}
	metadata, err := a.fetchResourceMetadata(ctx, resource, challenge)
	if err != nil {
		return Server{}, err
	}
	var server Server
	if metadata != nil {
		server, err = a.fetchIssuerMetadata(ctx, metadata.Issuers[0], resource.Scheme)
	} else {
		metadata = &resourceMetadata{Resource: egress.Origin(resource) + resource.EscapedPath()}
		server, err = a.serverAtOrigin(ctx, resource)
	}
	if err != nil {
		return Server{}, err
	}
	server.Resource = metadata.Resource
	server.Scopes = challenge.Scopes
	if len(server.Scopes) == 0 {
		server.Scopes = union(metadata.Scopes)
	}
	return server, nil
}

// serverAtOrigin is for a resource with no metadata, as in revision 2025-03-26 of MCP. Its own
// origin is the issuer, with endpoints at fixed paths unless it says otherwise.
func (a Agent) serverAtOrigin(ctx context.Context, resource *url.URL) (Server, error) {
	origin := egress.Origin(resource)
	server, err := a.fetchIssuerMetadata(ctx, origin, resource.Scheme)
	if errors.Is(err, errNoMetadata) {
		return Server{Issuer: origin, AuthorizationURL: origin + "/authorize", TokenURL: origin + "/token", RegistrationURL: origin + "/register"}, nil
	}
	return server, err
}

// resourceMetadata is the document of RFC 9728.
type resourceMetadata struct {
	Resource string   `json:"resource"`
	Issuers  []string `json:"authorization_servers"`
	Scopes   []string `json:"scopes_supported"`
}

// fetchResourceMetadata returns the resource's metadata, which names at least one issuer, or
// nil if it has none.
func (a Agent) fetchResourceMetadata(ctx context.Context, resource *url.URL, challenge Challenge) (*resourceMetadata, error) {
	root := egress.Origin(resource) + "/.well-known/oauth-protected-resource"
	addresses := []string{root + strings.TrimSuffix(resource.EscapedPath(), "/"), root}
	if path := resource.EscapedPath(); path != "/" { // RFC 9728 keeps the slash that ends a path, and some servers do not
		addresses = slices.Insert(addresses, 0, root+path)
	}
	if challenge.MetadataURL != "" {
		if err := validateURL("the resource's metadata URL", challenge.MetadataURL, resource.Scheme); err != nil {
			return nil, err
		}
		addresses = slices.Insert(addresses, 0, challenge.MetadataURL)
	}
	metadata, err := firstDocument(ctx, a.withoutDowngrades(), addresses, func(m *resourceMetadata) bool { return m.Resource != "" })
	switch {
	case metadata == nil:
		return nil, err
	case !covers(metadata.Resource, resource):
		// Otherwise this server could collect tokens that are good at another.
		return nil, fmt.Errorf("the resource's metadata is for another resource, %s", quotable(metadata.Resource))
	case len(metadata.Issuers) == 0:
		return nil, errors.New("the resource's metadata names no authorization server: give the authorization and token URLs")
	default:
		return metadata, nil
	}
}

// covers reports whether resource is at or under the URL claimed.
func covers(claimed string, resource *url.URL) bool {
	u, err := egress.ParseURL(claimed)
	if err != nil || egress.Origin(u) != egress.Origin(resource) {
		return false
	}
	return strings.HasPrefix(resource.Path+"/", strings.TrimSuffix(u.Path, "/")+"/")
}

// issuerMetadata is the document of RFC 8414, or of OpenID Connect Discovery.
type issuerMetadata struct {
	Issuer           string   `json:"issuer"`
	AuthorizationURL string   `json:"authorization_endpoint"`
	TokenURL         string   `json:"token_endpoint"`
	RegistrationURL  string   `json:"registration_endpoint"`
	Scopes           []string `json:"scopes_supported"`
	AuthMethods      []string `json:"token_endpoint_auth_methods_supported"`
	PKCEMethods      []string `json:"code_challenge_methods_supported"`
	SendsIssuer      bool     `json:"authorization_response_iss_parameter_supported"`
	ReadsDocument    bool     `json:"client_id_metadata_document_supported"`
}

var errNoMetadata = errors.New("publishes no metadata: give the authorization and token URLs")

// fetchIssuerMetadata returns the Server that an issuer's own metadata describes. If it has
// none, errNoMetadata is in the error's chain.
func (a Agent) fetchIssuerMetadata(ctx context.Context, issuer, resourceScheme string) (Server, error) {
	if err := validateURL("the authorization server's address", issuer, resourceScheme); err != nil {
		return Server{}, err
	}
	u, _ := url.Parse(issuer) // checked above
	origin, path := egress.Origin(u), strings.TrimSuffix(u.EscapedPath(), "/")
	metadata, err := firstDocument(ctx, a.withoutDowngrades(), []string{
		origin + "/.well-known/oauth-authorization-server" + path,
		origin + "/.well-known/openid-configuration" + path,
		origin + path + "/.well-known/openid-configuration",
	}, func(m *issuerMetadata) bool { return m.TokenURL != "" })
	if metadata == nil {
		return Server{}, cmp.Or(err, fmt.Errorf("the authorization server %s %w", quotable(issuer), errNoMetadata))
	}
	if strings.TrimSuffix(metadata.Issuer, "/") != strings.TrimSuffix(issuer, "/") {
		return Server{}, fmt.Errorf("the metadata of the authorization server %s is that of another, %q: give the authorization and token URLs", quotable(issuer), quotable(metadata.Issuer))
	}
	server := Server{
		Issuer:           metadata.Issuer,
		AuthorizationURL: metadata.AuthorizationURL,
		TokenURL:         metadata.TokenURL,
		RegistrationURL:  metadata.RegistrationURL,
		AuthMethods:      metadata.AuthMethods,
		OfflineAccess:    slices.Contains(metadata.Scopes, offlineAccess),
		SendsIssuer:      metadata.SendsIssuer,
		ReadsDocument:    metadata.ReadsDocument,
		LacksPKCE:        !slices.Contains(metadata.PKCEMethods, "S256"),
	}
	return server, server.validateURLs(u.Scheme)
}

// firstDocument returns the valid document at the first address that has one, or nil. Many
// sites answer any path with a page, so another reply is passed over. A server that is out
// of order is an error, as going on without it might lead somewhere else than usual.
func firstDocument[T any](ctx context.Context, client *http.Client, addresses []string, isValid func(*T) bool) (*T, error) {
	for _, address := range union(addresses) {
		status, reply, err := fetch(ctx, client, address, nil)
		outOfOrder := status >= http.StatusInternalServerError || status == http.StatusTooManyRequests
		if err == nil && outOfOrder {
			err = errors.New(egress.StatusLine(status))
		}
		if err != nil {
			withoutQuery, _, _ := strings.Cut(address, "?")
			return nil, fmt.Errorf("%s could not be read: %w", quotable(withoutQuery), err)
		}
		if status != http.StatusOK {
			continue
		}
		document := new(T)
		if json.Unmarshal(reply, document) == nil && isValid(document) {
			return document, nil
		}
	}
	return nil, nil
}

func (s Server) validateURLs(sourceScheme string) error {
	err := validateURL("the token URL", s.TokenURL, sourceScheme)
	if s.AuthorizationURL != "" {
		err = cmp.Or(err, validateURL("the authorization URL", s.AuthorizationURL, sourceScheme))
	}
	if s.RegistrationURL != "" {
		err = cmp.Or(err, validateURL("the registration URL", s.RegistrationURL, sourceScheme))
	}
	return err
}

// validateURL refuses an address that cannot be called. It allows plain http, for intranets,
// unless sourceScheme, the scheme of whatever named the address, is https. what names the
// address in the error.
func validateURL(what, address, sourceScheme string) error {
	u, err := egress.ParseURL(address)
	if err != nil {
		return fmt.Errorf("%s %w", what, err)
	}
	if sourceScheme == "https" && u.Scheme != "https" {
		return fmt.Errorf("%s is at %s, which would go from https to plain http", what, egress.Origin(u))
	}
	return nil
}
