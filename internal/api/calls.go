package api

import (
	"context"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/export"
	"github.com/toolroom-dev/toolroom/internal/project/run/calls"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

type (
	callExportParams struct {
		calls.Filter
		Format string `query:"format" default:"csv" enum:"csv,tsv,xlsx,jsonl"`
	}
	callListParams struct {
		calls.Filter
		db.Page
	}
)

func (s *server) addCallRoutes(g group) {
	handle(g, route{"GET /tool-calls", viewers, "listToolCalls", "List the tool calls of all runs, newest first", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p callListParams) (db.List[calls.ListedCall], error) {
			if err := s.resolveFilter(ctx, scope, p.Prompt, p.Toolset, &p.Pipeline); err != nil {
				return db.List[calls.ListedCall]{}, err
			}
			return calls.List(s.DB.Read(ctx), scope, p.Filter, p.Page)
		})
	handleExport(g, route{"GET /tool-calls/export", viewers, "exportToolCalls", "Export tool calls, newest first", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p callExportParams) (export.File, error) {
			if err := s.resolveFilter(ctx, scope, p.Prompt, p.Toolset, &p.Pipeline); err != nil {
				return export.File{}, err
			}
			return export.Calls(s.DB.Read(ctx), scope, p.Filter, p.Format)
		})
}
