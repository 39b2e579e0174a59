package api

import (
	"bufio"
	"cmp"
	"context"
	"mime"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/export"
)

// handleExport adds a route that answers with a file.
func handleExport[P any](g group, r route, prepare func(context.Context, auth.Scope, P) (export.File, error)) {
	op := register(g, r, func(ctx context.Context, scope auth.Scope, p P) (*huma.StreamResponse, error) {
		file, err := prepare(ctx, scope, p)
		if err != nil {
			return nil, err
		}
		return g.sendExport(ctx, file), nil
	})
	op.Responses["200"].Content = fileContent()
}

// sendExport writes a file as it is made. If that fails halfway, it breaks the connection.
func (s *server) sendExport(ctx context.Context, file export.File) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(huma.Context) {
		w := requestOf(ctx).w
		w.Header().Set("Content-Type", file.MediaType)
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
		out := bufio.NewWriterSize(idleTimeoutWriter{w}, 64<<10)
		if err := cmp.Or(file.WriteTo(out), out.Flush()); err != nil {
			if ctx.Err() == nil {
				s.Log.Error("an export failed", "error", err)
			}
			panic(http.ErrAbortHandler) // so that a part cannot pass for the whole
		}
	}}
}

// An idleTimeoutWriter lets a reply take any time, for as long as its reader keeps reading.
type idleTimeoutWriter struct{ w http.ResponseWriter }

func (r idleTimeoutWriter) Write(p []byte) (int, error) {
	if err := http.NewResponseController(r.w).SetWriteDeadline(time.Now().Add(sendTimeout)); err != nil {
		return 0, err
	}
	return r.w.Write(p)
}
