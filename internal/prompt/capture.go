package prompt

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"regexp"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/egress"
	"github.com/toolroom-dev/toolroom/internal/fault"
	"github.com/toolroom-dev/toolroom/internal/secret"
)

var authScheme = regexp.MustCompile(`(?i)^\s*((bearer|basic|token|bot|key|apikey|api-key)\s+)?`)

// captureCredentials returns a checked tool in which every literal credential
// has become a reference to a secret, so that none is stored or shown in clear.
func (s *Service) captureCredentials(ctx context.Context, scope auth.Scope, t Tool) (Tool, error) {
	if t.Request == nil {
		return t, nil
	}
	address, failure := egress.ParseURL(t.Request.URL)
	if failure != nil {
		return t, failure
	}
	t.Request = t.Request.withoutCredentials(func(label, credential string) string {
		name, err := s.Vault.Capture(ctx, scope, t.Name()+"_"+label, credential, egress.Origin(address))
		failure = cmp.Or(failure, err)
		return secret.Reference(name)
	})
	return t, fault.Under("request", failure)
}

// withoutCredentials returns a copy of r with each credential replaced.
func (r Request) withoutCredentials(replace func(label, credential string) string) *Request {
	r.Headers, r.Query = maps.Clone(r.Headers), maps.Clone(r.Query)
	for _, values := range []map[string]string{r.Headers, r.Query} {
		for name, value := range values {
			scheme := authScheme.FindString(value)
			if credential := strings.TrimSpace(value[len(scheme):]); isLiteralCredential(name, credential) {
				values[name] = scheme + replace(name, credential)
			}
		}
	}

	address, _, _ := strings.Cut(r.URL, "#")
	address, query, hasQuery := strings.Cut(address, "?")
	if hasQuery {
		pairs := strings.Split(query, "&")
		for i, pair := range pairs {
			name, escaped, _ := strings.Cut(pair, "=")
			value, err := url.QueryUnescape(escaped)
			if err != nil {
				value = escaped
			}
			if isLiteralCredential(name, value) {
				pairs[i] = name + "=" + replace(name, value)
			}
		}
		r.URL = address + "?" + strings.Join(pairs, "&")
	}
	return &r
}

func isLiteralCredential(name, value string) bool {
	return value != "" && secret.IsCredentialName(name) && len(secret.Names(value)) == 0
}
