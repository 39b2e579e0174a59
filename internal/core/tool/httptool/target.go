package httptool

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/about"
	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A Target is where a tool's calls go. The values of its headers and its query,
// and the URL's own path and query, may refer to secrets. Its path may also have places for
// arguments, as in /orders/{id}. Its JSON form is stored with runs.
type Target struct {
	Method  string            `json:"method"` // in upper case
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers,omitzero"`
	Query   map[string]string `json:"query,omitzero"`
}

// SecretNames returns the names of the secrets that the target refers to, in no order and
// perhaps with repeats.
func (t Target) SecretNames() []string {
	names := secret.Names(t.URL)
	for _, values := range []map[string]string{t.Headers, t.Query} {
		for _, value := range values {
			names = append(names, secret.Names(value)...)
		}
	}
	return names
}

// Origins returns where the target's secrets go: to its URL's origin and, if a Host header
// names another site that is served there, to that one's too.
func (t Target) Origins() ([]string, error) {
	u, err := egress.ParseURL(t.URL)
	if err != nil {
		return nil, err
	}
	origins := []string{egress.Origin(u)}
	for _, name := range slices.Sorted(maps.Keys(t.Headers)) {
		site := &url.URL{Scheme: u.Scheme, Host: strings.TrimSpace(t.Headers[name])}
		if IsHost(name) && site.Host != "" && !strings.EqualFold(site.Hostname(), u.Hostname()) {
			origins = append(origins, egress.Origin(site))
		}
	}
	return origins, nil
}

// IsHost reports whether a header is the one that names the site.
func IsHost(header string) bool { return strings.EqualFold(header, "Host") }

// ValidateSecrets reports the first secret of the target that is missing or may
// not go to one of the target's origins.
func (t Target) ValidateSecrets(secrets map[string]secret.Grant) error {
	names := t.SecretNames()
	if len(names) == 0 {
		return nil
	}
	origins, err := t.Origins()
	if err != nil {
		return err
	}
	slices.Sort(names)
	for _, name := range names {
		grant, ok := secrets[name]
		if !ok {
			return fmt.Errorf("there is no secret %q in this project", name)
		}
		for _, origin := range origins {
			if !slices.Contains(grant.Origins, origin) {
				return fmt.Errorf("the secret %q may not be sent to %s, which is not among its origins; "+
					"write that host's key in its place, or add the origin to the secret under Settings, Secrets, which takes its value again", name, origin)
			}
		}
	}
	return nil
}

// request builds the request for a call. secretValue gives the text for each secret that the
// target refers to, which is escaped to suit where it stands.
func (t Target) request(ctx context.Context, call tool.Call, secretValue func(name string) string) (*http.Request, error) {
	arguments := rawjson.ParseObject(call.Arguments)
	address, err := t.address(arguments, secretValue)
	if err != nil {
		return nil, err
	}
	arguments.Remove(t.PathArguments()...)
	body := t.body(call, arguments)
	req, err := http.NewRequestWithContext(ctx, t.Method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}

	query := newQuery(secret.Expand(req.URL.RawQuery, func(name string) string { return secret.QueryEscape(secretValue(name)) }))
	for _, name := range slices.Sorted(maps.Keys(t.Query)) {
		query.fix(name, secret.Expand(t.Query[name], secretValue))
	}
	if t.Method == http.MethodGet {
		query.addArguments(arguments)
	}
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	req.URL.RawQuery = query.String()

	req.Header.Set("User-Agent", about.UserAgent())
	for name, value := range t.Headers {
		req.Header.Set(name, secret.Expand(value, secretValue))
	}
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	req.Header.Del("Accept-Encoding")          // if this were set, the transport would not decompress the reply
	req.Header.Set("Idempotency-Key", call.ID) // the same for each attempt at the call
	return req, nil
}

// body returns the JSON that a call sends, or nil for none. rest are the arguments that the
// path has not taken.
func (t Target) body(call tool.Call, rest rawjson.Object) []byte {
	switch {
	case t.Method == http.MethodGet:
		return nil
	case t.PathArguments() == nil:
		return call.Arguments
	case t.Method == http.MethodDelete && len(rest) == 0:
		return nil // many servers refuse a DELETE that has a body
	default:
		return rest.Encode()
	}
}
