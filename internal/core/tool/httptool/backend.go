// Package httptool executes tool calls as HTTP requests.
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
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A Target is where a tool's calls go. The values of its headers and its query,
// and the URL's own path and query, may refer to secrets. Its JSON form is stored with runs.
type Target struct {
	Method  string            `json:"method"` // in upper case
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers,omitzero"`
	Query   map[string]string `json:"query,omitzero"`
}

// SecretNames returns the secrets that the target refers to.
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

// CheckSecrets reports the first secret of the target that is missing or may
// not go to one of the target's origins.
func (t Target) CheckSecrets(secrets map[string]secret.Grant) error {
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
		if i := slices.IndexFunc(origins, func(origin string) bool { return !slices.Contains(grant.Origins, origin) }); i >= 0 {
			return fmt.Errorf("the secret %q may not be sent to %s, which is not among its origins; "+
				"write that host's key in its place, or add the origin to the secret under Settings, Secrets, which takes its value again", name, origins[i])
		}
	}
	return nil
}

// A Backend sends a tool's arguments to its Target: as query parameters for
// GET, and as a JSON body otherwise.
type Backend struct {
	Target   Target
	ReadOnly bool
	Sender   Sender
	// Secrets is called for each attempt, so a rotated value is used at once.
	// All that it returns is redacted, not only what this target sends.
	Secrets func(context.Context) (map[string]secret.Grant, error)
}

// Call implements tool.Backend.
func (b *Backend) Call(ctx context.Context, call tool.Call) (tool.Result, error) {
	secrets, err := b.Secrets(ctx)
	if err != nil {
		return tool.Result{}, &tool.Failure{Kind: tool.NotTaken, Message: "the tool's secrets could not be read: " + err.Error()}
	}
	if err := b.Target.CheckSecrets(secrets); err != nil {
		return tool.Result{}, err
	}
	req, err := b.Target.request(ctx, call, func(name string) string { return secrets[name].Value })
	if err != nil {
		return tool.Result{}, err
	}
	var values []string
	for _, grant := range secrets {
		values = append(values, grant.Value)
	}
	return b.Sender.Send(req, b.ReadOnly, secret.NewRedactor(values...))
}

func (t Target) request(ctx context.Context, call tool.Call, secretValue func(name string) string) (*http.Request, error) {
	var body []byte
	if t.Method != http.MethodGet {
		body = call.Arguments
	}
	beforeQuery, _, _ := strings.Cut(t.URL, "?")
	address := secret.Expand(beforeQuery, func(name string) string { return url.PathEscape(secretValue(name)) }) + t.URL[len(beforeQuery):]
	req, err := http.NewRequestWithContext(ctx, t.Method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}

	query := newQuery(secret.Expand(req.URL.RawQuery, func(name string) string { return QueryEscape(secretValue(name)) }))
	for _, name := range slices.Sorted(maps.Keys(t.Query)) {
		query.fix(name, secret.Expand(t.Query[name], secretValue))
	}
	if t.Method == http.MethodGet {
		query.addArguments(call.Arguments)
	} else {
		req.Header.Set("Content-Type", "application/json")
	}
	req.URL.RawQuery = query.String()

	req.Header.Set("User-Agent", about.UserAgent())
	for name, value := range t.Headers {
		req.Header.Set(name, secret.Expand(value, secretValue))
	}
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	req.Header.Del("Accept-Encoding") // with one of ours, the transport would not decompress
	req.Header.Set("Idempotency-Key", call.ID)
	return req, nil
}
