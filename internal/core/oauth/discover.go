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

	AuthMethods   []string `json:"auth_methods,omitzero"` // of the token endpoint, if it says
	OfflineAccess bool     `json:"offline_access,omitzero"`
	SendsIssuer   bool     `json:"sends_issuer,omitzero"`
	ReadsDocument bool     `json:"reads_document,omitzero"` // it takes a URL as a client's ID
	LacksPKCE     bool     `json:"lacks_pkce,omitzero"`
}

// Explicit returns the Server at the URLs that an admin gives. Client
// credentials need no authorizationURL.
func Explicit(authorizationURL, tokenURL string, scopes []string) (Server, error) {
	server := Server{AuthorizationURL: authorizationURL, TokenURL: tokenURL, Scopes: scopes}
	return server, server.checkURLs("")
}

// Discover finds the authorization server of a resource. challenge is the last
// that the resource gave; if it is zero, Discover asks for one with a GET.
func (a Agent) Discover(ctx context.Context, resourceURL string, challenge Challenge) (Server, error) {
	resource, err := egress.ParseURL(resourceURL)
	if err != nil {
		return Server{}, fmt.Errorf("the resource's address %w", err)
	}
	if challenge.IsZero() {
		challenge = a.provoke(ctx, http.MethodGet, resourceURL, "")
	}
	about, err := a.describeResource(ctx, resource, challenge)
	if err != nil {
		return Server{}, err
	}

	// Revision 2025-03-26 of MCP has no resource metadata: the resource's origin
	// is the issuer, with endpoints at fixed paths unless it says otherwise.
	origin := egress.Origin(resource)
	issuer := origin
	if about != nil {
		issuer = about.Issuers[0]
	}
	server, err := a.describeIssuer(ctx, issuer, resource.Scheme)
	if about == nil {
		about = &resourceMetadata{Resource: origin + resource.EscapedPath()}
		if errors.Is(err, errNoMetadata) {
			server, err = Server{Issuer: origin, AuthorizationURL: origin + "/authorize", TokenURL: origin + "/token", RegistrationURL: origin + "/register"}, nil
		}
	}
	if err != nil {
		return Server{}, err
	}
	server.Resource, server.Scopes = about.Resource, challenge.Scopes
	if len(server.Scopes) == 0 {
		server.Scopes = union(about.Scopes)
	}
	return server, nil
}

// resourceMetadata is the document of RFC 9728.
type resourceMetadata struct {
	Resource string   `json:"resource"`
	Issuers  []string `json:"authorization_servers"`
	Scopes   []string `json:"scopes_supported"`
}

// describeResource returns nil if the resource has no metadata.
func (a Agent) describeResource(ctx context.Context, resource *url.URL, challenge Challenge) (*resourceMetadata, error) {
	root := egress.Origin(resource) + "/.well-known/oauth-protected-resource"
	places := []string{root + strings.TrimSuffix(resource.EscapedPath(), "/"), root}
	if path := resource.EscapedPath(); path != "/" { // RFC 9728 keeps the slash that ends a path, and some servers do not
		places = slices.Insert(places, 0, root+path)
	}
	if challenge.MetadataURL != "" {
		if err := checkURL("the resource's metadata URL", challenge.MetadataURL, resource.Scheme); err != nil {
			return nil, err
		}
		places = slices.Insert(places, 0, challenge.MetadataURL)
	}
	about, err := firstDocument(ctx, a.withoutDowngrades(), places, func(m *resourceMetadata) bool { return m.Resource != "" })
	switch {
	case about == nil:
		return nil, err
	case !covers(about.Resource, resource):
		// Or this server could collect tokens that are good at another.
		return nil, fmt.Errorf("the resource's metadata is for another resource, %s", clip(about.Resource))
	case len(about.Issuers) == 0:
		return nil, errors.New("the resource's metadata names no authorization server: give the authorization and token URLs")
	default:
		return about, nil
	}
}

