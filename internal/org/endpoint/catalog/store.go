package catalog

import (
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// saveTools replaces an endpoint's tools, and what its report says of them.
func saveTools(tx *db.Tx, r record.Record, found *openapi.API) error {
	if _, err := tx.Exec(`DELETE FROM endpoint_tools WHERE endpoint_id = $1`, r.ID); err != nil {
		return err
	}
	for i, t := range found.Tools {
		_, err := tx.Exec(`INSERT INTO endpoint_tools (org_id, endpoint_id, name, position, tool) VALUES ($1, $2, $3, $4, $5)`,
			r.OrgID, r.ID, t.Name, i+1, db.JSON(t))
		if err != nil {
			return err
		}
	}
	if _, err := tx.Exec(`UPDATE endpoints SET tools_revision = tools_revision + 1 WHERE id = $1`, r.ID); err != nil {
		return err
	}
	return r.UpdateReport(tx, func(report *endpoint.Report) {
		report.Title = found.Title
		report.ToolCount = len(found.Tools)
		report.Warnings = found.Warnings
		report.RefreshedAt = db.Now()
	})
}

// storedTools returns an endpoint's tools as they were discovered, without the admin's overrides.
func storedTools(reader db.Reader, endpointID string) ([]tool.Discovered, error) {
	return db.All(reader, db.ScanJSON[tool.Discovered], `SELECT tool FROM endpoint_tools WHERE endpoint_id = $1 ORDER BY position`, endpointID)
}

// findTool returns one tool with the admin's override, or a not-found fault.
func findTool(reader db.Reader, r record.Record, name string) (t tool.Discovered, err error) {
	err = reader.Row(`SELECT tool FROM endpoint_tools WHERE endpoint_id = $1 AND name = $2`, r.ID, name).Scan(db.JSON(&t))
	if db.NoRows(err) {
		return t, errNoTool(r, name)
	}
	return withOverride(r, t), err
}

func errNoTool(r record.Record, name string) error {
	return fault.New(fault.KindNotFound, "the endpoint %q has no tool %q", r.Name, name)
}
