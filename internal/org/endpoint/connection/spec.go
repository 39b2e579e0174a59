package connection

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/about"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
)

// fetchTimeout bounds the fetching of a document, and the probe of an API's server.
const fetchTimeout = 30 * time.Second

// importSpec is discovery for an http endpoint: it reads the pasted or fetched document.
func (c *Conn) importSpec(ctx context.Context) (*openapi.API, error) {
	r, err := c.pool.Records.WithSpec(c.pool.DB.Read(ctx), c.record)
	if err != nil {
		return nil, err
	}
	field := "spec"
	data := []byte(r.Spec)
	var guarded bool
	if r.SpecURL != "" {
		field = "spec_url"
		if data, guarded, err = c.fetchSpec(ctx); err != nil {
			return nil, err
		}
	}
	limits := c.pool.Limits
	found, err := openapi.Import(data, openapi.Options{
		Location: r.SpecURL,
		MaxBytes: limits.MaxSpecBytes,
		MaxDepth: limits.MaxDepth,
		MaxTools: limits.MaxTools,
		Supplied: r.Supplied(),
	})
	if err != nil {
		return nil, fault.Under(field, err)
	}
	if err := r.ValidateServer(found.BaseURL, guarded); err != nil {
		return nil, err
	}
	return found, nil
}

// fetchSpec fetches the document, with the credentials only if it is at the endpoint's own
// origin. An endpoint that has no origin yet sends them to a document that demands them,
// and the document is then reported as guarded.
func (c *Conn) fetchSpec(ctx context.Context) (data []byte, guarded bool, err error) {
	data, err = c.fetchSpecWith(ctx, c.client)
	switch {
	case failedStage(err) != tool.StageSignIn:
		return data, false, err
	case c.origin == "" && len(c.record.Supplied()) > 0:
		atDocument := c.record
		atDocument.URL = c.record.SpecURL
		data, err = c.fetchSpecWith(ctx, c.pool.newConn(atDocument, c.login).client)
		return data, true, err
	case c.record.Auth.NeedsPerson():
		// Nobody may have signed in yet, and most documents are public.
		if data, publicErr := c.fetchSpecWith(ctx, c.pool.Client); publicErr == nil {
			return data, false, nil
		}
	}
	return nil, false, err
}

func (c *Conn) fetchSpecWith(ctx context.Context, client *http.Client) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	resp, err := httpGet(ctx, client, c.record.SpecURL)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		failed := httptool.DiagnoseStatus(resp.StatusCode)
		failed.Message = "for spec_url, " + failed.Message
		return nil, failed
	}
	// One byte past the limit is enough for the importer to refuse the document.
	data, err := io.ReadAll(io.LimitReader(resp.Body, int64(c.pool.Limits.MaxSpecBytes)+1))
	if err != nil {
		return nil, httptool.Diagnose(err)
	}
	return data, nil
}

// httpGet sends a GET. Its error is a *tool.StageError.
func httpGet(ctx context.Context, client *http.Client, address string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, httptool.Diagnose(err)
	}
	req.Header.Set("User-Agent", about.UserAgent())
	resp, err := client.Do(req)
	if err != nil {
		return nil, httptool.Diagnose(err)
	}
	return resp, nil
}
