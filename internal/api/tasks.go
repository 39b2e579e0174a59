package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/export"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

type (
	taskListParams struct {
		ByRef
		pipeline.TaskFilter
		ByFieldVersion
		db.Page
	}
	exportParams struct {
		ByRef
		pipeline.ExportOptions
		ByFieldVersion
	}
)

// ByFieldVersion puts in the OpenAPI document the parameters that fieldVersions reads.
type ByFieldVersion struct {
	Any int `query:"NAME_version" doc:"With an LLM field's name for NAME: the version that generated its value."`
}

// fieldVersions returns the request's NAME_version parameters, which huma cannot bind.
func fieldVersions(ctx context.Context) map[string]jsontext.Value {
	versions := map[string]jsontext.Value{}
	for name, values := range requestOf(ctx).r.URL.Query() {
		if strings.HasSuffix(name, pipeline.VersionSuffix) {
			versions[name] = jsontext.Value(values[0]) // the filter validates it
		}
	}
	return versions
}

func (s *server) addTaskRoutes(g group) {
	handle(g, route{"GET /pipelines/{ref}/tasks", viewers, "listTasks", "List a pipeline's tasks, in the order of their rows", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p taskListParams) (db.List[pipeline.Task], error) {
			p.FieldVersions = fieldVersions(ctx)
			return s.Pipelines.Tasks(ctx, scope, p.Ref, p.TaskFilter, p.Page)
		})
	handle(g, route{"GET /tasks/{id}", viewers, "getTask", "Get a task with its runs, tool calls and reviews", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByID) (pipeline.TaskHistory, error) {
			return s.Pipelines.Task(ctx, scope, p.ID)
		})
	handle(g, route{"GET /pipelines/{ref}/stats", viewers, "getPipelineStats", "Sum up a pipeline's calls, cost and reviews", http.StatusOK}, byRef(s.Pipelines.Stats))
	handleExport(g, route{"GET /pipelines/{ref}/export", viewers, "exportTasks", "Export tasks, or their conversations", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p exportParams) (export.File, error) {
			p.FieldVersions = fieldVersions(ctx)
			return s.Pipelines.Export(ctx, scope, p.Ref, p.ExportOptions)
		})
	s.addCallRoutes(g)

	handleBulk(g, route{"POST /pipelines/{ref}/tasks/retry", owners, "retryTasks", "Take up failed or quarantined tasks again", http.StatusOK}, s.Pipelines.RetryTasks)
	handleBulk(g, route{"POST /pipelines/{ref}/tasks/cancel", owners, "cancelTasks", "Cancel unfinished tasks", http.StatusOK}, s.Pipelines.CancelTasks)
	handleBulk(g, route{"POST /pipelines/{ref}/tasks/move", owners, "moveTasks", "Move unfinished tasks to this version", http.StatusOK}, s.Pipelines.MoveTasks)
	handleBulk(g, route{"POST /pipelines/{ref}/tasks/regenerate", owners, "regenerateField", "Generate one field again, with this version's prompt", http.StatusOK},
		s.Pipelines.Regenerate)
}

// handleBulk adds a route that acts on the tasks that its body chooses.
func handleBulk[B any](g group, r route, act func(context.Context, auth.Scope, string, B) (pipeline.Change, error)) {
	handleBody(g, r, func(ctx context.Context, scope auth.Scope, p ByRef, body B) (pipeline.Change, error) {
		return act(ctx, scope, p.Ref, body)
	})
}
