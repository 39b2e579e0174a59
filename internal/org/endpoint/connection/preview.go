package connection

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
)

// Preview returns what a run's call of a tool would send now, without its secrets, for the
// person who is to approve it. If it would send nothing, the error is the one that the
// model would get.
func (p *Pool) Preview(ctx context.Context, scope auth.Scope, target endpoint.Target, t tool.Discovered, call tool.Call) (tool.Preview, error) {
	c, _, err := p.forRun(ctx, scope, target)
	if err != nil {
		return tool.Preview{}, err
	}
	if c.record.Kind != endpoint.HTTP {
		return tool.Preview{Tool: t.Name, Arguments: call.Arguments}, nil
	}
	req, err := openapi.NewRequest(ctx, target.URL, t.Route, call)
	if err != nil {
		return tool.Preview{}, err
	}
	c.record.AddMaskedCredentials(req)
	preview, err := previewWithoutKeys(req, target.URL)
	preview.URL = c.redact(preview.URL) // a document may have put the secret into a path
	return preview, err
}

// minKeyInURL is the length from which a part of a base URL is taken for a key.
const minKeyInURL = 12

// previewWithoutKeys hides the long parts of the base URL, as some services put a key there.
func previewWithoutKeys(req *http.Request, baseURL string) (tool.Preview, error) {
	base, err := url.Parse(baseURL)
	if err != nil {
		return tool.Preview{}, err
	}
	uri := strings.ReplaceAll(req.URL.RequestURI(), url.QueryEscape(secret.Redacted), secret.Redacted)
	isSeparator := func(r rune) bool { return strings.ContainsRune("/?&=", r) }
	for part := range strings.FieldsFuncSeq(base.RequestURI(), isSeparator) {
		if len(part) >= minKeyInURL {
			uri = strings.ReplaceAll(uri, part, secret.Redacted)
		}
	}
	preview, err := tool.PreviewOf(req)
	preview.URL = base.Scheme + "://" + base.Host + uri
	return preview, err
}
