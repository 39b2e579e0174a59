package endpoint

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Diagnosis is the outcome of a test of an endpoint.
type Diagnosis struct {
	OK        bool       `json:"ok"`
	Stage     tool.Stage `json:"stage,omitzero" enum:"address,tls,sign_in,protocol,discovery,sandbox" doc:"The stage that failed."`
	Message   string     `json:"message"`
	Hint      string     `json:"hint,omitzero" doc:"What to try."`
	ToolCount int        `json:"tool_count"`
	Warnings  []string   `json:"warnings,omitzero" doc:"The names in the config file's lists of tools that fit none."`
	LatencyMS int64      `json:"latency_ms"`
}

// Test goes through every stage of reaching an endpoint's tools. Of what it finds, it
// stores only whether the endpoint has failed.
func (s *Service) Test(ctx context.Context, orgID, ref string) (Diagnosis, error) {
	r, err := s.lookUp(ctx, orgID, ref)
	if err != nil {
		return Diagnosis{}, err
	}
	c, err := s.adminConnection(ctx, r)
	if err != nil {
		return Diagnosis{}, err
	}
	began := time.Now()
	d := Diagnosis{OK: true, Message: "The server answers, and lists its tools."}
	found, err := c.discover(ctx)
	if err == nil {
		d.ToolCount, d.Warnings = len(found.Tools), FilterWarnings(found.Warnings)
	}
	if c.Kind == Platform {
		d.Message = "The sandbox runs code."
	}
	ofServer := c.isOfServer(err)
	if err == nil && c.Kind == HTTP {
		ofServer = true
		d.Message = "The document imports, and the server answers. Try a tool to see that it takes the credentials."
		err = c.redactError(c.probe(ctx, cmp.Or(c.URL, found.BaseURL)))
	}
	if problem, ok := errors.AsType[*fault.Error](err); ok {
		err = &tool.StageError{Stage: tool.StageDiscovery, Message: problem.Error(), Hint: "check the OpenAPI document"}
	}
	d.LatencyMS = time.Since(began).Milliseconds()
	if diagnosis, ok := errors.AsType[*tool.StageError](err); ok {
		d = Diagnosis{Stage: diagnosis.Stage, Message: diagnosis.Message, Hint: diagnosis.Hint, LatencyMS: d.LatencyMS}
		return d, c.note(ctx, func(tx *db.Tx) error { return reportFailure(tx, c.id, Testing, diagnosis, ofServer) })
	}
	if err != nil {
		return d, err
	}
	return d, c.note(ctx, func(tx *db.Tx) error { return clearFailure(tx, c.id) })
}

// probe sees that an API's server answers. Few have a page at their root, so
// only a refusal of the credentials or a broken gateway counts against it.
func (c *connection) probe(ctx context.Context, address string) error {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	resp, err := get(ctx, c.client, address)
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
