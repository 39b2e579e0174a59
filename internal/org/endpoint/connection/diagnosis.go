package connection

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
)

// A Diagnosis is the outcome of a test of an endpoint.
type Diagnosis struct {
	OK        bool       `json:"ok"`
	Stage     tool.Stage `json:"stage,omitzero" enum:"address,tls,sign_in,protocol,discovery,sandbox" doc:"The stage that failed."`
	Message   string     `json:"message"`
	Hint      string     `json:"hint,omitzero" doc:"What to try."`
	NoToken   bool       `json:"no_token,omitzero" doc:"A new OAuth token was needed and could not be fetched. The login itself may be good."`
	ToolCount int        `json:"tool_count"`
	Warnings  []string   `json:"warnings,omitzero" doc:"The names in the config file's lists of tools that fit none."`
	LatencyMS int64      `json:"latency_ms"`
}

// Test goes through every stage of reaching an endpoint's tools, and calls none. An endpoint
// that fails gives a Diagnosis that says so, and no error. Of what the test finds, only
// the endpoint's last failure is stored.
func (p *Pool) Test(ctx context.Context, scope auth.Scope, ref string) (Diagnosis, error) {
	r, err := p.Records.LookUp(ctx, scope.OrgID, ref)
	if err != nil {
		return Diagnosis{}, err
	}
	c, err := p.ForAdmin(ctx, r, scope.Person)
	if err != nil {
		return Diagnosis{}, err
	}
	began := time.Now()
	found, ofServer, err := c.test(ctx)
	latency := time.Since(began).Milliseconds()
	if problem, ok := errors.AsType[*fault.Error](err); ok {
		err = &tool.StageError{Stage: tool.StageDiscovery, Message: problem.Error(), Hint: "check the OpenAPI document"}
	}
	if failed, ok := errors.AsType[*tool.StageError](err); ok {
		d := Diagnosis{Stage: failed.Stage, Message: failed.Message, Hint: failed.Hint, NoToken: failed.NoToken, LatencyMS: latency}
		return d, c.noteFailedDiscovery(ctx, failed.Stage, record.Failure{In: endpoint.Testing, Err: failed, OfServer: ofServer})
	}
	if err != nil {
		return Diagnosis{}, err
	}
	d := Diagnosis{
		OK:        true,
		Message:   successMessage(c.record.Kind),
		ToolCount: len(found.Tools),
		Warnings:  endpoint.FilterWarnings(found.Warnings),
		LatencyMS: latency,
	}
	return d, c.noteSuccess(ctx)
}

// test discovers the tools, and probes an API's server, which discovery does not contact.
// ofServer says whether a call would have met the error too.
func (c *Conn) test(ctx context.Context) (found *openapi.API, ofServer bool, err error) {
	if found, err = c.discover(ctx); err != nil {
		return nil, c.isOfServer(err), err
	}
	if c.record.Kind != endpoint.HTTP {
		return found, false, nil
	}
	return found, true, c.redactDiscoveryError(c.probe(ctx, cmp.Or(c.record.URL, found.BaseURL)))
}

// probe sees that an API's server answers. Few have a page at their root, so only a
// refusal of the credentials or a broken gateway counts against it.
func (c *Conn) probe(ctx context.Context, address string) error {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	resp, err := httpGet(ctx, c.client, address)
	if err != nil {
		return err
	}
	resp.Body.Close()
	switch resp.StatusCode {
	case http.StatusUnauthorized, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return httptool.DiagnoseStatus(resp.StatusCode)
	default:
		return nil
	}
}

func successMessage(kind endpoint.Kind) string {
	switch kind {
	case endpoint.HTTP:
		return "The document imports, and the server answers. Try a tool to see that it takes the credentials."
	case endpoint.Platform:
		return "The sandbox runs code."
	default:
		return "The server answers, and lists its tools."
	}
}
