package endpoint

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/oauth"
)

// An AuthType is a kind of credential.
type AuthType string

// The kinds of credential.
const (
	NoAuth AuthType = "none"
	APIKey AuthType = "api_key"
	Bearer AuthType = "bearer"
	Basic  AuthType = "basic"
	OAuth  AuthType = "oauth"
)

// The values of Scheme.Grant, which are the ways to get an OAuth token.
const (
	bySignIn            = "authorization_code"
	byClientCredentials = "client_credentials"
)

// A Scheme says how a credential is obtained and sent. It holds nothing secret.
type Scheme struct {
	Type     AuthType `json:"type,omitzero"     enum:"none,api_key,bearer,basic,oauth"`
	Header   string   `json:"header,omitzero"   doc:"For api_key. X-API-Key by default."`
	Prefix   string   `json:"prefix,omitzero"   doc:"For api_key and bearer: what goes before the secret, such as Token."`
	Query    string   `json:"query,omitzero"    doc:"For api_key: a query parameter, in place of a header."`
	Username string   `json:"username,omitzero" doc:"For basic. Without it, the secret is user:password."`

	PerPerson bool `json:"per_person,omitzero" doc:"Each person has a login or a key of their own, and a run uses that of the person for whom it acts."`

	Grant            string `json:"grant,omitzero"             enum:"authorization_code,client_credentials" doc:"For oauth. By default an admin signs in."`
	ClientID         string `json:"client_id,omitzero"         doc:"For oauth: a client that you have registered."`
	Scope            string `json:"scope,omitzero"             doc:"For oauth: scopes, with spaces between, in place of those that the server suggests."`
	Resource         string `json:"resource,omitzero" doc:"For oauth: the audience to ask for (RFC 8707). Discovery finds it; with token_url, none is sent unless you give it."`
	AuthorizationURL string `json:"authorization_url,omitzero" doc:"For oauth, in place of discovery."`
	TokenURL         string `json:"token_url,omitzero"         doc:"For oauth, in place of discovery."`
}

// Auth is an endpoint's credential. It is stored only sealed, and shown only as an AuthView.
type Auth struct {
	Scheme
	Secret string `json:"secret,omitzero" doc:"The key, token, password or client secret."`
}

// An AuthView is what may be shown of an Auth.
type AuthView struct {
	Scheme
	SecretPreview string `json:"secret_preview"`
	NeedsLogin    bool   `json:"needs_login"           doc:"An admin has to connect it by OAuth. With per_person: an admin has to connect their own account, so that its tools can be listed."`
	LoginError    string `json:"login_error,omitzero" doc:"Why an earlier login no longer does."`
	Connections   int    `json:"connections,omitzero" doc:"With per_person: how many people have a login."`
}

// NeedsPerson reports whether someone has to sign in, or give their key, before the endpoint can be used.
func (s Scheme) NeedsPerson() bool { return s.PerPerson || (s.Type == OAuth && !s.unattended()) }

func (s Scheme) unattended() bool { return s.Grant == byClientCredentials }

// validate reports the credential's first fault, by the name of a field within auth.
func (a Auth) validate() error {
	allowed := Scheme{Type: a.Type} // with the given fields that this type takes
	var err error
	switch a.Type {
	case NoAuth:
		if a.Secret != "" {
			return fault.Invalid("type", "must say what the secret is: api_key, bearer, basic or oauth")
		}
	case APIKey:
		allowed = Scheme{Type: APIKey, Header: a.Header, Prefix: a.Prefix, Query: a.Query}
		err = a.validateAPIKey()
	case Bearer:
		allowed.Prefix = a.Prefix
	case Basic:
		allowed.Username = a.Username
		if strings.Contains(a.Username, ":") {
			err = fault.Invalid("username", "must not contain a colon")
		}
	case OAuth:
		allowed = Scheme{
			Type: OAuth, Grant: a.Grant, ClientID: a.ClientID, Scope: a.Scope,
			Resource: a.Resource, AuthorizationURL: a.AuthorizationURL, TokenURL: a.TokenURL,
		}
		err = a.validateOAuth()
	default:
		return fault.Invalid("type", "must be none, api_key, bearer, basic or oauth")
	}
	allowed.PerPerson = a.PerPerson
	takesKey := a.Type != NoAuth && a.Type != OAuth
	switch {
	case a.PerPerson && a.Type == NoAuth:
		return fault.Invalid("type", "must say what each person gives: api_key, bearer, basic or oauth")
	case a.PerPerson && a.unattended():
		return fault.Invalid("per_person", "cannot be given with the grant %s, in which no person takes part", byClientCredentials)
	case a.PerPerson && takesKey && a.Secret != "":
		return fault.Invalid("secret", "cannot be given with per_person, as each person gives their own")
	case allowed != a.Scheme:
		return fault.Invalid("type", "%s does not go with all the fields that are given", a.Type)
	case !a.PerPerson && takesKey && a.Secret == "":
		return fault.Invalid("secret", "is required")
	default:
		return cmp.Or(err, secret.ValidateValue("secret", a.Secret), secret.ValidateValue("prefix", a.Prefix))
	}
}

func (a Auth) validateAPIKey() error {
	switch {
	case a.Header != "" && a.Query != "":
		return fault.Invalid("query", "cannot be given with header")
	case a.Header != "" && !httpguts.ValidHeaderFieldName(a.Header):
		return fault.Invalid("header", "is not a header's name")
	default:
		return nil
	}
}

var absoluteURI = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:[^\s#]+$`)

func (a Auth) validateOAuth() error {
	needsClient := a.Secret != "" || a.unattended()
	switch {
	case a.Grant != "" && a.Grant != bySignIn && a.Grant != byClientCredentials:
		return fault.Invalid("grant", "must be %s or %s", bySignIn, byClientCredentials)
	case needsClient && a.ClientID == "":
		return fault.Invalid("client_id", "is required")
	case a.Secret == "" && a.unattended():
		return fault.Invalid("secret", "is required")
	case a.Resource != "" && !absoluteURI.MatchString(a.Resource):
		return fault.Invalid("resource", "must be an absolute URI without a fragment, such as the endpoint's URL")
	case a.AuthorizationURL == "" && a.TokenURL == "":
		return nil
	case a.AuthorizationURL == "" && !a.unattended():
		return fault.Invalid("authorization_url", "is required with token_url")
	}
	if _, err := oauth.Explicit(a.AuthorizationURL, a.TokenURL, nil); err != nil {
		return fault.Invalid("", "%v", err)
	}
	return nil
}
