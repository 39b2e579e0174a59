package endpoint

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Tool is what is shown of a discovered tool.
type Tool struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Parameters  jsontext.Value `json:"parameters"`
	ReadOnly    bool           `json:"read_only" doc:"With the endpoint's override, if it has one."`
	Idempotent  bool           `json:"idempotent"`
	Annotations jsontext.Value `json:"annotations,omitzero" doc:"The source's own hints."`

	position int
}

// saveTools replaces an endpoint's tools, and its report of them.
func saveTools(tx *db.Tx, r record, found *openapi.API) error {
	if _, err := tx.Exec(`DELETE FROM endpoint_tools WHERE endpoint_id = $1`, r.id); err != nil {
		return err
	}
	for i, t := range found.Tools {
		_, err := tx.Exec(`INSERT INTO endpoint_tools (org_id, endpoint_id, name, position, tool) VALUES ($1, $2, $3, $4, $5)`,
			r.orgID, r.id, t.Name, i+1, db.JSON(t))
		if err != nil {
			return err
		}
	}
	return amendReport(tx, r.id, func(report *Report) {
		*report = Report{Title: found.Title, ToolCount: len(found.Tools), Warnings: found.Warnings, RefreshedAt: db.Now(), Failure: report.Failure}
	})
}

// storedTools returns an endpoint's tools as they were discovered.
func storedTools(reader db.Reader, id string) ([]tool.Discovered, error) {
	return db.All(reader, db.ScanJSON[tool.Discovered], `SELECT tool FROM endpoint_tools WHERE endpoint_id = $1 ORDER BY position`, id)
}

// overridden returns a tool with the admin's word on whether it is read-only.
func (r record) overridden(t tool.Discovered) tool.Discovered {
	if readOnly, ok := r.ReadOnly[t.Name]; ok {
		t.Idempotent = t.Idempotent && (readOnly || !t.ReadOnly) // a GET that writes is not known to be
		t.ReadOnly = readOnly
	}
	return t
}

// strayOverrides warns of each name in read_only that is no tool's. Misspelt or
// outdated, it would let a write pass for a read, without approval.
func (r record) strayOverrides(reader db.Reader) (warnings []tool.Warning, err error) {
	if len(r.ReadOnly) == 0 || !r.discovered {
		return nil, nil
	}
	names, err := reader.Strings(`SELECT name FROM endpoint_tools WHERE endpoint_id = $1`, r.id)
	for _, name := range slices.Sorted(maps.Keys(r.ReadOnly)) {
		if !slices.Contains(names, name) {
			warnings = append(warnings, tool.Warning{Location: "read_only." + name, Message: "the endpoint has no such tool, so this overrides nothing"})
		}
	}
	return warnings, err
}

// Tools lists an endpoint's tools, in the order of their source.
func (s *Service) Tools(ctx context.Context, orgID, ref string, page db.Page) (list db.List[Tool], err error) {
	r, err := s.lookUp(ctx, orgID, ref)
	if err != nil {
		return list, err
	}
	after, err := page.Number(0)
	if err != nil {
		return list, err
	}
	tools, err := db.All(s.DB.Read(ctx), r.scanTool,
		`SELECT tool, position FROM endpoint_tools WHERE endpoint_id = $1 AND position > $2 ORDER BY position LIMIT $3`, r.id, after, page.Fetch())
	return db.Paged(page, tools, func(t Tool) string { return strconv.Itoa(t.position) }), err
}

func (r record) scanTool(row db.Row) (Tool, error) {
	var t tool.Discovered
	var position int
	err := row.Scan(db.JSON(&t), &position)
	if t = r.overridden(t); len(t.Parameters) == 0 {
		t.Parameters = jsontext.Value(`{"type":"object","properties":{}}`)
	}
	return Tool{t.Name, t.Description, t.Parameters, t.ReadOnly, t.Idempotent, t.Annotations, position}, err
}

func (r record) findTool(reader db.Reader, name string) (t tool.Discovered, err error) {
	err = reader.Row(`SELECT tool FROM endpoint_tools WHERE endpoint_id = $1 AND name = $2`, r.id, name).Scan(db.JSON(&t))
	if db.NoRows(err) {
		err = r.noTool(name)
	}
	return r.overridden(t), err
}

func (r record) noTool(name string) error {
	return fault.New(fault.KindNotFound, "the endpoint %q has no tool %q", r.Name, name)
}
