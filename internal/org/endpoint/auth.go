package endpoint

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"net/url"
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

// The ways to get an OAuth token.
const (
	bySignIn            = "authorization_code"
	byClientCredentials = "client_credentials"
)

// A Scheme is how a credential is got and presented.
type Scheme struct {
	Type     AuthType `json:"type,omitzero"     enum:"none,api_key,bearer,basic,oauth"`
	Header   string   `json:"header,omitzero"   doc:"For api_key. X-API-Key by default."`
	Prefix   string   `json:"prefix,omitzero"   doc:"For api_key and bearer: what goes before the secret, such as Token."`
	Query    string   `json:"query,omitzero"    doc:"For api_key: a query parameter, in place of a header."`
	Username string   `json:"username,omitzero" doc:"For basic. Without it, the secret is user:password."`

	Grant            string `json:"grant,omitzero"             enum:"authorization_code,client_credentials" doc:"For oauth. By default an admin signs in."`
	ClientID         string `json:"client_id,omitzero"         doc:"For oauth: a client that you have registered."`
	Scope            string `json:"scope,omitzero"             doc:"For oauth: scopes, with spaces between, in place of those that the server suggests."`
	Resource         string `json:"resource,omitzero" doc:"For oauth: the audience to ask for (RFC 8707). Discovery finds it; with token_url, none is sent unless you give it."`
	AuthorizationURL string `json:"authorization_url,omitzero" doc:"For oauth, in place of discovery."`
	TokenURL         string `json:"token_url,omitzero"         doc:"For oauth, in place of discovery."`
}

// Auth is an endpoint's credential.
type Auth struct {
	Scheme
	Secret string `json:"secret,omitzero" doc:"The key, token, password or client secret."`
}

// An AuthView is what may be shown of an Auth.
type AuthView struct {
	Scheme
	SecretPreview string `json:"secret_preview"`
	NeedsLogin    bool   `json:"needs_login"           doc:"An admin has to connect it by OAuth."`
	LoginError    string `json:"login_error,omitzero" doc:"Why an earlier login no longer does."`
}

func (a Auth) check() error {
	fitting := Scheme{Type: a.Type}
	var err error
	switch a.Type {
	case NoAuth:
		if a.Secret != "" {
			return fault.Invalid("type", "must say what the secret is: api_key, bearer, basic or oauth")
		}
	case APIKey:
		fitting.Header, fitting.Prefix, fitting.Query = a.Header, a.Prefix, a.Query
		err = a.checkAPIKey()
	case Bearer:
		fitting.Prefix = a.Prefix
	case Basic:
		fitting.Username = a.Username
		if strings.Contains(a.Username, ":") {
			err = fault.Invalid("username", "must not contain a colon")
		}
	case OAuth:
		fitting = a.Scheme
		fitting.Header, fitting.Prefix, fitting.Query, fitting.Username = "", "", "", ""
		err = a.checkOAuth()
	default:
		return fault.Invalid("type", "must be none, api_key, bearer, basic or oauth")
	}
	switch {
	case fitting != a.Scheme:
		return fault.Invalid("type", "%s does not go with all the fields that are given", a.Type)
	case a.Secret == "" && a.Type != NoAuth && a.Type != OAuth:
		return fault.Invalid("secret", "is required")
	default:
		return cmp.Or(err, secret.CheckValue("secret", a.Secret), secret.CheckValue("prefix", a.Prefix))
	}
}

func (a Auth) checkAPIKey() error {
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

func (a Auth) checkOAuth() error {
	switch {
	case a.Grant != "" && a.Grant != bySignIn && a.Grant != byClientCredentials:
		return fault.Invalid("grant", "must be %s or %s", bySignIn, byClientCredentials)
	case a.ClientID == "" && (a.Secret != "" || a.unattended()):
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

func (s Scheme) unattended() bool { return s.Grant == byClientCredentials }

func (s Scheme) needsPerson() bool { return s.Type == OAuth && !s.unattended() }

// carrier returns the name of the header or query parameter that holds the credential.
func (s Scheme) carrier() string {
	if s.Type == APIKey {
		return cmp.Or(s.Query, s.Header, "X-API-Key")
	}
	return "Authorization"
}

// present adds a credential other than OAuth's to a request.
func (a Auth) present(req *http.Request) {
	switch {
	case a.Type == NoAuth || a.Type == OAuth:
	case a.Query != "":
		req.URL.RawQuery = withParameter(req.URL.RawQuery, a.Query, a.value())
	default:
		req.Header.Set(a.carrier(), a.value())
	}
}

func (a Auth) value() string {
	prefix := a.Prefix
	switch {
	case a.Type == Basic:
		return "Basic " + base64.StdEncoding.EncodeToString([]byte(a.userAndPassword()))
	case a.Type == Bearer && prefix == "":
		prefix = "Bearer"
	}
	// A word is set off by a space, but a prefix such as token= is not.
	if prefix != "" && !strings.ContainsAny(prefix[len(prefix)-1:], " =:-_") {
		prefix += " "
	}
	return prefix + strings.TrimPrefix(a.Secret, prefix)
}

func (a Auth) userAndPassword() string {
	if a.Username == "" && strings.Contains(a.Secret, ":") {
		return a.Secret
	}
	if a.Username == "" {
		return a.Secret + ":" // a key as the user's name, as Stripe takes it
	}
	return a.Username + ":" + a.Secret
}

// secrets returns the values to redact.
func (a Auth) secrets() []string {
	if a.Type != Basic {
		return []string{a.Secret}
	}
	_, password, _ := strings.Cut(a.userAndPassword(), ":")
	return []string{a.Secret, a.userAndPassword(), password}
}

// withParameter sets one parameter of a query, and leaves the others as they are spelled.
func withParameter(query, name, value string) string {
	var pairs []string
	for pair := range strings.SplitSeq(query, "&") {
		key, _, _ := strings.Cut(pair, "=")
		if key, _ := url.QueryUnescape(key); pair != "" && key != name {
			pairs = append(pairs, pair)
		}
	}
	if value != "" {
		pairs = append(pairs, url.QueryEscape(name)+"="+url.QueryEscape(value))
	}
	return strings.Join(pairs, "&")
}
