package api

import (
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline"
)

// FileParams say how to read the rows in a request's body.
type FileParams struct {
	ByRef
	Format  string   `query:"format" enum:"csv,tsv,xlsx,jsonl,json" doc:"In place of the Content-Type."`
	Charset string   `query:"charset" doc:"Of text that is not UTF-8 and has no byte-order mark, such as windows-1252; in place of the Content-Type's."`
	Sheet   string   `query:"sheet"  doc:"Of a workbook; by default the first that has the inputs."`
	Columns []string `query:"column,explode" doc:"INPUT:HEADING, for an input whose column has another name. Repeatable."`
}

type uploadParams struct {
	FileParams
	Waiting
	pipeline.UploadOptions
}

func (s *server) addUploadRoutes(g group) {
	takesRows(handle(g, route{"POST /pipelines/{ref}/tasks", owners, "uploadRows", "Make a batch of tasks from a file of rows", http.StatusCreated},
		func(ctx context.Context, scope auth.Scope, p uploadParams) (pipeline.Batch, error) {
			file, err := s.uploadedFile(requestOf(ctx), p.FileParams)
			if err != nil {
				return pipeline.Batch{}, err
			}
			return s.batchAfter(ctx, scope, p.Waiting, func(ctx context.Context) (string, error) {
				return s.Pipelines.Upload(ctx, scope, p.Ref, file, p.UploadOptions)
			})
		}))
	takesRows(handle(g, route{"POST /pipelines/{ref}/preview", owners, "previewRows", "See what an upload would make of a file", http.StatusOK},
		func(ctx context.Context, scope auth.Scope, p FileParams) (pipeline.Preview, error) {
			file, err := s.uploadedFile(requestOf(ctx), p)
			if err != nil {
				return pipeline.Preview{}, err
			}
			return s.Pipelines.Preview(ctx, scope, p.Ref, file)
		}))
}

// takesRows documents that an operation's body is a file, which its handler reads itself.
func takesRows(op *huma.Operation) {
	op.RequestBody = &huma.RequestBody{Required: true, Description: `The file itself. JSON is a list of objects, or {"rows": [...]}.`, Content: fileContent(rows.JSON)}
	op.RequestBody.Content[formType] = rowsFormContent()
}

// fileContent describes a body that is a table: in any format that Toolroom writes, or in
// one of the further ones.
func fileContent(further ...rows.Format) map[string]*huma.MediaType {
	content := map[string]*huma.MediaType{}
	for _, format := range append(further, rows.CSV, rows.TSV, rows.XLSX, rows.JSONL) {
		mediaType, _, _ := strings.Cut(format.MediaType(), ";")
		content[mediaType] = &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}
	}
	return content
}

// uploadedFile describes the rows in a request's body, and reads none of them yet.
func (s *server) uploadedFile(req *request, p FileParams) (file pipeline.File, err error) {
	mediaType, parameters, _ := mime.ParseMediaType(req.r.Header.Get("Content-Type")) // a faulty one names no format
	file = pipeline.File{Body: idleTimeoutReader{req}, Sheet: p.Sheet}
	if mediaType == formType {
		form, part, err := openRowsForm(file.Body, parameters["boundary"])
		if err != nil {
			return file, err
		}
		file.Body, file.Attached = part, form.attachments
		mediaType, parameters, _ = mime.ParseMediaType(part.Header.Get("Content-Type"))
		if format, known := rows.FormatOf(part.FileName()); known { // clients guess a part's type badly
			mediaType = string(format)
		}
	}
	format, known := rows.FormatOf(cmp.Or(p.Format, mediaType))
	file.Format, file.Charset = format, cmp.Or(p.Charset, parameters["charset"])
	if !known {
		return file, fault.Invalid("format", "is needed, as the Content-Type is not that of CSV, TSV, Excel, JSON Lines or JSON")
	}
	if limit := s.Pipelines.Limits.MaxBytes; req.r.ContentLength > limit {
		return file, fault.New(fault.KindTooLarge, "the file is larger than the limit of %d bytes (--max-upload-bytes)", limit)
	}
	file.Columns, err = pipeline.ParseColumns(p.Columns)
	return file, err
}

// An idleTimeoutReader reads a request's body, which may take any time for as long as it
// keeps coming.
type idleTimeoutReader struct{ req *request }

func (b idleTimeoutReader) Read(p []byte) (int, error) {
	conn := http.NewResponseController(b.req.w)
	if err := conn.SetReadDeadline(time.Now().Add(bodyTimeout)); err != nil {
		return 0, err
	}
	n, err := b.req.r.Body.Read(p)
	switch {
	case errors.Is(err, io.EOF):
		return n, cmp.Or(conn.SetReadDeadline(time.Time{}), io.EOF) // or it would cancel a long import
	case err != nil:
		return n, unreadableBody(err)
	default:
		return n, nil
	}
}
