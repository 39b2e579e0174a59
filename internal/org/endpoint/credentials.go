package endpoint

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

// AddCredentials adds the endpoint's headers and its credential to a request.
// accessToken is OAuth's, and is empty for other types. The caller must have made sure
// that the request is for the endpoint's own origin.
func (d Definition) AddCredentials(req *http.Request, accessToken string) {
	for name, value := range d.Headers {
		cookies := req.Header.Get("Cookie")
		switch {
		case strings.EqualFold(name, "Accept-Encoding"):
			// If this were set, the transport would not decompress the reply.
		case strings.EqualFold(name, "Cookie") && cookies != "":
			// The request's own are a load balancer's, or an operation's parameters.
			req.Header.Set(name, value+"; "+cookies)
		default:
			req.Header.Set(name, value)
		}
	}
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	switch {
	case accessToken != "":
		req.Header.Set("Authorization", "Bearer "+accessToken)
	case d.Auth.Type == NoAuth || d.Auth.Type == OAuth:
	case d.Auth.Query != "":
		req.URL.RawQuery = withParameter(req.URL.RawQuery, d.Auth.Query, d.Auth.fieldValue())
	default:
		req.Header.Set(d.Auth.fieldName(), d.Auth.fieldValue())
	}
}

// AddMaskedCredentials is AddCredentials for a request that is shown and not sent: each
// secret value is secret.Redacted.
func (d Definition) AddMaskedCredentials(req *http.Request) {
	var masked Definition
	masked.Auth = Auth{Scheme: d.Auth.Scheme, Secret: secret.Redacted}
	masked.Headers = map[string]string{}
	for name := range d.Headers {
		masked.Headers[name] = secret.Redacted
	}
	var accessToken string
	if d.Auth.Type == OAuth {
		accessToken = secret.Redacted
	}
	masked.AddCredentials(req, accessToken)
	if d.Auth.Type == Basic { // which has put the placeholder into base64
		req.Header.Set("Authorization", "Basic "+secret.Redacted)
	}
}

// fieldName returns the name of the header or query parameter that holds the credential.
func (s Scheme) fieldName() string {
	if s.Type == APIKey {
		return cmp.Or(s.Query, s.Header, "X-API-Key")
	}
	return "Authorization"
}

// fieldValue returns what is sent under fieldName. A prefix that the secret already has
// is not added again.
func (a Auth) fieldValue() string {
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
	switch {
	case a.Username != "":
		return a.Username + ":" + a.Secret
	case strings.Contains(a.Secret, ":"):
		return a.Secret
	default:
		return a.Secret + ":" // a key as the user's name, as Stripe takes it
	}
}

// withParameter sets one parameter of a query, or removes it if value is empty. The
// others stay as they are spelled.
func withParameter(query, name, value string) string {
	var pairs []string
	for pair := range strings.SplitSeq(query, "&") {
		escapedKey, _, _ := strings.Cut(pair, "=")
		key, _ := url.QueryUnescape(escapedKey)
		if pair != "" && key != name {
			pairs = append(pairs, pair)
		}
	}
	if value != "" {
		pairs = append(pairs, secret.QueryEscape(name)+"="+secret.QueryEscape(value))
	}
	return strings.Join(pairs, "&")
}
