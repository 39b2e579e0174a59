package api

import (
	"bufio"
	"cmp"
	"context"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline"
	"github.com/toolroom-dev/toolroom/internal/project/run/calls"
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
	callExportParams struct {
		calls.Filter
		Format string `query:"format" default:"csv" enum:"csv,tsv,xlsx,jsonl"`
	}
	callListParams struct {
		calls.Filter
		db.Page
	}
)

// ByFieldVersion puts in the OpenAPI document the parameters that fieldVersions reads.
type ByFieldVersion struct {
	Any int `query:"NAME_version" doc:"With an LLM field's name for NAME: the version that generated its value."`
}

func fieldVersions(ctx context.Context) map[string]jsontext.Value {
	versions := map[string]jsontext.Value{}
	for name, values := range exchangeOf(ctx).r.URL.Query() {
		if strings.HasSuffix(name, pipeline.VersionSuffix) {
			versions[name] = jsontext.Value(values[0]) // the filter checks it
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
	handle(g, route{"GET /tool-calls", viewers, "listToolCalls", "List the tool calls of all runs, newest first", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p callListParams) (db.List[calls.ListedCall], error) {
			if err := s.resolveFilter(ctx, scope, p.Prompt, &p.Pipeline); err != nil {
				return db.List[calls.ListedCall]{}, err
			}
			return calls.List(s.DB.Read(ctx), scope, p.Filter, p.Page)
		})
	handle(g, route{"GET /pipelines/{ref}/stats", viewers, "getPipelineStats", "Sum up a pipeline's calls, cost and reviews", http.StatusOK}, byRef(s.Pipelines.Stats))
	handleExport(g, route{"GET /pipelines/{ref}/export", viewers, "exportTasks", "Export tasks, or their conversations", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p exportParams) (pipeline.Export, error) {
			p.FieldVersions = fieldVersions(ctx)
			return s.Pipelines.Export(ctx, scope, p.Ref, p.ExportOptions)
		})
	handleExport(g, route{"GET /tool-calls/export", viewers, "exportToolCalls", "Export tool calls, newest first", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p callExportParams) (pipeline.Export, error) {
			if err := s.resolveFilter(ctx, scope, p.Prompt, &p.Pipeline); err != nil {
				return pipeline.Export{}, err
			}
			return s.Pipelines.ExportCalls(ctx, scope, p.Filter, p.Format)
		})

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

// handleExport adds a route that answers with a file.
func handleExport[P any](g group, r route, prepare func(context.Context, auth.Scope, P) (pipeline.Export, error)) {
	op := register(g, r, func(ctx context.Context, scope auth.Scope, p P) (*huma.StreamResponse, error) {
		export, err := prepare(ctx, scope, p)
		if err != nil {
			return nil, err
		}
		return g.stream(ctx, export), nil
	})
	op.Responses["200"].Content = fileContent()
}

func (s *server) stream(ctx context.Context, export pipeline.Export) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(huma.Context) {
		w := exchangeOf(ctx).w
		w.Header().Set("Content-Type", export.MediaType)
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": export.Filename}))
		out := bufio.NewWriterSize(patientReply{w}, 64<<10)
		if err := cmp.Or(export.WriteTo(out), out.Flush()); err != nil {
			if ctx.Err() == nil {
				s.Log.Error("an export failed", "error", err)
			}
			panic(http.ErrAbortHandler) // so that a part cannot pass for the whole
		}
	}}
}

// A patientReply may take any time, for as long as its reader keeps reading.
type patientReply struct{ w http.ResponseWriter }

func (r patientReply) Write(p []byte) (int, error) {
	if err := http.NewResponseController(r.w).SetWriteDeadline(time.Now().Add(sendTimeout)); err != nil {
		return 0, err
	}
	return r.w.Write(p)
}
