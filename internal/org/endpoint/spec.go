package endpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/about"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
)

const fetchTimeout = 30 * time.Second

var errNoServer = fault.Invalid("url", "is required, because the document names no server that can be called")

func (c *connection) importSpec(ctx context.Context) (*openapi.API, error) {
	r, err := c.service.withSpec(c.service.DB.Read(ctx), c.record)
	if err != nil {
		return nil, err
	}
	field, data, guarded := "spec", []byte(r.Spec), false
	if r.SpecURL != "" {
		field = "spec_url"
		if data, guarded, err = c.fetchSpec(ctx); err != nil {
			return nil, err
		}
	}
	limits := c.service.Limits
	found, err := openapi.Import(data, openapi.Options{
		Location: r.SpecURL, MaxBytes: limits.MaxSpecBytes, MaxDepth: limits.MaxDepth, MaxTools: limits.MaxTools, Supplied: r.supplied(),
	})
	switch {
	case err != nil:
		return nil, fault.Under(field, err)
	case r.URL != "":
		return found, nil
	case !isCallable(found.BaseURL):
		return nil, errNoServer
	case guarded && originOf(found.BaseURL) != originOf(r.SpecURL):
		return nil, fault.Invalid("url", "is required, because the document needs the credentials and names a server at another origin")
	default:
		return found, nil
	}
}

// fetchSpec sends the credentials only if the document is at the endpoint's own
// origin. Where that is not yet known, a document that demands them settles it,
// and is reported as guarded.
func (c *connection) fetchSpec(ctx context.Context) (data []byte, guarded bool, err error) {
	data, err = c.fetch(ctx, c.client)
	diagnosis, _ := errors.AsType[*tool.StageError](err)
	switch {
	case diagnosis == nil || diagnosis.Stage != tool.StageSignIn:
		return data, false, err
	case c.origin == "" && len(c.supplied()) > 0:
		atSpec := c.record
		atSpec.URL = c.SpecURL
		data, err = c.fetch(ctx, c.service.connect(atSpec, c.logins).client)
		return data, true, err
	case c.Auth.needsPerson():
		// Nobody may have signed in yet, and most documents are public.
		if data, publicErr := c.fetch(ctx, c.service.Client); publicErr == nil {
			return data, false, nil
		}
	}
	return nil, false, err
}

func (c *connection) fetch(ctx context.Context, client *http.Client) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	resp, err := get(ctx, client, c.SpecURL)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		diagnosis := httptool.DiagnoseStatus(resp.StatusCode)
		diagnosis.Message = "for spec_url, " + diagnosis.Message
		return nil, diagnosis
	}
	// The importer refuses the byte past the limit.
	data, err := io.ReadAll(io.LimitReader(resp.Body, int64(c.service.Limits.MaxSpecBytes)+1))
	if err != nil {
		return nil, httptool.Diagnose(err)
	}
	return data, nil
}

// get's error is a *tool.StageError.
func get(ctx context.Context, client *http.Client, address string) (resp *http.Response, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err == nil {
		req.Header.Set("User-Agent", about.UserAgent())
		resp, err = client.Do(req)
	}
	if err != nil {
		return nil, httptool.Diagnose(err)
	}
	return resp, nil
}

// follow takes the server that a document names, if the admin gave none. Once
// taken, its origin stays: whoever can change a document must not get the secrets.
func (r *record) follow(found *openapi.API) {
	switch {
	case r.Kind != HTTP || r.URL != "" && !r.URLFromSpec || found.BaseURL == "":
	case r.URL == "" || originOf(found.BaseURL) == originOf(r.URL):
		r.URL, r.URLFromSpec = found.BaseURL, true
	default:
		found.Warnings = append(found.Warnings, tool.Warning{Location: "/servers", Message: fmt.Sprintf(
			otherServerWarning+"%s, but calls still go to %s; to move them, change the endpoint's url",
			cmp.Or(originOf(found.BaseURL), "another server"), originOf(r.URL))})
	}
}
