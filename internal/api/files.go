package api

import (
	"cmp"
	"context"
	"mime"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// ByFileName is the parameter of a route for one file.
type ByFileName struct {
	ByID
	Name string `path:"name" doc:"Its slashes may be percent-encoded or not."`
}

type (
	writtenFileParams struct {
		ByFileName
		Call string `query:"call" doc:"A call's id, for the file as that call wrote it. By default, the newest."`
	}
	inputFileParams struct {
		ByID
		Input string `path:"input" doc:"The name of an input of the type file."`
	}
	fieldFileParams struct {
		ByFileName
		Field string `path:"field" doc:"The name of an LLM field."`
	}
	callParams struct {
		ByID
		Call string `path:"call" doc:"The call's id."`
	}
)

func (s *server) addRunFileRoutes(g group) {
	handleFile(g, route{"GET /runs/{id}/files/{name...}", viewersOrRunners, "getRunFile", "Download a file that a run has written", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p writtenFileParams) (run.Download, error) {
			return s.Runs.WrittenFile(ctx, scope, p.ID, p.Call, p.Name)
		})
	handleFile(g, route{"GET /runs/{id}/input-files/{name}", viewersOrRunners, "getRunInputFile", "Download a file that a run was given", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p ByFileName) (run.Download, error) {
			return s.Runs.GivenFile(ctx, scope, p.ID, p.Name)
		})
	op := register(g, route{"GET /runs/{id}/calls/{call}/result", viewersOrRunners, "getCallResult", "Download all of a call's result or error", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p callParams) (*huma.StreamResponse, error) {
			result, err := s.Runs.CallResult(ctx, scope, p.ID, p.Call)
			return sendDownload(ctx, result, "text/plain; charset=utf-8"), err
		})
	op.Responses["200"].Content = map[string]*huma.MediaType{"text/plain": {Schema: &huma.Schema{Type: huma.TypeString}}}
}

func (s *server) addTaskFileRoutes() {
	handleFile(group{s, "Tasks", inProject}, route{"GET /tasks/{id}/input-files/{input}", viewers, "getTaskInputFile", "Download a task's file", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p inputFileParams) (run.Download, error) {
			return s.Pipelines.TaskFile(ctx, scope, p.ID, p.Input)
		})
	g := group{s, "Assignments", inProject}
	handleFile(g, route{"GET /assignments/{id}/input-files/{input}", contributors, "getAssignmentInputFile", "Download a file of an assignment's task", http.StatusOK},
		func(ctx context.Context, _ auth.Scope, p inputFileParams) (run.Download, error) {
			return s.Pipelines.AssignmentInputFile(ctx, contributor(ctx), p.ID, p.Input)
		})
	handleFile(g, route{"GET /assignments/{id}/fields/{field}/files/{name...}", contributors, "getAssignmentFieldFile", "Download a file that was written with a field", http.StatusOK},
		func(ctx context.Context, _ auth.Scope, p fieldFileParams) (run.Download, error) {
			return s.Pipelines.AssignmentFile(ctx, contributor(ctx), p.ID, p.Field, p.Name)
		})
}

const anyBytes = "application/octet-stream"

// inertTypes has the media types, by a name's extension, in which a browser runs nothing.
// Every other file is sent as anyBytes, as a model or a tool may have written it.
var inertTypes = map[string]string{
	".csv":  "text/csv",
	".gif":  "image/gif",
	".jpeg": "image/jpeg",
	".jpg":  "image/jpeg",
	".png":  "image/png",
	".txt":  "text/plain",
	".webp": "image/webp",
}

// handleFile adds a route that answers with a file that a user gave or a program wrote.
func handleFile[P any](g group, r route, read func(context.Context, auth.Scope, P) (run.Download, error)) {
	op := register(g, r, func(ctx context.Context, scope auth.Scope, p P) (*huma.StreamResponse, error) {
		file, err := read(ctx, scope, p)
		return sendDownload(ctx, file, cmp.Or(inertTypes[strings.ToLower(path.Ext(file.Name))], anyBytes)), err
	})
	binary := &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}
	op.Responses["200"].Content = map[string]*huma.MediaType{anyBytes: binary}
	for _, mediaType := range inertTypes {
		op.Responses["200"].Content[mediaType] = binary
	}
	documentAsOneSegment(g.huma.OpenAPI(), op)
}

// documentAsOneSegment writes a last parameter that takes slashes as an ordinary one. OpenAPI
// has no others, and its clients encode the slashes, which the route takes too.
func documentAsOneSegment(doc *huma.OpenAPI, op *huma.Operation) {
	if start, takesSlashes := strings.CutSuffix(op.Path, "...}"); takesSlashes {
		doc.Paths[start+"}"] = doc.Paths[op.Path]
		delete(doc.Paths, op.Path)
	}
}

// sendDownload answers with content that a browser is to save, and never to show as a page.
func sendDownload(ctx context.Context, file run.Download, mediaType string) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(huma.Context) {
		w := requestOf(ctx).w
		w.Header().Set("Content-Type", mediaType)
		w.Header().Set("Content-Length", strconv.Itoa(len(file.Data)))
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(file.Name)}))
		w.Header().Set("Content-Security-Policy", "default-src 'none'; sandbox")
		for part := range slices.Chunk(file.Data, 64<<10) {
			if _, err := (idleTimeoutWriter{w}).Write(part); err != nil {
				return // the client has gone
			}
		}
	}}
}