// covers reports whether resource is at or under the URL claimed.
func covers(claimed string, resource *url.URL) bool {
	u, err := egress.ParseURL(claimed)
	return err == nil && egress.Origin(u) == egress.Origin(resource) &&
		strings.HasPrefix(resource.Path+"/", strings.TrimSuffix(u.Path, "/")+"/")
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

func (a Agent) describeIssuer(ctx context.Context, issuer, resourceScheme string) (Server, error) {
	if err := checkURL("the authorization server's address", issuer, resourceScheme); err != nil {
		return Server{}, err
	}
	u, _ := url.Parse(issuer) // checked above
	origin, path := egress.Origin(u), strings.TrimSuffix(u.EscapedPath(), "/")
	about, err := firstDocument(ctx, a.withoutDowngrades(), []string{
		origin + "/.well-known/oauth-authorization-server" + path,
		origin + "/.well-known/openid-configuration" + path,
		origin + path + "/.well-known/openid-configuration",
	}, func(m *issuerMetadata) bool { return m.TokenURL != "" })
	if about == nil {
		return Server{}, cmp.Or(err, fmt.Errorf("the authorization server %s %w", clip(issuer), errNoMetadata))
	}
	if strings.TrimSuffix(about.Issuer, "/") != strings.TrimSuffix(issuer, "/") {
		return Server{}, fmt.Errorf("the metadata of the authorization server %s is that of another, %q: give the authorization and token URLs", clip(issuer), clip(about.Issuer))
	}
	server := Server{
		Issuer:           about.Issuer,
		AuthorizationURL: about.AuthorizationURL,
		TokenURL:         about.TokenURL,
		RegistrationURL:  about.RegistrationURL,
		AuthMethods:      about.AuthMethods,
		OfflineAccess:    slices.Contains(about.Scopes, offlineAccess),
		SendsIssuer:      about.SendsIssuer,
		ReadsDocument:    about.ReadsDocument,
		LacksPKCE:        !slices.Contains(about.PKCEMethods, "S256"),
	}
	return server, server.checkURLs(u.Scheme)
}

// firstDocument returns nil if no place has the document; many sites answer any
// path with a page. A place that is out of order is an error, as going on
// without it might lead somewhere else than usual.
func firstDocument[T any](ctx context.Context, client *http.Client, places []string, isIt func(*T) bool) (*T, error) {
	for _, place := range union(places) {
		status, reply, err := fetch(ctx, client, place, nil)
		if err == nil && (status >= http.StatusInternalServerError || status == http.StatusTooManyRequests) {
			err = fmt.Errorf("HTTP %d %s", status, http.StatusText(status))
		}
		if err != nil {
			address, _, _ := strings.Cut(place, "?")
			return nil, fmt.Errorf("%s could not be read: %w", clip(address), err)
		}
		if document := new(T); status == http.StatusOK && json.Unmarshal(reply, document) == nil && isIt(document) {
			return document, nil
		}
	}
	return nil, nil
}

func (s Server) checkURLs(namedOver string) error {
	err := checkURL("the token URL", s.TokenURL, namedOver)
	if s.AuthorizationURL != "" {
		err = cmp.Or(err, checkURL("the authorization URL", s.AuthorizationURL, namedOver))
	}
	if s.RegistrationURL != "" {
		err = cmp.Or(err, checkURL("the registration URL", s.RegistrationURL, namedOver))
	}
	return err
}

// checkURL allows plain http, for intranets, unless what named the address was
// reached by https.
func checkURL(what, address, namedOver string) error {
	u, err := egress.ParseURL(address)
	if err != nil {
		return fmt.Errorf("%s %w", what, err)
	}
	if namedOver == "https" && u.Scheme != "https" {
		return fmt.Errorf("%s is at %s, which would go from https to plain http", what, egress.Origin(u))
	}
	return nil
}
