package endpoint

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// Preview returns what a run's call of a tool would send now. If it would send
// nothing, the error is the one that the model would get.
func (s *Service) Preview(ctx context.Context, scope auth.Scope, target Target, t tool.Discovered, call tool.Call) (tool.Preview, error) {
	c, err := s.reach(ctx, scope, target)
	if err != nil {
		return tool.Preview{}, err
	}
	if c.Kind != HTTP {
		return tool.Preview{Tool: t.Name, Arguments: call.Arguments}, nil
	}
	req, err := openapi.NewRequest(ctx, target.URL, t.Route, call)
	if err != nil {
		return tool.Preview{}, err
	}
	c.maskedCredentials().addTo(req)
	if c.Auth.Type == Basic { // whose placeholder has been encoded
		req.Header.Set("Authorization", "Basic "+secret.Redacted)
	}
	preview, err := previewWithoutKeys(req, target.URL)
	preview.URL = c.redact(preview.URL) // as a document may have put the secret into a path
	return preview, err
}

func (d definition) maskedCredentials() credentials {
	masked := credentials{headers: map[string]string{}, auth: Auth{Scheme: d.Auth.Scheme, Secret: secret.Redacted}}
	for name := range d.Headers {
		masked.headers[name] = secret.Redacted
	}
	if d.Auth.Type == OAuth {
		masked.accessToken = secret.Redacted
	}
	return masked
}

// minKeyInURL is the length from which a part of a base URL is taken for a key.
const minKeyInURL = 12

// previewWithoutKeys hides the long parts of the base URL, as some services put a key there.
func previewWithoutKeys(req *http.Request, baseURL string) (tool.Preview, error) {
	base, err := url.Parse(baseURL)
	if err != nil {
		return tool.Preview{}, err
	}
	rest := strings.ReplaceAll(req.URL.RequestURI(), url.QueryEscape(secret.Redacted), secret.Redacted)
	for part := range strings.FieldsFuncSeq(base.RequestURI(), func(r rune) bool { return strings.ContainsRune("/?&=", r) }) {
		if len(part) >= minKeyInURL {
			rest = strings.ReplaceAll(rest, part, secret.Redacted)
		}
	}
	preview, err := tool.PreviewOf(req)
	preview.URL = base.Scheme + "://" + base.Host + rest
	return preview, err
}
