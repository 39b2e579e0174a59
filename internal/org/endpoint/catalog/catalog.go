// Package catalog keeps the tools of each endpoint, as they were last discovered.
//
// [Service.Refresh] discovers them again. What differs is logged in package toolchange, and
// takes effect at once unless the endpoint holds changes for an admin to [Service.Accept].
// [Service.Select] reads the stored tools for a binding, so starting a run contacts no server
// whose tools are known. Whatever looks through tools, and does not call them, belongs here.
package catalog

import (
	"context"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/window"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/connection"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/internal/flight"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Service keeps the tools of all endpoints. It must not be copied after its first use.
type Service struct {
	DB          *db.DB
	Vault       *vault.Vault
	Records     *record.Store
	Connections *connection.Pool
	Limits      endpoint.Limits

	discoveries flight.Group[struct{}] // those that Select has started, by endpoint id
}

// Close waits for the discoveries that have outlived the requests which started them.
func (s *Service) Close() error {
	s.discoveries.Wait()
	return nil
}

// A Tool is what is shown of a discovered tool.
type Tool struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Parameters  jsontext.Value `json:"parameters"`
	ReadOnly    bool           `json:"read_only" doc:"With the endpoint's override, if it has one."`
	Idempotent  bool           `json:"idempotent"`
	Annotations jsontext.Value `json:"annotations,omitzero" doc:"The source's own hints."`
	Tokens      int            `json:"tokens" doc:"An estimate of what offering the tool adds to each request."`

	position int // the cursor of a page
}

// List returns a page of an endpoint's tools, in the order of their source.
func (s *Service) List(ctx context.Context, orgID, ref string, page db.Page) (list db.List[Tool], err error) {
	r, err := s.Records.LookUp(ctx, orgID, ref)
	if err != nil {
		return list, err
	}
	after, err := page.Number(0)
	if err != nil {
		return list, err
	}
	tools, err := db.All(s.DB.Read(ctx), func(row db.Row) (Tool, error) { return scanTool(row, r) }, `
		SELECT tool, position FROM endpoint_tools
		WHERE endpoint_id = $1 AND position > $2
		ORDER BY position LIMIT $3`, r.ID, after, page.Fetch())
	return db.Paged(page, tools, func(t Tool) string { return strconv.Itoa(t.position) }), err
}

func scanTool(row db.Row, r record.Record) (Tool, error) {
	var t tool.Discovered
	var position int
	if err := row.Scan(db.JSON(&t), &position); err != nil {
		return Tool{}, err
	}
	t = withOverride(r, t)
	tokens := Tokens(t)
	if len(t.Parameters) == 0 {
		t.Parameters = jsontext.Value(`{"type":"object","properties":{}}`)
	}
	return Tool{
		Name:        t.Name,
		Description: t.Description,
		Parameters:  t.Parameters,
		ReadOnly:    t.ReadOnly,
		Idempotent:  t.Idempotent,
		Annotations: t.Annotations,
		Tokens:      tokens,
		position:    position,
	}, nil
}

// Tokens estimates what offering a tool adds to each request to a model.
func Tokens(t tool.Discovered) int {
	return window.ToolTokens(llm.Tool{Name: t.Name, Description: t.Description, Parameters: t.Parameters})
}

// Try calls a listed tool once for an admin, even if the endpoint is switched off. A call
// that fails gives a Trial that says so, and no error.
func (s *Service) Try(ctx context.Context, scope auth.Scope, ref, name string, arguments jsontext.Value) (tool.Trial, error) {
	r, err := s.Records.LookUp(ctx, scope.OrgID, ref)
	if err != nil {
		return tool.Trial{}, err
	}
	t, err := findTool(s.DB.Read(ctx), r, name)
	if err != nil {
		return tool.Trial{}, err
	}
	conn, err := s.Connections.ForAdmin(ctx, r, scope.Person)
	if err != nil {
		return tool.Trial{}, err
	}
	return conn.Try(ctx, t, arguments), nil
}
