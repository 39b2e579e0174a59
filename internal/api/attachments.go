package api

import (
	"cmp"
	"errors"
	"io"
	"mime"
	"mime/multipart"

	"github.com/danielgtaylor/huma/v2"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline"
)

// Rows whose cells name files come as a form: first the part rowsPart, and then one filesPart
// for each file. It is read as it arrives, and never held in memory.
const (
	formType  = "multipart/form-data"
	rowsPart  = "rows"
	filesPart = "files"
)

func rowsFormContent() *huma.MediaType {
	binary := &huma.Schema{Type: huma.TypeString, Format: "binary"}
	return &huma.MediaType{Schema: &huma.Schema{
		Type: huma.TypeObject, Required: []string{rowsPart},
		Description: "The rows come first, and then the files that their cells name, each under its name.",
		Properties:  map[string]*huma.Schema{rowsPart: binary, filesPart: {Type: huma.TypeArray, Items: binary}},
	}}
}

// A rowsForm is such a body.
type rowsForm struct {
	body  io.Reader
	parts *multipart.Reader
}

// openRowsForm reads a form up to the start of its rows.
func openRowsForm(body io.Reader, boundary string) (rowsForm, formPart, error) {
	form := rowsForm{body: body, parts: multipart.NewReader(body, boundary)}
	first, err := form.parts.NextPart()
	if err != nil {
		return form, formPart{}, unreadableForm(err)
	}
	if first.FormName() != rowsPart {
		return form, formPart{}, fault.Invalid(rowsPart, "must be the form's first part, and that is %q", first.FormName())
	}
	return form, formPart{first}, nil
}

// attachments yields the parts after the rows. Each can be read until the next is asked for.
func (f rowsForm) attachments(yield func(pipeline.Attachment, error) bool) {
	for {
		attached, err := f.next()
		if errors.Is(err, io.EOF) || !yield(attached, err) || err != nil {
			return
		}
	}
}

// next returns io.EOF after the last file.
func (f rowsForm) next() (pipeline.Attachment, error) {
	part, err := f.parts.NextPart()
	if err == io.EOF { // a wrapped one is of a form that was cut short
		_, err := io.Copy(io.Discard, io.LimitReader(f.body, 64<<10)) // the body's end lifts its deadline
		return pipeline.Attachment{}, cmp.Or(err, io.EOF)
	}
	if err != nil {
		return pipeline.Attachment{}, unreadableForm(err)
	}
	// The part's own FileName would drop the folders, which a cell may have.
	_, parameters, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
	if part.FormName() != filesPart || parameters["filename"] == "" {
		return pipeline.Attachment{}, fault.Invalid(filesPart, "each part after the rows must have this name and a filename, and the part %q does not", part.FormName())
	}
	return pipeline.Attachment{Path: parameters["filename"], Body: formPart{part}}, nil
}

// A formPart is a part whose errors are faults.
type formPart struct{ *multipart.Part }

func (p formPart) Read(data []byte) (int, error) {
	n, err := p.Part.Read(data)
	if err != nil && !errors.Is(err, io.EOF) {
		return n, unreadableForm(err)
	}
	return n, err
}

func unreadableForm(err error) error {
	return fault.New(fault.KindMalformed, "the form could not be read: %v", err)
}
